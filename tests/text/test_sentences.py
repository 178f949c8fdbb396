"""Sentences and tokens."""

import pytest

from smartreply.text.sentences import sentences
from smartreply.text.tokens import bigrams, normalize, tokenize


@pytest.mark.parametrize(
    "expected",
    [
        [],
        ["Yes.", "Can you come?", "Great!"],
        ["Ask Dr. Roe or J. Brandt, e.g. today."],
        ["Come at 3 p.m. on Monday.", "Leave by 5 p.m.", "Bring clay."],
        ['She said "no."', "So did I.", "Sorry."],
    ],
)
def test_sentences_end_at_their_marks(expected: list[str]) -> None:
    assert sentences(" ".join(expected)) == expected


def test_a_wrapped_line_goes_on_and_a_short_one_ends() -> None:
    text = "Sounds good\nI will bring the clay and the glazes to the studio on\nTuesday\n\n- wire\n- sponge"
    wrapped = "I will bring the clay and the glazes to the studio on Tuesday"
    assert sentences(text) == ["Sounds good", wrapped, "- wire", "- sponge"]


def test_tokens_keep_contractions_placeholders_and_force() -> None:
    assert tokenize("I can’t, <name>! Try {when}?") == ["i", "can't", "<name>", "!", "try", "{when}", "?"]


def test_a_wording_ignores_case_and_punctuation_but_not_a_question() -> None:
    assert normalize("Sounds good!") == normalize("sounds  good.") == "sounds good"
    assert normalize("Sounds good?") == "sounds good ?"


def test_bigrams_mark_both_ends() -> None:
    assert bigrams(["will", "do"]) == ["^ will", "will do", "do $"]
