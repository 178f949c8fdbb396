import re
import sqlite3
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import asdict
from functools import partial

import pytest
from fastapi.testclient import TestClient
from prometheus_client.parser import text_string_to_metric_families

from smartreply import Email, Suggester
from smartreply.lines import MAX_JSON_MARKS
from smartreply.mail.limits import MAX_MESSAGE_BYTES
from smartreply.model.folder import STARTER
from smartreply.profile.store import reading
from smartreply.server.access import Access
from smartreply.server.app import create_app
from smartreply.server.lanes import LARGE_BYTES
from smartreply.server.suggesters import Suggesters, Views

MEETING = {"id": 7, "body": "Can you join tomorrow's meeting?"}


def client_for(model=STARTER, profiles=None, token=None, **user):
    app = create_app(Suggesters(partial(Suggester.load, model), model, profiles, **user), Access(token))
    return TestClient(app, base_url="http://localhost")


@pytest.fixture(scope="module")
def profiles(tmp_path_factory):
    return tmp_path_factory.mktemp("profiles")


@pytest.fixture(scope="module")
def client(profiles):
    with client_for(profiles=profiles) as client:
        yield client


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
        ("suggest", MEETING | {"to": ["ann@example.com", 5]}, "to"),
        ("suggest", MEETING | {"profil": "ann"}, "profil"),
        ("suggest", MEETING | {"me": "Ann"}, "me"),
        ("suggest", MEETING | {"me": 5}, "me"),
        ("suggest", MEETING | {"tone": "rude"}, "tone"),
        ("suggest", MEETING | {"thread": [{"body": "Hi", "mien": True}]}, "thread"),
        ("suggest", MEETING | {"thread": ["Hi"]}, "thread"),
        ("suggest", {"raw": "Subject: not encoded"}, "raw"),
        *(("suggest", MEETING | {"candidates": texts}, "candidates") for texts in ([], [" "], [5], "Yes")),
        ("suggest", {"raw": 5}, "raw"),
        ("suggest", MEETING | {"raw": "SGk="}, "body"),
        ("learn", MEETING | {"profile": "ann", "sent": "Hi", "sent_raw": "SGk="}, "sent"),
        ("suggest?profil=ann", MEETING, "profil"),
        ("suggest?force=perhaps", MEETING, "force"),
        ("learn", MEETING | {"Profile": "ann", "sent": "Yes."}, "Profile"),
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


@pytest.mark.parametrize("id", ["1e999", '{"a": [-1e999]}', "[" * 500 + "]" * 500])
def test_an_id_that_cannot_be_sent_back_is_refused(client, id):
    answer = client.post("/v1/suggest", content=f'{{"id": {id}, "body": "Lunch?"}}')
    assert (answer.status_code, answer.json()["field"]) == (422, "id")


def test_half_a_surrogate_pair_is_no_failure(client):
    answer = client.post("/v1/suggest", content=r'{"id": "\ud83d", "body": "Lunch at noon? \ud83d"}')
    assert (answer.status_code, answer.json()["id"]) == (200, "\ud83d")
    assert client.post("/v1/suggest", content=r'{"body": "Lunch?", "\ud83d": 1}').status_code == 422


@pytest.mark.parametrize("name", ["from", "sender"])
def test_the_sender_has_two_names(client, name):
    assert client.post("/v1/suggest", json=MEETING | {name: "no-reply@example.com"}).json()["status"] == "automated"


def test_a_large_message_gets_the_same_answer_and_the_same_errors(client):
    padding = {"headers": {"X-Padding": "x" * LARGE_BYTES}}
    assert client.post("/v1/suggest", json=MEETING | padding).json() == client.post("/v1/suggest", json=MEETING).json()
    assert client.post("/v1/suggest", json=MEETING | padding | {"to": 5}).json()["field"] == "to"
    assert client.post("/v1/suggest", json=MEETING | {"id": [[]] * MAX_JSON_MARKS}).status_code == 413


