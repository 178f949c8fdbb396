"""spaCy's small English model. It is not on PyPI, so it comes from conda-forge."""

import asyncio
import hashlib
import os
import shutil
import tempfile
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock
from platformdirs import user_cache_path

from smartreply.errors import SmartReplyError

if TYPE_CHECKING:
    from spacy.language import Language

MODEL = "en_core_web_sm"
VERSION, BUILD = "3.8.0", "pyhd8ed1ab_0"
SHA256 = "769c8835440a3222d9b3e0afdf088f022b415db602d7f1fe9c0bfcbbce9de38e"
"""Of the unpacked model, so that one check finds both a wrong download and later damage."""


@cache
def load_parser() -> "Language":
    """The model in SMARTREPLY_PARSER, or else the installed or cached one, fetched on first use."""
    import spacy

    folder = Path(os.environ.get("SMARTREPLY_PARSER") or download())
    try:
        return spacy.load(folder)
    except (OSError, ValueError) as error:
        raise SmartReplyError(f"{folder} holds no usable spaCy model; `smartreply download` fetches one") from error


def download() -> Path:
    """The model's folder, fetched into the user's cache unless it is installed, or there and whole."""
    if (installed := find_spec(MODEL)) and installed.origin:
        return _model_in(Path(installed.origin).parent)
    folder = user_cache_path("smartreply", ensure_exists=True) / f"{MODEL}-{VERSION}"
    if _digest(folder) == SHA256:
        return folder
    with FileLock(f"{folder}.lock"), tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        if _digest(folder) != SHA256:  # Otherwise another process was quicker.
            asyncio.run(_fetch(Path(scratch)))
            if _digest(fetched := _model_in(Path(scratch))) != SHA256:
                raise _failure("it arrived with the wrong checksum")
            shutil.rmtree(folder, ignore_errors=True)
            fetched.rename(folder)
    return folder


def _model_in(package: Path) -> Path:
    return next((config.parent for config in package.rglob("config.cfg")), package)


def _digest(folder: Path) -> str:
    """Of every file's name and content, but for the hidden ones that file managers leave."""
    digest = hashlib.sha256()
    for name in sorted(file.relative_to(folder).as_posix() for file in folder.rglob("[!.]*") if file.is_file()):
        digest.update(name.encode() + hashlib.sha256((folder / name).read_bytes()).digest())
    return digest.hexdigest()


async def _fetch(target: Path) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    try:
        gateway, package = Gateway(cache_dir=target / "index"), f"spacy-model-{MODEL} =={VERSION} {BUILD}"
        found = await gateway.query(["conda-forge"], ["noarch"], [package], recursive=False)
        await download_and_extract(Client(), found[0][0].url, target / "package")
    except Exception as error:  # Whatever the network did, the remedy is the same.
        raise _failure(type(error).__name__) from error


def _failure(cause: str) -> SmartReplyError:
    return SmartReplyError(
        f"cannot fetch spaCy's {MODEL} ({cause}). Run `smartreply download` when online, "
        "or set SMARTREPLY_PARSER to a copy of the model's folder"
    )
