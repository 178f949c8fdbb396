import errno
import html
import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi.testclient import TestClient

from smartreply import Suggester
from smartreply.model.folder import load_model
from smartreply.model.responses import response_id
from smartreply.results import REASONS
from smartreply_graph import curation
from smartreply_graph.curation import Curated, publish, served_responses
from smartreply_graph.review import listings
from smartreply_graph.review.app import create_app
from smartreply_graph.review.editing import current
from smartreply_graph.review.listings import View
from smartreply_graph.review.performing import state

NO_DECISIONS = '{\n  "format": 2\n}\n'


class Tab(TestClient):
    def __init__(self, work, profile=None):
        super().__init__(create_app(work, "s3cret", profile), base_url="http://127.0.0.1:8000/s3cret/")
        self.work = work

    def sees(self, *texts):
        curated = current(self.work)
        return {reply.id: state(reply) for reply in map(curated.worded, texts)}

    def attempt(self, kind, *texts, **fields):
        return self.post("act", json={"kind": kind, "seen": self.sees(*texts), **fields})

    def act(self, kind, *texts, **fields):
        response = self.attempt(kind, *texts, **fields)
        assert response.status_code == 200, response.text
        return response.json()["token"]

    def undo(self, token):
        return self.post("undo", json={"token": token})


@pytest.fixture
def work(shop):
    """Without the model, which takes most of an action's time."""
    (shop / "model").rename(shop / "aside")
    return shop


@pytest.fixture
def tab(work):
    return Tab(work)


def intents(work):
    return {response.text: response.intent for response in served_responses(work)}


STEPS = [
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
    ("add", [], {"title": "Hours", "text": "We open at 9.\n\nWe close at 17:30."}),
    ("take_back", ["Yes indeed."], {}),
]


def test_every_action_changes_what_is_served_and_is_undone(tab, work):
    history = []
    for kind, texts, fields in STEPS:
        before = served_responses(work)
        history.append((tab.act(kind, *texts, **fields), before))
        assert served_responses(work) != before, kind
    righto = next(response for response in served_responses(work) if response.text == "Righto!")
    assert (righto.intent, righto.polarity) == ("yes", "neutral")
    for token, before in reversed(history):
        tab.undo(token).raise_for_status()
        assert served_responses(work) == before
    assert (work / "decisions.json").read_text() == NO_DECISIONS


def test_every_decision_is_listed_and_taken_back_after_a_restart(tab, work):
    before = served_responses(work)
    for kind, texts, fields in STEPS:
        tab.act(kind, *texts, **fields)
    tab.act("merge", intent="restart_router", text="will_do")
    tab.act("rename", intent="great", text="splendid")
    tab = Tab(work)
    page = tab.get("decisions").text
    assert all(part in page for part in ("Nope.", "Righto!", "restart_router →", "great →", "and was positive"))
    for old in ("great", "restart_router", "casual_yes"):
        tab.act("restore", intent=old)
    tab.act("polarity", intent="yes", polarity="positive")
    tab.act("take_back", *(reply.text for reply in listings.decided(current(work), View())))
    assert served_responses(work) == before
    assert (work / "decisions.json").read_text() == NO_DECISIONS


@pytest.mark.parametrize(
    ("kind", "texts", "fields", "cause"),
    [
        ("merge", [], {"intent": "yes", "text": "no"}, "one is a yes and one a no"),
        ("merge", [], {"intent": "yes", "text": "nowhere"}, "no intent 'nowhere'"),
        ("move", ["Yes."], {"text": "agre"}, "no intent 'agre'"),
        ("rename", [], {"intent": "yes", "text": "agree"}, "already"),
        ("reword", ["Yes."], {"text": "yep"}, "a reply already"),
        ("reword", ["Yes."], {"text": "Yes\x1b[2J"}, "control characters"),
        ("reword", ["Yes."], {"text": "Yes, on {day}."}, "nothing would fill in {day}"),
        ("add", [], {"text": "Log in as admin. The password is tulip42."}, "cannot hold a password"),
        ("add", [], {"text": "word " * 1001}, "at most 5,000 characters"),
        ("approve", ["Yes.", "Happy gardening!"], {}, "has no intent"),
        ("block", [], {"seen": {"abc": ""}}, "no reply has the id"),
        ("block", [], {}, "needs a reply"),
        ("shred", [], {}, "kind: "),
    ],
)
def test_a_bad_action_is_explained_and_changes_nothing(tab, work, kind, texts, fields, cause):
    response = tab.attempt(kind, *texts, **fields)
    assert (response.status_code, cause in response.text) == (400, True)
    assert not (work / "decisions.json").exists()


@pytest.mark.parametrize(
    "text",
    [
        "Hi {{contact.first_name || 'there'}}, it has shipped.",
        "Hi #{ticket.customer.firstname}, it has shipped.",
        "Hi {%customer.firstName,fallback=there%}, it has shipped.",
        "See you {when}, then.",
        "I'd go for {option}.",
        "Of course, {echo}.",
    ],
)
def test_placeholders_and_slots_are_accepted(tab, work, text):
    tab.act("add", intent="done", text=text)
    assert intents(work)[text] == "done"


