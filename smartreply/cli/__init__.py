"""The command line. A command's module is imported only when it is called, so that `suggest` starts fast."""

import inspect
import os
import sys
from collections.abc import Callable
from importlib import import_module

import typer

from smartreply.errors import SmartReplyError
from smartreply.terminal import note, say

SUMMARIES = {
    "suggest": "Suggest replies to a message, or to a stream of JSON lines.",
    "clean": "Print the sender's new text, without quotes and signatures.",
    "serve": "Serve suggestions over HTTP.",
    "learn": "Learn from the replies that a user sent.",
    "profile": "Show, prune or erase what was learned.",
    "download": "Fetch the pretrained models ahead of time.",
    "build": "Build a model from mail.",
    "evaluate": "Measure a build on held-out mail.",
    "review": "Review a build's intents in a browser or a spreadsheet.",
    "batch": "Suggest replies for a whole archive, as a Beam job.",
}
OWN_COMMANDS = ("suggest", "clean", "serve", "learn", "profile", "download")
INSTALL_TRAIN = 'in a clone of smartreply, run: pip install ".[train]"'


def main() -> None:
    name, *arguments = sys.argv[1:] or ["--help"]
    # The matrices are small: more threads only get in each other's way. NumPy reads this when it is imported.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        if name in ("--help", "-h"):
            say(_usage())
        elif name == "--version":
            say(f"smartreply {import_module('importlib.metadata').version('smartreply')}")
        else:
            _application(name)(arguments, prog_name=f"smartreply {name}")
    except ModuleNotFoundError as error:
        if name in OWN_COMMANDS:
            raise
        _fail(f"`{name}` needs the training extra ({error.name} is missing); {INSTALL_TRAIN}")
    except KeyboardInterrupt:
        sys.exit(130)  # As Typer does, once the command's imports are through.
    except BrokenPipeError:
        # Python flushes once more on exit, which would print a second error.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except SmartReplyError as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))


def _usage() -> str:
    commands = "\n".join(f"  {name:10}{summary}" for name, summary in SUMMARIES.items())
    usage = "Usage: smartreply COMMAND [--help] | --version"
    return f"{usage}\n\nThree short replies to an email, or silence and why.\n\n{commands}"


def _application(name: str) -> typer.Typer:
    command = _load(name)
    if isinstance(command, typer.Typer):
        return command
    application = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    application.command(name, help=inspect.getdoc(command))(command)
    return application


def _load(name: str) -> Callable[..., None]:
    if name in OWN_COMMANDS:
        return getattr(import_module(f"{__name__}.{name}"), name)
    from importlib.metadata import entry_points

    for entry in entry_points(group="smartreply.commands", name=name):
        return entry.load()
    raise SmartReplyError(f"there is no command {name!r}; see `smartreply --help`")


def _fail(message: str) -> None:
    note(f"smartreply: {' '.join(message.split())}")
    sys.exit(1)
