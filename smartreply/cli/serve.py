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
from platformdirs import user_data_path

from smartreply.cli.options import (
    MeOption,
    ModelOption,
    OnlyAnswersOption,
    ProfileOption,
    SkipGateOption,
    ToneOption,
    TriggerRateOption,
)
from smartreply.errors import SmartReplyError
from smartreply.model.folder import STARTER
from smartreply.server.access import Access, kept_token
from smartreply.server.app import create_app
from smartreply.server.connections import Server
from smartreply.server.suggesters import Suggesters
from smartreply.suggester import Suggester
from smartreply.terminal import note


def serve(
    host: Annotated[str, typer.Option(help="Any address but loopback needs SMARTREPLY_TOKEN.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8000,
    profiles: Annotated[Path | None, typer.Option(metavar="DIR", help="Keep a profile for each user here.")] = None,
    pair: Annotated[bool, typer.Option("--pair", help="Print a code for the Thunderbird add-on.")] = False,
    model: ModelOption = None,
    profile: ProfileOption = None,
    me: MeOption = None,
    trigger_rate: TriggerRateOption = None,
    skip_gate: SkipGateOption = None,
    only_answers: OnlyAnswersOption = False,
    tone: ToneOption = None,
) -> None:
    """Serve suggestions over HTTP. If SMARTREPLY_TOKEN is set, requests must bear it."""
    token = os.environ.get("SMARTREPLY_TOKEN")
    if pair:
        if token or host != "127.0.0.1":
            raise SmartReplyError(
                "--pair makes its own token and serves on 127.0.0.1: drop SMARTREPLY_TOKEN and --host"
            )
        (home := user_data_path("smartreply")).mkdir(mode=0o700, parents=True, exist_ok=True)
        token, profile = kept_token(home / "token"), profile or home / "profile.db"
    if not (token or _is_loopback(host)):
        raise SmartReplyError(f"set SMARTREPLY_TOKEN to serve on {host!r}, which other machines may reach")
    if profiles:
        profiles.mkdir(mode=0o700, parents=True, exist_ok=True)
    load = partial(
        Suggester.load,
        model,
        trigger_rate=trigger_rate,
        skip_gates=skip_gate or (),
        only_answers=only_answers,
        tone=tone,
    )
    suggesters = Suggesters(load, model or STARTER, profiles, profile, me or ())
    # Bound here, so that a taken port is one clear line and port 0 can be reported.
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.create_server((host, port), family=family, backlog=2048)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    port = listener.getsockname()[1]
    access = Access(token, host, port if pair else None)
    server = Server(create_app(suggesters, access), listener)
    os.environ["PYTHONSAFEPATH"] = "1"  # Worker processes must import nothing from the current folder.
    # Uvicorn finishes the open requests and then raises the signal again, which must not look like a failure.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: sys.exit(0))
    note(f"Serving on http://{f'[{host}]' if ':' in host else host}:{port}")
    if pair:
        note(f"Learning into {profile}\nPairing code: {access.pairing_code}")
    server.run()


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
