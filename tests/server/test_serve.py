"""The command, on a real socket."""

import hmac
import os
import resource
import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import httpx
import pytest

from smartreply.model.folder import MANIFEST, STARTER, replace_responses

MEETING = {"body": "Can you join tomorrow's meeting?"}


@contextmanager
def serving(*arguments, **options):
    """A client and the server's process, which must stop cleanly and log neither mail nor a traceback."""
    command = [sys.executable, "-m", "smartreply", "serve", "--port", "0", *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options) as server:
        try:
            with httpx.Client(base_url=server.stderr.readline().split()[-1], trust_env=False, timeout=60) as client:
                yield client, server
        finally:
            server.terminate()
        log = server.stderr.read()
    assert (server.returncode, "meeting" in log, "Traceback" in log) == (0, False, False), log


def test_a_changed_model_is_taken_up_and_a_damaged_one_is_not(starter, tmp_path):
    model = shutil.copytree(STARTER, tmp_path / "model")
    with serving("--model", model) as (client, _), ThreadPoolExecutor(4) as pool:

        def ids():
            answer = client.post("/v1/suggest", json=MEETING).raise_for_status().json()
            return [reply["id"] for reply in answer["suggestions"]]

        first, version = ids()[0], client.get("/healthz").json()["model"]
        meanwhile = [pool.submit(ids) for _ in range(60)]
        replace_responses(model, [reply for reply in starter.responses if reply.id != first], [])
        assert all(len(request.result()) == 3 for request in meanwhile)
        assert first not in (changed := ids())
        assert client.get("/healthz").json()["model"] != version
        (model / MANIFEST).write_text("{")
        assert ids() == changed


@pytest.mark.parametrize(
    "sent", [b"", b"POST /v1/sugg", b"POST /v1/suggest HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n{"]
)
def test_more_stalled_clients_than_descriptors_keep_nobody_out(sent):
    def few_descriptors():
        resource.setrlimit(resource.RLIMIT_NOFILE, (96, 96))

    with serving(preexec_fn=few_descriptors) as (client, _), ExitStack() as stack:
        address = (client.base_url.host, client.base_url.port)
        stalled = [stack.enter_context(socket.create_connection(address, timeout=60)) for _ in range(100)]
        for connection in stalled:
            connection.sendall(sent)
        padded = MEETING | {"headers": {"X-Padding": "x" * 500_000}}
        assert [client.post("/v1/suggest", json=mail).status_code for mail in (MEETING, padded)] == [200, 200]
        assert stalled[0].recv(1) == b""


def test_pairing_outlives_a_restart_and_the_server_proves_itself(tmp_path):
    tokens = set()
    for _ in range(2):
        with serving("--pair", env=os.environ | {"XDG_DATA_HOME": str(tmp_path)}) as (client, server):
            profile, code = (server.stderr.readline().split()[-1] for _ in range(2))
            port, token = code.split("-")
            tokens.add(token)
            assert int(port) == client.base_url.port
            proof = client.get("/v1/pair", params={"challenge": "abc"}).json()["proof"]
            assert proof == hmac.new(code.encode(), b"abc", "sha256").hexdigest()
            lesson, headers = MEETING | {"sent": "Yes."}, {"Origin": "moz-extension://example"}
            assert client.post("/v1/learn", json=lesson, headers=headers).status_code == 401
            client.post("/v1/learn", json=lesson, headers=headers | {"Authorization": f"Bearer {token}"})
    assert len(tokens) == 1
    assert profile == str(tmp_path / "smartreply/profile.db")
    assert [(tmp_path / "smartreply" / name).stat().st_mode & 0o077 for name in ("", "token", "profile.db")] == [0] * 3
