"""The size of the plain install, and the time and memory of a cold `smartreply suggest` from it."""

import os
import subprocess
import sys
import venv
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

RUNS = 9
PROJECT = Path(__file__).parents[1]


def measure(*command: str | Path) -> tuple[float, float]:
    """Seconds, and megabytes at the peak."""
    start = perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        sys.exit(f"{command[0]} failed")
    return perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def megabytes(folder: Path) -> float:
    return sum(file.lstat().st_size for file in folder.rglob("*") if not file.is_dir()) / 1e6


def main(folder: Path) -> None:
    venv.create(folder, with_pip=True)
    empty = megabytes(folder)
    subprocess.run([folder / "bin" / "pip", "install", "-q", "--disable-pip-version-check", PROJECT], check=True)
    print(f"plain install: {megabytes(folder) - empty:.0f} MB, compiled files included")
    commands = {
        "import onnxruntime": (folder / "bin" / "python", "-c", "import onnxruntime"),
        "smartreply suggest": (folder / "bin" / "smartreply", "suggest", "--text", "Can you join tomorrow's meeting?"),
    }
    runs = [[measure(*command) for command in commands.values()] for _ in range(RUNS)]
    for name, figures in zip(commands, zip(*runs, strict=True), strict=True):
        seconds, memory = map(median, zip(*figures, strict=True))
        print(f"{name}: {seconds:.2f} s, {memory:.0f} MB (median of {RUNS})")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
