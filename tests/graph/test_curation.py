from dataclasses import replace

from smartreply.model.responses import response_id
from smartreply_graph.curation import Curated
from smartreply_graph.members import Member
from smartreply_graph.review import actions

ANSWER = "Returns are free within 30 days.\n\nPrint a label at https://example.com/returns."


def with_members(mined, *members):
    curated = Curated.read(mined)
    return Curated(replace(curated.found, members=[*curated.found.members, *members]), curated.decisions)


def served(curated):
    return {response.text: response for response in curated.served()}


def test_a_proposed_answer_is_served_once_approved(mined):
    answer = Member("a1", ANSWER, intent="attached", origin="answer", title="Returns", proposed=True, answered=b"12")
    curated = with_members(mined, answer)
    assert ANSWER not in served(curated)
    assert ANSWER in [reply.text for reply in curated.waiting()]
    actions.set_status(curated, ["a1"], "approved")
    response = served(curated)[ANSWER]
    assert (response.origin, response.title, response.answered) == ("answer", "Returns", b"12")
    assert ANSWER not in [reply.text for reply in curated.waiting()]


def test_a_secret_is_never_served(mined):
    curated = with_members(mined, Member("s1", "The password is tulip42.", intent="attached", origin="mined"))
    assert "The password is tulip42." not in served(curated)


def test_a_response_says_where_it_came_from(mined):
    curated = Curated.read(mined)
    actions.add(curated, "Righto!", "yes")
    actions.reword(curated, response_id("Yep!"), "Aye.")
    origins = [served(curated)[text].origin for text in ("Yes.", "Looks fine to me.", "Righto!", "Aye.")]
    assert origins == ["bundled", "mined", "added", "added"]