def test_a_locked_profile_holds_up_nobody_else(tmp_path):
    lesson = MEETING | {"profile": "ann", "sent": "Yes."}
    with client_for(profiles=tmp_path) as client, ThreadPoolExecutor(24) as pool:
        client.post("/v1/learn", json=lesson)
        with closing(sqlite3.connect(tmp_path / "ann.db")) as other_program:
            other_program.execute("BEGIN IMMEDIATE")
            waiting = [pool.submit(client.post, "/v1/learn", json=lesson | {"id": f"n{n}"}) for n in range(24)]
            for profile in ("ann", "bo", None):
                assert client.post("/v1/suggest", json=MEETING | {"profile": profile}).status_code == 200
            assert client.post("/v1/learn", json=lesson | {"profile": "bo"}).status_code == 200
            assert not any(request.done() for request in waiting)
        assert {request.result().status_code for request in waiting} == {200}


def test_open_profiles_are_bounded_by_their_size(tmp_path, suggester, monkeypatch):
    suggesters = Suggesters(lambda: suggester, STARTER, tmp_path)
    for name in "abc":
        suggesters.get(name).learn("Lunch?", "Yes.")
    monkeypatch.setattr("smartreply.server.suggesters.OPEN_BYTES", 2.5 * (tmp_path / "a.db").stat().st_size)
    views = Views(suggester)
    a, b, c = map(views.of, files := [tmp_path / f"{name}.db" for name in "abc"])
    assert (views.of(files[2]), views.of(files[1])) == (c, b)
    assert views.of(files[0]) is not a


def test_metrics_count_statuses_times_and_suggestions_sent_and_tell_nothing_of_mail(tmp_path):
    client = client_for(profiles=tmp_path)
    mails = [{"body": f"Can you join {day}'s meeting?", "profile": "ann"} for day in ("today", "tomorrow", "Monday")]
    offered = [client.post("/v1/suggest", json=mail).json()["suggestions"][1]["text"] for mail in mails[:2]]
    for mail, reply in zip([mails[0], *mails], [offered[0], offered[0], "Ask the zookeeper.", "Yes."], strict=True):
        client.post("/v1/learn", json=mail | {"sent": f"Hi Bo,\n\n{reply}\n\nCheers,\nAnn\n\n> {mail['body']}"})
    client.post("/v1/suggest", json={"body": ""})
    client.post("/v1/suggest", json={})
    client.get("/zookeeper")
    text = client.get("/metrics").text
    values = {(s.name, *s.labels.values()): s.value for f in text_string_to_metric_families(text) for s in f.samples}
    assert [values["smartreply_results_total", status] for status in ("ok", "empty")] == [2, 1]
    assert [values["smartreply_replies_total", wording] for wording in ("suggested", "own")] == [1, 1]
    assert values["smartreply_requests_total", "422", "/v1/suggest"] == 1
    assert values["smartreply_request_seconds_count", "/v1/suggest"] == 4
    assert not re.search("ann|meeting|zookeeper", text)


def test_profiles_are_kept_apart(client, profiles):
    mail = {"body": "Where can I leave my bicycle?", "force": True}
    for _ in range(3):
        client.post("/v1/learn", json=mail | {"profile": "ann@example.com", "sent": "The rack is behind the shed."})
    assert "rack" in client.post("/v1/suggest", json=mail | {"profile": "ann@example.com"}).text
    assert "rack" not in client.post("/v1/suggest", json=mail | {"profile": "bo"}).text
    assert "rack" not in client.post("/v1/suggest", json=mail).text
    assert [file.name for file in profiles.iterdir()] == ["ann@example.com.db"]


def test_me_of_a_request_replaces_the_servers_for_that_request_alone():
    client, mail = client_for(me=["bo@example.com"]), MEETING | {"from": "ann@example.com"}

    def is_own(query="", **fields):
        return client.post(f"/v1/suggest?{query}", json=mail | fields).json()["status"] == "own_mail"

    assert is_own(me="Ann <ann@example.com>") and is_own("me=cy@example.com&me=ann@example.com")
    assert not is_own() and not is_own("me=ann@example.com", me=["cy@example.com"])
    assert is_own(**{"from": "bo@example.com"}) and not is_own(me=[], **{"from": "bo@example.com"})


