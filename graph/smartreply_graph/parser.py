"""spaCy's small English model. It is not on PyPI, so it comes from conda-forge, which publishes its hash."""

import asyncio
import os
import tempfile
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_cache_path

from smartreply.errors import SmartReplyError

if TYPE_CHECKING:
    from spacy.language import Language

MODEL = "en_core_web_sm"
VERSION = "3.8.0"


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
    """The model's folder, fetched into the user's cache unless it is there or installed."""
    if (installed := find_spec(MODEL)) and installed.origin:
        return _model_in(Path(installed.origin).parent)
    folder = user_cache_path("smartreply", ensure_exists=True) / f"{MODEL}-{VERSION}"
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            asyncio.run(_fetch(Path(scratch)))
            try:
                _model_in(Path(scratch)).rename(folder)
            except OSError:
                if not folder.exists():  # Otherwise another process was quicker.
                    raise
    return folder


def _model_in(package: Path) -> Path:
    return next(package.rglob("config.cfg")).parent


async def _fetch(target: Path) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    try:
        gateway = Gateway(cache_dir=target / "index")
        found = await gateway.query(["conda-forge"], ["noarch"], [f"spacy-model-{MODEL} =={VERSION}"], recursive=False)
        record = max(found[0], key=lambda record: record.build_number)
        await download_and_extract(Client(), record.url, target / "package", record.sha256)
    except Exception as error:  # Whatever the network did, the remedy is the same.
        raise SmartReplyError(
            f"cannot fetch spaCy's {MODEL} ({type(error).__name__}). Run `smartreply download` when online, "
            "or set SMARTREPLY_PARSER to a copy of the model's folder"
        ) from error
