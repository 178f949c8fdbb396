"""`smartreply download`"""

import shutil
from contextlib import suppress
from importlib.metadata import entry_points
from pathlib import Path
from typing import Annotated

import typer

from smartreply.model.download import download as download_encoder
from smartreply.terminal import say


def download(
    to: Annotated[Path | None, typer.Option("--to", metavar="FOLDER", help="Else the user's cache.")] = None,
) -> None:
    """Fetch the sentence encoder, and with the training extra spaCy's model, for use without a network."""
    say(f"SMARTREPLY_ENCODER={download_encoder(to)}")
    for model in entry_points(group="smartreply.downloads"):
        with suppress(ModuleNotFoundError):  # The plain install has no use for it.
            folder = model.load()()
            if to:
                folder = shutil.copytree(folder, to / model.name, dirs_exist_ok=True)
            say(f"SMARTREPLY_{model.name.upper()}={folder}")
