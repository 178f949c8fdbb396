from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi.testclient import TestClient

from smartreply.errors import SmartReplyError
from smartreply.model.responses import response_id
from smartreply_graph.curation import Curated, publish, served_responses
from smartreply_graph.decisions import read_decisions
from smartreply_graph.review import listings
from smartreply_graph.review.app import create_app


@pytest.fixture
def client(work):
    with TestClient(create_app(work), base_url="http://127.0.0.1:8000") as client:
        yield client


def post(client, kind, *texts, **fields):
    return client.post("/act", json={"kind": kind, "ids": list(map(response_id, texts)), **fields})


def act(client, kind, *texts, **fields):
    return post(client, kind, *texts, **fields).raise_for_status().json()["undo"]


def intents(work):
    return {response.text: response.intent for response in served_responses(work)}


def test_every_action_changes_what_is_served_and_is_undone(client, work):
    steps = [
        ("block", ["Yep!", "Nope."], {}),
        ("clear", ["Yep!"], {}),
        ("reword", ["Yes."], {"text": "Yes indeed."}),
        ("move", ["Will do."], {"text": "can_do"}),
        ("split", ["Sure!", "Sure thing."], {"text": "Casual yes"}),
        ("add", [], {"intent": "casual_yes", "text": "Righto!"}),
        ("rename", [], {"intent": "casual_yes", "text": "breezy"}),
        ("merge", [], {"intent": "breezy", "text": "yes"}),
        ("rename", [], {"intent": "yes", "text": "aye"}),
        ("polarity", [], {"intent": "aye", "polarity": "neutral"}),
        ("rename", [], {"intent": "aye", "text": "yes"}),
    ]
    history = []
    for kind, texts, fields in steps:
        before = served_responses(work)
        history.append((act(client, kind, *texts, **fields), before))
        assert served_responses(work) != before, kind
    righto = next(response for response in served_responses(work) if response.text == "Righto!")
    assert (righto.intent, righto.polarity) == ("yes", "neutral")
    for token, before in reversed(history):
        act(client, "undo", text=token)
        assert served_responses(work) == before
    assert (work / "decisions.json").read_text() == '{\n  "format": 1\n}\n'


@pytest.mark.parametrize(
    ("kind", "texts", "fields", "cause"),
    [
        ("merge", [], {"intent": "yes", "text": "no"}, "one is a yes and one a no"),
        ("merge", [], {"intent": "yes", "text": "nowhere"}, "no intent 'nowhere'"),
        ("move", ["Yes."], {"text": "agre"}, "no intent 'agre'"),
        ("rename", [], {"intent": "yes", "text": "agree"}, "already"),
        ("reword", ["Yes."], {"text": "yep"}, "a reply already"),
        ("reword", ["Yes."], {"text": "Yes\x1b[2J"}, "control characters"),
        ("approve", ["Yes.", "Happy gardening!"], {}, "has no intent"),
        ("block", ["Yes.", "Unheard of"], {}, "no reply has the id"),
        ("undo", [], {"text": "stale"}, "cannot be undone"),
        ("shred", [], {}, "kind: "),
    ],
)
def test_a_bad_action_is_explained_and_changes_nothing(client, work, kind, texts, fields, cause):
    response = post(client, kind, *texts, **fields)
    assert (response.status_code, cause in response.text) == (400, True)
    assert not (work / "decisions.json").exists()


def test_two_tabs_and_a_build_lose_no_decision(client, work):
    texts = list(intents(work))[:12]
    with ThreadPoolExecutor(4) as pool:
        build = pool.submit(publish, work, only_approved=True)
        tokens = list(pool.map(lambda text: act(client, "approve", text), texts))
        build.result()
    assert list(intents(work)) == texts
    act(client, "undo", text=tokens[0])
    act(client, "block", texts[1])
    assert "changed again elsewhere" in post(client, "undo", text=tokens[1]).text
    assert list(intents(work)) == texts[2:]


def test_a_new_seed_draws_its_like_and_a_merge_can_still_be_undone(client, work):
    act(client, "split", "Happy gardening!", text="gardening")
    merge = act(client, "merge", intent="looks_good", text="great")
    moved = client.post("/propagate").text
    assert "Enjoy the gardening!" in moved and moved.count("<tr>") == 2
    act(client, "undo", text=merge)
    assert [intents(work)[text] for text in ("Enjoy the gardening!", "Looks fine to me.")] == [
        "gardening",
        "looks_good",
    ]


def test_undo_takes_back_what_a_seed_had_drawn(client, work):
    before = served_responses(work)
    tokens = [act(client, "split", "Happy gardening!", text="gardening"), act(client, "move", "Yep!", text="agree")]
    tokens.append(act(client, "add", intent="gardening", text="May it all bloom!"))
    client.post("/propagate")
    for token in reversed(tokens):
        act(client, "undo", text=token)
    assert served_responses(work) == before


def test_a_member_shows_why_it_is_there(client):
    page = client.get("/intents/looks_good").text
    why = page.partition('data-text="Looks fine to me."')[2].partition("</dl>")[0]
    assert all(part in why for part in ("look fine to me", "Looks really fine", "(seed)", "Strongest", "Runner-up"))


def test_queue_uncovered_and_search(mined):
    curated = Curated.read(mined)
    assert listings.queue(curated)[0].text == "Looks fine to me."
    assert listings.uncovered(curated)[0].text == "Let me know if you have any questions."
    assert [reply.text for reply in listings.search(curated, "REALLY fine")] == ["Looks fine to me."]


def test_text_stays_text_on_every_page(client):
    markup = '"><img src=x onerror=alert(1)>'
    act(client, "reword", "Looks fine to me.", text=markup)
    act(client, "reword", "Happy gardening!", text=f"{markup} too")
    for path in ("/", "/intents/looks_good", "/queue", "/uncovered", f"/?q={markup}"):
        page = client.get(path)
        assert "&lt;img" in page.text and "<img" not in page.text
        assert "default-src 'self'" in page.headers["content-security-policy"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.com:8000"},
        {"Host": "127.0.0.1.example.com"},
        {"Origin": "http://example.com"},
        {"Origin": "http://127.0.0.1:9000"},
        {"Origin": "null"},
    ],
)
def test_a_foreign_host_or_origin_is_refused(client, work, headers):
    assert client.get("/", headers=headers).status_code == 403
    assert client.post("/act", json={"kind": "block", "ids": [response_id("Yes.")]}, headers=headers).status_code == 403
    assert not (work / "decisions.json").exists()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<<<<<<< HEAD", "line 1"),
        ('{"format": 2}', "not in format 1"),
        ('{"format": 1, "replies": {"a": {"text": "Hi", "status": "blockd"}}}', "replies.a.status"),
    ],
)
def test_a_bad_decisions_file_is_named(work, content, cause):
    (work / "decisions.json").write_text(content)
    with pytest.raises(SmartReplyError, match=f"decisions.json.*{cause}"):
        read_decisions(work)
