"""`smartreply review`"""

import os
import secrets
import socket
import threading
import webbrowser
from pathlib import Path
from typing import Annotated

import typer
import uvicorn

from smartreply.atomic import write_atomically
from smartreply.cli.options import ProfileOption
from smartreply.errors import SmartReplyError
from smartreply.terminal import note, say
from smartreply_graph.curation import publish
from smartreply_graph.members import require_set
from smartreply_graph.review.app import create_app
from smartreply_graph.review.spreadsheet import export_csv, import_csv


def review(
    work: Annotated[Path, typer.Argument(help="The --out folder of a build.", metavar="DIR")],
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.", metavar="N")] = 0,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
    export: Annotated[Path | None, typer.Option(help="Write the replies to a file.", metavar="FILE.csv")] = None,
    source: Annotated[
        Path | None, typer.Option("--import", help="Apply a file's edits, all or none.", metavar="FILE.csv")
    ] = None,
    profile: ProfileOption = None,
) -> None:
    """Review a build's replies and intents in a browser or a spreadsheet. Decisions reach its model at once."""
    require_set(work / "responses")
    if source:
        note("\n".join(import_csv(work, source)))
    if export:
        note(f"wrote {export_csv(work, export):,} replies to {export}")
    if not (source or export):
        _serve(work, port, profile, open_browser=not no_browser)


def _serve(work: Path, port: int, profile: Path | None, *, open_browser: bool) -> None:
    publish(work)  # The decisions may have been edited, or pulled from version control.
    secret = secrets.token_urlsafe(16)
    app = create_app(work, secret, profile)
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise SmartReplyError(f"cannot listen on port {port} ({cause}); choose another with --port") from error
    address = f"http://127.0.0.1:{listener.getsockname()[1]}/{secret}/"
    say(address)
    note("Decisions are saved as you make them. Ctrl+C stops the page.")
    if open_browser:
        _open(address, work / "review.html")
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])


def _open(address: str, doorway: Path) -> None:
    """Through a private file, because every account can read the arguments that a browser was started with."""
    write_atomically(doorway, f'<meta http-equiv="refresh" content="0; url={address}">'.encode(), private=True)
    # A browser in the terminal would not return until it has its page.
    threading.Thread(target=webbrowser.open, args=[doorway.resolve().as_uri()], daemon=True).start()
