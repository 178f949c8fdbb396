import json
from dataclasses import replace

import pytest

from smartreply.errors import SmartReplyError
from smartreply.model.responses import response_id
from smartreply_graph.curation import Curated
from smartreply_graph.decisions import read_decisions, write_decisions
from smartreply_graph.members import Member
from smartreply_graph.review import actions

RETURNS = "Returns are free within 30 days.\n\nPrint a label at https://example.com/returns."


@pytest.fixture
def curated(proposing):
    return Curated.read(proposing)


def served(curated):
    return {response.text: response for response in curated.served()}


def with_members(curated, members):
    return Curated(replace(curated.found, members=members), curated.decisions)


def test_a_proposed_answer_is_served_once_approved(curated):
    assert RETURNS not in served(curated) and len(curated.waiting()) == 4
    actions.set_status(curated, [response_id(RETURNS)], "approved")
    response = served(curated)[RETURNS]
    assert (response.origin, response.title, len(response.answered)) == ("answer", "Returns", 3 * 384 * 2)
    assert {reply.intent for reply in curated.waiting()} == {"restart_router"}


def test_a_secret_is_never_served(curated):
    secret = Member("s1", "The password is tulip42.", intent="attached", origin="mined")
    assert served(with_members(curated, [*curated.found.members, secret])) == served(curated)


def test_a_response_says_where_it_came_from(curated):
    actions.add(curated, "Righto!", "yes")
    actions.reword(curated, response_id("Yep!"), "Aye.")
    origins = [served(curated)[text].origin for text in ("Yes.", "Looks fine to me.", "Righto!", "Aye.")]
    assert origins == ["bundled", "mined", "added", "added"]


def test_a_sentence_keeps_what_it_answered_only_while_it_says_much_the_same(curated):
    text = "Please switch the router off and on."
    curated = with_members(curated, [Member("r", text, intent="restart_router", origin="mined", answered=b"ab")])
    actions.reword(curated, "r", "Please turn the router off and on.")
    assert curated.served()[0].answered == b"ab"
    actions.reword(curated, "r", "Our VAT number is on every invoice.")
    assert curated.served()[0].answered == b""


def test_when_the_mail_loses_a_reply_a_rewording_stays_and_a_proposal_still_waits(curated):
    actions.reword(curated, response_id("Looks fine to me."), "Looks fine from here.")
    actions.set_status(curated, [response_id(RETURNS)], "approved")
    actions.rename(curated, "restart_router", "power cycle")
    later = with_members(curated, [member for member in curated.found.members if member.origin == "bundled"])
    assert served(later)["Looks fine from here."].intent == "looks_good"
    assert (served(later)[RETURNS].origin, served(later)[RETURNS].title) == ("answer", "Returns")
    assert [reply.intent for reply in later.waiting()] == ["power_cycle"] * 3


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_decisions_of_format_1_open_whole_in_any_encoding(shop, encoding):
    content = {
        "format": 1,
        "intents": {"cafe": {"act": "commit", "polarity": "neutral"}},
        "merged": {"thanks_warning": "thanks_update"},
        "replies": {
            response_id("Yep!"): {"text": "Yep!", "status": "blocked"},
            "0123456789ab": {"text": "I’ll be at the café, £5 in hand.", "status": "approved", "intent": "cafe"},
        },
    }
    (shop / "decisions.json").write_bytes(json.dumps(content, ensure_ascii=False).encode(encoding))
    responses = served(Curated.read(shop))
    assert responses["I’ll be at the café, £5 in hand."].act == "commit"
    assert "Yep!" not in responses and "thanks_warning" not in {one.intent for one in responses.values()}
    write_decisions(read_decisions(shop), shop)
    assert json.loads((shop / "decisions.json").read_bytes()) == content | {"format": 2}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<<<<<<< HEAD", "line 1"),
        ('{"format": 3}', "not in format 1 or 2"),
        ('{"format": 1, "replies": {"a": {"text": "Hi", "status": "blockd"}}}', "replies.a.status"),
    ],
)
def test_a_bad_decisions_file_is_named(tmp_path, content, cause):
    (tmp_path / "decisions.json").write_text(content)
    with pytest.raises(SmartReplyError, match=f"decisions.json.*{cause}"):
        read_decisions(tmp_path)
