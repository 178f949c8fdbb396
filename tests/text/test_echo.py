import pytest

from smartreply.text.echo import echo
from smartreply.text.negation import is_negated


@pytest.mark.parametrize(
    ("ask", "yes", "no"),
    [
        ("Does the room have a projector?", "it does", "it doesn't"),
        ("Have the auditors signed?", "they have", "they haven't"),
        ("Quick one: did she get the keys?", "she did", "she didn't"),
        ("Is there a lift?", "there is", "there isn't"),
        ("Will the boxes fit?", "they will", "they won't"),
        ("Can the van take it?", "it can", "it can't"),
        ("Should we wait?", "we should", "we shouldn't"),
        ("Were you there?", "I was", "I wasn't"),
        ("Has Sam's parcel come?", "it has", "it hasn't"),
        ("Has your sister moved?", "she has", "she hasn't"),
        ("Is Grandpa awake?", "he is", "he isn't"),
        ("Is your brother's car red?", "it is", "it isn't"),
    ],
)
def test_pronoun_and_verb_echo_the_question(ask, yes, no):
    assert (echo(ask, False), echo(ask, True)) == (yes, no)


@pytest.mark.parametrize(
    "ask",
    [
        "Has Sam signed?",
        "Did the new plumber call?",
        "has priya left?",
        "Did your son and Al eat?",
        "Is the man page right?",
        "Where is it?",
        "",
    ],
)
def test_no_gender_is_guessed_and_no_open_question_echoed(ask):
    assert echo(ask, False) == ""


def test_idioms_are_no_negations():
    replies = ["I can't.", "Nope", "Not yet.", "No problem!", "Don't worry about it.", "Can't wait!", "Noted."]
    assert [*map(is_negated, replies)] == [True] * 3 + [False] * 4