def test_adding_never_changes_another_reply(tab, work):
    tab.act("reword", "Congrats!", text="Bravo, you!")
    tab.act("block", "Nope.")
    before = intents(work)
    tab.act("add", intent="yes", text="Congrats!")
    tab.act("add", intent="yes", text="Great, thanks 🙏")
    assert "blocked in no" in tab.attempt("add", intent="yes", text="nope").text
    assert intents(work) == before | {"Congrats!": "yes", "Great, thanks 🙏": "yes"}


def test_an_action_on_what_has_changed_is_refused_whole(tab, work):
    seen = tab.sees("Yes.", "Yep!")
    tab.act("reword", "Yep!", text="Aye.")
    response = tab.attempt("block", seen=seen)
    assert (response.status_code, "“Aye.” is now unreviewed" in response.text) == (409, True)
    assert {"Yes.", "Aye."} <= intents(work).keys()


def test_approving_several_lifts_no_block(tab, work):
    tab.act("block", "Yep!")
    assert tab.attempt("approve", "Yes.", "Yep!").json()["done"] == "approved “Yes.”; left “Yep!” blocked"
    assert "Yep!" not in intents(work)


def test_two_tabs_and_a_build_lose_no_decision(tab, work):
    texts = list(intents(work))[:12]
    with ThreadPoolExecutor(4) as pool:
        build = pool.submit(publish, work, only_approved=True)
        tokens = list(pool.map(lambda text: tab.act("approve", text), texts))
        build.result()
    assert list(intents(work)) == texts
    tab.undo(tokens[0])
    tab.act("block", texts[1])
    assert "changed again elsewhere" in tab.undo(tokens[1]).text
    assert list(intents(work)) == texts[2:]


@pytest.mark.parametrize("failing", ["replace_responses", "write_decisions"])
def test_a_full_disk_leaves_the_decisions_and_the_model_as_they_were(shop, monkeypatch, failing):
    def full(*_arguments, **_options):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(curation, failing, full)
    assert "(No space left on device), so nothing was saved" in Tab(shop).attempt("block", "Yep!").text
    assert "Yep!" in intents(shop) and "Yep!" in [one.text for one in load_model(shop / "model").responses]


@pytest.mark.parametrize("name", ["yes", "restart_router"])
def test_undoing_a_rename_takes_along_a_reply_that_was_added_since(tab, work, name):
    token = tab.act("rename", intent=name, text="other")
    tab.act("add", intent="other", text="Righto!")
    tab.undo(token).raise_for_status()
    assert intents(work)["Righto!"] == name


def test_a_polarity_that_is_set_back_gives_the_act_back(tab, work):
    tab.act("approve", "Please restart the router.")
    before = served_responses(work)
    for name in ("thanks", "restart_router"):
        tab.act("polarity", intent=name, polarity="positive")
        assert {one.act for one in served_responses(work) if one.intent == name} == {"yes"}
        tab.act("polarity", intent=name, polarity="neutral")
    assert served_responses(work) == before


def test_only_propagating_reruns_the_graph(tab, work):
    labels = (work / "responses" / "set.parquet").read_bytes()
    tab.act("move", "Yep!", text="agree")
    tab.act("split", "Happy gardening!", text="gardening")
    assert (work / "responses" / "set.parquet").read_bytes() == labels
    assert listings.has_other_seeds(current(work))
    assert "Enjoy the gardening!" in tab.post("propagate").text
    assert intents(work)["Enjoy the gardening!"] == "gardening"
    assert not listings.has_other_seeds(current(work))

    tab.act("take_back", "Yep!", "Happy gardening!")
    assert intents(work)["Yep!"] == "yes"
    tab.post("propagate")
    assert "gardening" not in intents(work).values()


@pytest.mark.parametrize("kind", ["clear", "block"])
def test_clearing_or_blocking_takes_back_a_seed(tab, work, kind):
    tab.act("seed", "Looks fine to me.")
    tab.act(kind, "Looks fine to me.")
    assert not current(work).worded("Looks fine to me.").seed


def test_an_uncovered_sentence_is_served_once_moved_even_if_only_approved_ones_are(tab, work):
    publish(work, only_approved=True)
    tab.act("move", "Happy gardening!", text="great")
    assert intents(work) == {"Happy gardening!": "great"}


def test_the_queue_opens_with_the_proposals_by_volume(proposing):
    curated = Curated.read(proposing)

    def queue(**filters):
        return [(group[0].intent, len(group)) for group in listings.queue(curated, View(**filters))]

    assert queue() == [("returns", 1), ("restart_router", 3), ("looks_good", 1)]
    assert queue(status="waiting", origin="mined") == [("restart_router", 3)]
    assert queue(status="blocked") == []
    assert queue(status="blocked", keep=response_id("Yes.")) == [("yes", 1)]


