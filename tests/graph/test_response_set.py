import json
from dataclasses import replace

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from smartreply.errors import SmartReplyError
from smartreply.model.responses import response_id
from smartreply_graph import members
from smartreply_graph.curation import Curated, served_responses, wordings
from smartreply_graph.response_set import build_response_set, relabel
from smartreply_graph.review import actions
from smartreply_graph.review.editing import editing
from smartreply_graph.seeds import seed_responses


@pytest.fixture(scope="module")
def served(mined):
    return {response.text: response for response in served_responses(mined)}


def test_without_mail_the_set_is_the_seeds(tmp_path):
    build_response_set(None, tmp_path / "responses")
    # The model gives each reply its kind, and only the starter needs the tones.
    assert served_responses(tmp_path) == [replace(seed, kind="", tone="") for seed in seed_responses()]


def test_wordings_of_one_form_are_one_reply(mined, served):
    known = wordings(mined)
    assert known["looks fine to me"] == known["looks really fine to me"] == response_id("Looks fine to me.")
    assert (served["Looks fine to me."].intent, served["Looks fine to me."].count) == ("looks_good", 33)
    updates = {known[text] for text in ("thanks for your kind update", "thank you for updating")}
    assert updates <= {response.id for response in served.values() if response.intent == "thanks_update"}


def test_a_yes_and_its_no_never_share_an_intent(served):
    for subject in ("I", "We"):
        yes, no = served[f"{subject} can make it."], served[f"{subject} can't make it."]
        assert (yes.intent, yes.polarity, no.polarity) == ("attend_yes", "positive", "negative")


def test_a_question_or_a_request_does_not_join_its_answer(served):
    assert not {"Can we make it?", "Please send it over."} & served.keys()


def test_three_alike_are_discovered_and_two_are_not(served):
    found = {(r.intent, r.act, r.polarity) for text, r in served.items() if "router" in text or "modem" in text}
    [(name, act, polarity)] = found
    assert name == "restart_router"
    assert (act, polarity) == ("request", "neutral")
    assert not any("gardening" in text for text in served)


@pytest.mark.parametrize(
    ("text", "objection"),
    [
        ("Let me know if you have any questions.", "a greeting or a closing line"),
        ("I'll call you tomorrow.", "names a day or a time"),
        ("The boiler is broken.", "states a specific fact"),
        ("And then the.", "a fragment"),
        ("Mind the step.", "rarely opens a reply"),
    ],
)
def test_what_cannot_stand_alone_is_listed_but_not_served(mined, served, text, objection):
    assert Curated.read(mined).reply(response_id(text)).member.objection == objection
    assert text not in served


def test_no_secret_addressee_or_profanity_is_stored(mined):
    stored = repr(members.read_set(mined / "responses").members).lower()
    assert [word for word in ("wendeline", "tulip", "damn") if word in stored] == []


def test_a_number_waits_for_approval_whoever_wrote_it(mined):
    assert Curated.read(mined).reply(response_id("Call 555 0100.")).member.proposed


def test_the_same_input_gives_the_same_file(mined, preprocess, tmp_path):
    build_response_set(preprocess(), tmp_path / "responses")
    first, second = (members.read_set(work / "responses") for work in (mined, tmp_path))
    assert (first.members, first.intents) == (second.members, second.intents)


def test_ids_and_decisions_outlive_a_rebuild_from_other_mail(work, preprocess, served):
    discovered = served["Please restart the router."].intent
    with editing(work) as curated:
        actions.rename(curated, discovered, "power cycle")
        actions.set_status(curated, [response_id("We can make it.")], "blocked")
    more = [
        ("Looks very fine to me!", 90, 90),
        ("We can really make it!", 90, 90),
        ("Please reboot the modem.", 90, 90),
    ]
    build_response_set(preprocess(*more), work / "responses", seed=1)
    after = {response.text: response for response in served_responses(work)}
    assert (after["Looks fine to me."].id, after["Looks fine to me."].count) == (served["Looks fine to me."].id, 123)
    assert not {"We can make it.", "We can really make it!"} & after.keys()
    assert after["Please restart the router."].intent == after["Please reboot the modem."].intent == "power_cycle"


def test_propagating_without_new_seeds_moves_nothing(mined):
    curated = Curated.read(mined)
    assert relabel(curated.found, curated.decisions).members == curated.found.members


def test_a_set_of_format_1_opens_whole_and_holds_back_what_one_person_wrote(work):
    path, before = work / "responses" / members.FILE, members.read_set(work / "responses")
    table = pq.read_table(path).drop_columns(["origin", "title", "proposed", "messages", "answered"])
    about = json.loads(table.schema.metadata[b"smartreply"]) | {"format": 1}
    pq.write_table(table.replace_schema_metadata({"smartreply": json.dumps(about)}), path)
    folder = work / "preprocessed" / "sentences"
    folder.mkdir(parents=True)
    senders = {"normalized": ["looks fine to me", "we can make it"], "senders": [3, 1]}
    pq.write_table(pa.table(senders), folder / "all.parquet")

    after = members.read_set(work / "responses").members
    assert [(m.id, m.intent, m.origin) for m in after] == [(m.id, m.intent, m.origin) for m in before.members]
    assert [m.text for m in after if m.origin == "mined" and not m.proposed] == ["Looks fine to me."]


def test_a_missing_damaged_or_newer_set_is_named(work, monkeypatch):
    with pytest.raises(SmartReplyError, match="holds no response set"):
        served_responses(work / "elsewhere")
    monkeypatch.setattr(members, "FORMAT", 0)
    with pytest.raises(SmartReplyError, match="has format 2"):
        served_responses(work)
    (work / "responses" / members.FILE).write_bytes(b"PAR1")
    with pytest.raises(SmartReplyError, match="is damaged"):
        served_responses(work)
