"""`smartreply download`"""

import shutil
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from smartreply.model import encoder
from smartreply.terminal import say


def download(
    to: Annotated[Path | None, typer.Option("--to", metavar="FOLDER", help="Else the user's cache.")] = None,
) -> None:
    """Fetch the sentence encoder, and with the training extra spaCy's model, for use without a network."""
    say(f"SMARTREPLY_ENCODER={encoder.download(to)}")
    if find_spec("spacy") and find_spec("rattler"):
        parser = import_module("smartreply_graph.parser").download()
        say(f"SMARTREPLY_PARSER={shutil.copytree(parser, to / 'parser', dirs_exist_ok=True) if to else parser}")