def test_search_reads_wordings_titles_and_any_apostrophe(tab, work):
    tab.act("add", title="Opening hours", text="We’re here from nine.")
    for query, text in [("REALLY fine", "Looks fine to me."), ("we're here opening", "We’re here from nine.")]:
        assert [reply.text for reply in listings.search(current(work), View(q=query))] == [text]


def test_a_member_shows_why_it_is_there(tab):
    tab.post("propagate")
    page = tab.get("intents/looks_good").text
    why = page.partition(f'data-id="{response_id("Looks fine to me.")}"')[2].partition("</dl>")[0]
    assert all(part in why for part in ("Looks really fine", "(seed)", "Strongest", "Runner-up"))


def suggested(page):
    return re.findall(r'written"[^>]*>([^<]*)</a>', html.unescape(page))


@pytest.mark.parametrize(
    "pasted",
    [
        "Can you join tomorrow's meeting?",
        "From: Ann <ann@example.com>\nSubject: Meeting\n\nCan you join tomorrow's meeting?",
        "From: Ann Lee\nSent: Monday, May 4, 2020\nTo: Bo\nSubject: Meeting\n\nCan you join tomorrow's meeting?",
        json.dumps({"body": "Can you join tomorrow's meeting?"}),
    ],
)
def test_try_it_reads_a_message_in_any_form(shop, pasted):
    page = html.unescape(Tab(shop).post("try", content=pasted).text)
    assert '<dd class="mail">Can you join tomorrow\'s meeting?</dd>' in page
    email = json.loads(pasted)["body"] if pasted.startswith("{") else pasted.encode()
    suggestions = Suggester.load(shop / "model").suggest(email).suggestions
    assert suggested(page) == [one.text for one in suggestions] != []


@pytest.mark.parametrize(
    ("query", "loading", "fields"),
    [
        ("tone=formal", {"tone": "formal"}, {}),
        ("", {}, {"tone": "casual"}),
        ("", {}, {"candidates": ["I'll be there.", "Your parcel has shipped."]}),
        ("only_answers=on", {"only_answers": True}, {}),
        ("trigger_rate=0", {"trigger_rate": 0}, {}),
        ("trigger_rate=0&skip_gate=no_short_reply", {"trigger_rate": 0, "skip_gates": ["no_short_reply"]}, {}),
    ],
)
def test_try_it_takes_the_options_and_fields_of_suggest(proposing, query, loading, fields):
    body = "Can you join tomorrow's meeting?"
    page = Tab(proposing).post(f"try?{query}", content=json.dumps({"body": body, **fields})).text
    result = Suggester.load(proposing / "model", **loading).suggest(body, **fields)
    assert suggested(page) == [one.text for one in result.suggestions]
    assert REASONS.get(result.status, "Suggestions") in page


def test_try_it_uses_the_profile(proposing, tmp_path):
    asked, sent = "Where can I park my bicycle?", "There are racks for bicycles in the yard."
    for id in range(3):
        Suggester.load(profile=tmp_path / "me.db").learn(asked, sent, id)
    assert sent in suggested(Tab(proposing, tmp_path / "me.db").post("try?force=on", content=asked).text)


def test_try_it_names_the_fault_in_a_line_of_json(proposing):
    assert "not valid JSON" in Tab(proposing).post("try", content='{"body": "Lunch?"').text


def test_try_it_gives_the_reason_for_silence_in_words(shop):
    page = Tab(shop).post("try?me=ann@example.com", content="From: ann@example.com\n\nLunch at noon?").text
    assert "No suggestions: the user wrote it" in page


def test_text_stays_text_on_every_page(tab):
    markup = '"><img src=x onerror=alert(1)>'
    tab.act("reword", "Looks fine to me.", text=markup, title=markup)
    tab.act("reword", "Happy gardening!", text=f"{markup} too")
    for path in ("", "intents/looks_good", "queue", "uncovered", "decisions", f"?q={markup}"):
        page = tab.get(path)
        assert "&lt;img" in page.text and "<img" not in page.text
        assert "default-src 'self'" in page.headers["content-security-policy"]


@pytest.mark.parametrize(
    ("root", "headers"),
    [
        ("/", {}),
        ("/s3cre/", {}),
        ("/s3cret/", {"Host": "example.com:8000"}),
        ("/s3cret/", {"Host": "127.0.0.1.example.com"}),
        ("/s3cret/", {"Origin": "http://example.com"}),
        ("/s3cret/", {"Origin": "http://127.0.0.1:9000"}),
        ("/s3cret/", {"Origin": "null"}),
    ],
)
def test_a_request_without_the_secret_or_from_another_site_is_refused(tab, work, root, headers):
    address = f"http://127.0.0.1:8000{root}"
    assert tab.get(f"{address}queue", headers=headers).status_code == 403
    assert (
        tab.post(f"{address}act", json={"kind": "block", "seen": tab.sees("Yes.")}, headers=headers).status_code == 403
    )
    assert not (work / "decisions.json").exists()
