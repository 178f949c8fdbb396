"""The earlier turns of a thread, given or quoted."""

import pickle

import pytest

from smartreply.mail.email import Email, FieldError, Turn, email_from_json
from smartreply.mail.limits import MAX_LINES, MAX_TEXT_CHARACTERS, MAX_TURNS, LimitError
from smartreply.mail.turns import READ_TURNS, turns_before

ANN, ME = "Ann Lee <ann@example.com>", {"robin@example.com"}


def quoting(sender: str, text: str = "Shall I call?") -> str:
    return f"Yes please.\n\n-----Original Message-----\nFrom: {sender}\nTo: x@example.com\nSubject: Plan\n\n{text}"


def test_a_thread_is_kept_as_turns_however_it_is_given() -> None:
    thread = [{"body": "Lunch?"}, {"body": "When?", "mine": True, "id": 7}, ("Noon \ud800", False)]
    email = email_from_json({"body": "Well?", "thread": thread})
    assert email.thread == (Turn("Lunch?", False), Turn("When?", True), Turn("Noon ?", False))
    assert {pickle.loads(pickle.dumps(email))} == {Email("Well?", thread=email.thread)} != {Email("Well?")}


@pytest.mark.parametrize(
    "thread",
    [
        "abc",
        7,
        {"body": "a"},
        ["ab"],
        [None],
        [{"text": "a"}],
        [{"body": "a", "mine": 1}],
        [{"body": "a", "Mine": True}],
    ],
    ids=str,
)
def test_a_malformed_thread_is_refused_by_name(thread: object) -> None:
    with pytest.raises(FieldError, match='"thread" must'):
        email_from_json({"body": "Hi", "thread": thread})


def test_a_thread_past_a_limit_is_refused() -> None:
    with pytest.raises(LimitError, match="200 turns"):
        Email("Hi", thread=[Turn("Hi")] * (MAX_TURNS + 1))
    with pytest.raises(LimitError, match="characters in thread"):
        Email("Hi", thread=[Turn("a" * (MAX_TEXT_CHARACTERS // 2))] * 3)


def test_a_given_thread_replaces_the_quotes_and_gives_the_new_text_of_its_newest_turns() -> None:
    older = [Turn(f"Point {number} stands.") for number in range(READ_TURNS)]
    thread = [*older, Turn(quoting("Bo"), True), Turn(" "), Turn("a\n" * (MAX_LINES + 1))]
    assert turns_before(Email(quoting("Cy"), thread=thread)) == (*older[1:], Turn("Yes please.", True))


@pytest.mark.parametrize(
    ("sender", "me", "mine"),
    [
        ("Robin <Robin@example.com>", ME, True),
        ("Robin Ashby/HQ@Acme", ME, True),
        ("Ashby, Robin", ME, True),
        ("bo@example.com", ME, False),
        ("Lee, Ann", ME, False),
        ("bo@example.com", (), True),
        (ANN, (), False),
        ("Ann Lee/HQ@Acme", (), False),
    ],
)
def test_whose_a_quoted_turn_is(sender: str, me: set[str], mine: bool) -> None:
    assert turns_before(Email(quoting(sender), sender=ANN), me) == (Turn("Shall I call?", mine),)