def test_tone_thread_and_candidates_reach_the_library(client, suggester):
    def answer(**fields):
        return client.post("/v1/suggest", json=MEETING | {"force": True} | fields).json()

    thread = [{"body": "Where is the meeting?", "mine": True}, {"body": "One moment."}]
    for tone in ("formal", "casual"):
        wanted = suggester.suggest(Email(MEETING["body"], thread=thread), force=True, tone=tone)
        assert answer(tone=tone, thread=thread) == {"id": 7, **asdict(wanted)}
    assert answer(tone="formal") != answer(tone="casual")
    candidates = ["Your parcel has shipped.", "Yes, I'll be at the meeting.", "Happy birthday!", "It is in room 4."]
    wanted = suggester.suggest(Email(MEETING["body"], thread=thread), force=True, candidates=candidates)
    assert answer(candidates=candidates, thread=thread) == {"id": 7, **asdict(wanted)}
    assert answer(candidates=candidates, thread=thread) != answer(candidates=candidates)


def examples_in(profile):
    with reading(profile) as store:
        return store.counts()[0]


def test_a_lesson_with_an_id_is_learned_once(tmp_path):
    client, lesson = client_for(profiles=tmp_path), MEETING | {"profile": "ann", "sent": "Yes."}
    with client, ThreadPoolExecutor(4) as pool:
        answers = [*pool.map(lambda id: client.post("/v1/learn", json=lesson | {"id": id}).json(), [7, 7, 7, 8])]
    assert answers == [{"id": id, "status": "learned"} for id in (7, 7, 7, 8)]
    assert examples_in(tmp_path / "ann.db") == 2


def test_whole_messages_teach_a_voice_and_erasing_forgets_it(tmp_path):
    def encoded(sender, to, body):
        return b64encode(f"From: {sender}\nTo: {to}\nSubject: Plans\n\n{body}".encode()).decode()

    def first():
        mail = {"raw": encoded("Ines Duarte <ines@example.com>", wes, "Can you come?"), "force": True}
        return client.post("/v1/suggest?profile=wes", json=mail).json()["suggestions"][0]

    client, noor, wes = client_for(profiles=tmp_path), "Noor Rahman <noor@example.com>", "Wes <wes@example.com>"
    before, reply = first(), encoded(wes, noor, "Hey Noor,\n\nWill do.\n\nCheers,\nWH")
    for number in range(4):
        lesson = {"raw": encoded(noor, wes, f"Can you read draft {number}?"), "sent_raw": reply}
        client.post("/v1/learn?profile=wes", json=lesson).raise_for_status()
    assert first()["draft"] == f"Hey Ines,\n\n{first()['text']}\n\nCheers,\nWH"
    for _ in range(2):
        assert client.delete("/v1/profile?profile=wes").json() == {"status": "erased"}
    assert (first(), [*tmp_path.iterdir()]) == (before, [])


@pytest.mark.parametrize("query", ["", "profile=../ann", "profil=ann"])
def test_erasing_needs_a_profile_of_this_server(client, query):
    assert client.delete(f"/v1/profile?{query}").status_code == 422


def test_a_token_guards_all_but_the_health_check(suggester):
    client = client_for(token="sesame")
    tried = [{}, {"Authorization": "Bearer barley"}, {"Authorization": "Bearer sesame"}]
    assert [client.post("/v1/suggest", json=MEETING, headers=one).status_code for one in tried] == [401, 401, 200]
    assert client.get("/metrics").status_code == 401
    assert client.delete("/v1/profile").status_code == 401
    assert client.get("/healthz").json() == {"status": "ok", "model": suggester.version}


@pytest.mark.parametrize("headers", [{"Origin": "https://example.com"}, {"Host": "example.com"}])
def test_without_a_token_web_pages_are_refused(client, headers):
    assert client.post("/v1/suggest", json=MEETING, headers=headers).status_code == 403


def test_openapi_describes_both_kinds_of_body(client):
    description = client.get("/openapi.json")
    paths, schemas = description.json()["paths"], description.json()["components"]["schemas"]
    assert set(re.findall(r"#/components/schemas/(\w+)", description.text)) <= set(schemas)
    assert {"body", "from", "profile", "sent", "me", "thread", "tone"} <= set(schemas["Learn"]["properties"])
    assert "spam or fraud" in schemas["Suggested"]["properties"]["status"]["description"]
    assert set(paths) == {"/v1/suggest", "/v1/learn", "/v1/profile", "/v1/pair", "/metrics", "/healthz"}
    assert set(paths["/v1/suggest"]["post"]["requestBody"]["content"]) == {"application/json", "message/rfc822"}
