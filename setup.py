"""One distribution from three source folders; the names `graph` and `pipelines` are not installed."""

from setuptools import find_packages, setup

ROOTS = {
    "smartreply": "smartreply",
    "smartreply_graph": "graph/smartreply_graph",
    "smartreply_pipelines": "pipelines/smartreply_pipelines",
}
DATA = ["py.typed", *(f"**/*.{kind}" for kind in ("toml", "txt", "json", "jsonl", "safetensors", "html", "css", "js"))]

setup(
    package_dir=ROOTS,
    packages=[*ROOTS, *(f"{name}.{child}" for name, root in ROOTS.items() for child in find_packages(root))],
    package_data=dict.fromkeys(ROOTS, DATA),
    include_package_data=False,
)
