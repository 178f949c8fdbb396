import json

import pytest

from smartreply import Email, SmartReplyError, Suggester
from smartreply.candidates.given import MAX_CANDIDATES, MAX_CHARACTERS

ROUTER = "My router keeps dropping the wifi connection. What can I do?"
RESTART = "Hi Ann,\n\nPlease restart the  router, and move it to another wifi channel.\n\nBest,\nRobin"
REFUND = "Your refund for the damaged sofa was sent today."
OTHERS = ["We open at nine on Saturdays.", "The parcel left our warehouse.", "Congratulations on the new job!"]


def texts(result):
    return [suggestion.text for suggestion in result.suggestions]


def test_the_best_three_come_back_word_for_word(suggester):
    result = suggester.suggest(ROUTER, candidates=[*OTHERS, REFUND, RESTART])
    assert (result.status, len(result.suggestions), texts(result)[0]) == ("ok", 3, RESTART)
    assert {suggestion.origin for suggestion in result.suggestions} == {"candidate"}


def test_their_order_and_repeats_change_nothing(suggester):
    many = [RESTART, REFUND, *OTHERS, *(f"Ticket {number} is closed." for number in range(20))]
    first = texts(suggester.suggest(ROUTER, candidates=many))
    assert first == texts(suggester.suggest(ROUTER, candidates=[*many[::-1], RESTART]))
    assert first[0] == RESTART


@pytest.mark.parametrize(("earlier", "wanted"), [(ROUTER, RESTART), ("The sofa came damaged. Refund it.", REFUND)])
def test_the_thread_decides_where_the_message_cannot(suggester, earlier, wanted):
    given = Email("Any news on this?", thread=[{"body": earlier, "mine": False}])
    quoted = Email(f"Any news on this?\n\nOn 3 May 2024, Ann <ann@example.com> wrote:\n> {earlier}")
    for email in (given, quoted):
        assert texts(suggester.suggest(email, candidates=[RESTART, REFUND], force=True))[0] == wanted


def test_what_the_user_has_just_said_is_not_said_again(suggester):
    thread = [{"body": ROUTER, "mine": False}, {"body": RESTART, "mine": True}]
    replace = "Then we will send you a new router."
    result = suggester.suggest(Email("I did, and the wifi still drops.", thread=thread), candidates=[RESTART, replace])
    assert texts(result)[0] == replace


def test_grave_mail_gets_no_candidates_either(suggester):
    result = suggester.suggest("My father passed away last night, so I am at the funeral.", candidates=OTHERS)
    assert (result.status, result.suggestions) == ("sensitive", [])


def test_only_answers_lets_candidates_through():
    assert texts(Suggester.load(only_answers=True).suggest(ROUTER, candidates=[RESTART])) == [RESTART]


@pytest.mark.parametrize("odd", ["\u200b", "?", "> quoted", "\x00", "好的", "x" * MAX_CHARACTERS, ">" * MAX_CHARACTERS])
def test_an_odd_text_is_ranked_too(suggester, odd):
    assert texts(suggester.suggest(ROUTER, candidates=[odd, RESTART])) == [RESTART, odd]


@pytest.mark.parametrize(
    "bad", ["Yes", [], [1], ["Yes", " "], {"a": 1}, ["Yes"] * (MAX_CANDIDATES + 1), ["x" * (MAX_CHARACTERS + 1)]]
)
def test_bad_candidates_are_refused_by_name(suggester, bad):
    with pytest.raises(SmartReplyError, match="candidates"):
        suggester.suggest(ROUTER, candidates=bad)


def test_json_lines_take_candidates(cli):
    lines = [{"body": ROUTER, "candidates": candidates} for candidates in ([REFUND, RESTART, "\ud800"], "Yes", None)]
    done = cli("suggest", "--jsonl", "--force", stdin="\n".join(map(json.dumps, lines)))
    ranked, refused, plain = map(json.loads, done.stdout.splitlines())
    assert ranked["suggestions"][0]["text"] == RESTART
    assert refused["status"] == "error"
    assert plain["suggestions"][0]["origin"] == "bundled"
