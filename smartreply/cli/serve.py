"""`smartreply serve`"""

import ipaddress
import os
import signal
import socket
import sys
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
import uvicorn

from smartreply.cli.options import MeOption, ModelOption, ProfileOption, TriggerRateOption
from smartreply.errors import SmartReplyError
from smartreply.model.folder import STARTER
from smartreply.server.app import create_app
from smartreply.server.suggesters import Suggesters
from smartreply.suggester import Suggester
from smartreply.terminal import note


def serve(
    host: Annotated[str, typer.Option(help="Any address but loopback needs SMARTREPLY_TOKEN.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8000,
    profiles: Annotated[Path | None, typer.Option(metavar="DIR", help="Keep a profile for each user here.")] = None,
    model: ModelOption = None,
    profile: ProfileOption = None,
    me: MeOption = None,
    trigger_rate: TriggerRateOption = None,
) -> None:
    """Serve suggestions over HTTP. If SMARTREPLY_TOKEN is set, requests must bear it."""
    token = os.environ.get("SMARTREPLY_TOKEN")
    if not (token or _is_loopback(host)):
        raise SmartReplyError(f"set SMARTREPLY_TOKEN to serve on {host!r}, which other machines may reach")
    if profiles:
        profiles.mkdir(mode=0o700, parents=True, exist_ok=True)
    load = partial(Suggester.load, model, profile=profile, me=me or (), trigger_rate=trigger_rate)
    app = create_app(Suggesters(load, model or STARTER, profiles), token, host)
    # Bound here, so that a taken port is one clear line and port 0 can be reported.
    listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    note(f"Serving on http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}")
    config = uvicorn.Config(app, log_level="warning", access_log=False, timeout_graceful_shutdown=30)
    # Uvicorn finishes the open requests and then raises the signal again, which must not look like a failure.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: sys.exit(0))
    uvicorn.Server(config).run([listener])


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
