import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from functools import partial

import httpx
import pytest
from fastapi.testclient import TestClient

from smartreply import Suggester
from smartreply.mail.limits import MAX_MESSAGE_BYTES
from smartreply.model.folder import MANIFEST, STARTER, replace_responses
from smartreply.server.app import create_app
from smartreply.server.suggesters import Suggesters

MEETING = {"id": 7, "body": "Can you join tomorrow's meeting?"}


def client_for(model=STARTER, profiles=None, token=None):
    app = create_app(Suggesters(partial(Suggester.load, model), model, profiles), token)
    return TestClient(app, base_url="http://localhost")


@pytest.fixture(scope="module")
def profiles(tmp_path_factory):
    return tmp_path_factory.mktemp("profiles")


@pytest.fixture(scope="module")
def client(profiles):
    return client_for(profiles=profiles)


def test_json_and_raw_messages_get_the_librarys_answer(client, suggester, samples):
    assert client.post("/v1/suggest", json=MEETING).json() == {"id": 7, **asdict(suggester.suggest(MEETING["body"]))}
    raw = (samples / "newsletter.eml").read_bytes()
    answer = client.post("/v1/suggest?force=true", content=raw, headers={"Content-Type": "message/rfc822"})
    assert answer.json() == {"id": None, **asdict(suggester.suggest(raw, force=True))}


@pytest.mark.parametrize(
    ("route", "body", "field"),
    [
        ("suggest", {}, "body"),
        ("suggest", [], "body"),
        ("suggest", MEETING | {"to": 5}, "to"),
        ("suggest", MEETING | {"force": "yes"}, "force"),
        ("learn", MEETING | {"profile": "ann"}, "sent"),
        ("learn", MEETING | {"profile": "ann", "sent": " "}, "sent"),
        ("learn", MEETING | {"sent": "Yes."}, "profile"),
        *(
            ("learn", MEETING | {"sent": "Yes.", "profile": name}, "profile")
            for name in ("../ann", "/ann", "", "a\n", 3)
        ),
    ],
)
def test_errors_name_the_field(client, route, body, field):
    answer = client.post(f"/v1/{route}", json=body)
    assert (answer.status_code, answer.json()["field"]) == (422, field)


def test_broken_and_oversized_bodies_are_refused(client):
    assert client.post("/v1/suggest", content=b"\xff{").status_code == 400
    assert client.post("/v1/suggest", content=iter([b" " * (MAX_MESSAGE_BYTES + 1)])).status_code == 413


def test_profiles_are_kept_apart(client, profiles):
    mail = {"body": "Where can I leave my bicycle?", "force": True}
    for _ in range(3):
        client.post("/v1/learn", json=mail | {"profile": "ann@example.com", "sent": "The rack is behind the shed."})
    assert "rack" in client.post("/v1/suggest", json=mail | {"profile": "ann@example.com"}).text
    assert "rack" not in client.post("/v1/suggest", json=mail | {"profile": "bo"}).text
    assert "rack" not in client.post("/v1/suggest", json=mail).text
    assert [file.name for file in profiles.iterdir()] == ["ann@example.com.db"]


def test_a_token_guards_all_but_the_health_check():
    client = client_for(token="sesame")
    tried = [{}, {"Authorization": "Bearer barley"}, {"Authorization": "Bearer sesame"}]
    assert [client.post("/v1/suggest", json=MEETING, headers=one).status_code for one in tried] == [401, 401, 200]
    assert client.get("/healthz").json() == {"status": "ok"}


@pytest.mark.parametrize("headers", [{"Origin": "https://example.com"}, {"Host": "example.com"}])
def test_without_a_token_web_pages_are_refused(client, headers):
    assert client.post("/v1/suggest", json=MEETING, headers=headers).status_code == 403


def test_openapi_describes_both_kinds_of_body(client):
    paths = client.get("/openapi.json").json()["paths"]
    assert set(paths) == {"/v1/suggest", "/v1/learn", "/healthz"}
    assert set(paths["/v1/suggest"]["post"]["requestBody"]["content"]) == {"application/json", "message/rfc822"}


def test_a_live_server_takes_up_a_changed_model_logs_no_mail_and_stops_cleanly(starter, tmp_path):
    model = shutil.copytree(STARTER, tmp_path / "model")
    command = [sys.executable, "-m", "smartreply", "serve", "--port", "0", "--model", model]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server, ThreadPoolExecutor(4) as pool:
        try:
            with httpx.Client(base_url=server.stderr.readline().split()[-1], trust_env=False, timeout=60) as client:

                def ids():
                    answer = client.post("/v1/suggest", json=MEETING).raise_for_status().json()
                    return [reply["id"] for reply in answer["suggestions"]]

                first = ids()[0]
                meanwhile = [pool.submit(ids) for _ in range(60)]
                replace_responses(model, [reply for reply in starter.responses if reply.id != first], [])
                assert all(len(request.result()) == 3 for request in meanwhile)
                assert first not in (changed := ids())
                (model / MANIFEST).write_text("{")
                assert ids() == changed
        finally:
            server.send_signal(signal.SIGTERM)
        assert "meeting" not in server.stderr.read()
    assert server.returncode == 0
