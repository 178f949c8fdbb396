"""Placeholders, and the rule for what may be offered as a reply."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from smartreply.text.anonymize import anonymize
from smartreply.text.privacy import is_shareable

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)
prose = st.lists(st.sampled_from(["please", "send", "it", "to", "today,", "(or", "later)", "ok?"])).map(" ".join)
letters = st.text("bcdxzé", min_size=4, max_size=9)
details = st.one_of(
    st.builds("{}@{}.org".format, letters, letters),
    st.builds("https://example.com/{}?id={}".format, letters, st.integers(0)),
    st.from_regex(r"\+1 \([2-9][0-9]{2}\) [0-9]{3}-[0-9]{4}", fullmatch=True),
    st.integers(100, 10**18).map(str),
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Write to una.roe@example.com.", "Write to <email>."),
        ("See https://example.com/a?b=1, or example.org/docs.", "See <url>, or <url>."),
        ("Call +1 (202) 555-0101 at 10:30.", "Call <phone> at 10:30."),
        ("Order 48213 costs 1,250.00.", "Order <number> costs <number>."),
        ("Ask Una Roe or sarah.", "Ask <name> or <name>."),
        ("It is Una's turn.", "It is <name>'s turn."),
        ("Will do. I will ask Will.", "Will do. I will ask <name>."),
    ],
)
def test_placeholders(text: str, expected: str) -> None:
    assert anonymize(text, {"una", "roe", "will"}) == expected


@seeded
@given(prose, details, prose)
def test_a_planted_detail_becomes_one_placeholder(before: str, detail: str, after: str) -> None:
    text = f"{before} {detail} {after}"
    assert re.sub("<(email|url|phone|number)>", "*", anonymize(text)) == f"{before} * {after}"
    assert not is_shareable(text)


@seeded
@given(prose, letters, st.sampled_from([str.lower, str.title, str.upper]), prose)
def test_a_known_name_goes_in_any_case(before: str, name: str, case: type[str], after: str) -> None:
    assert anonymize(f"{before} {case(name)} {after}", {name}) == f"{before} <name> {after}"


@seeded
@given(st.lists(prose | details | st.just("Sarah\n")).map(" ".join))
def test_anonymizing_again_changes_nothing(text: str) -> None:
    once = anonymize(text)
    assert anonymize(once) == once


@seeded
@given(st.text())
def test_lines_stay_and_no_long_number_does(text: str) -> None:
    assert anonymize(text).count("\n") == text.count("\n")
    assert not re.search(r"\d{3}", anonymize(text))


@pytest.mark.parametrize("sentence", ["Works for me!", "I’ll be there on Monday.", "OK. Will do.", "No, thanks."])
def test_plain_replies_are_shareable(sentence: str) -> None:
    assert is_shareable(sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        *("", "Thanks, Quill.", "thanks una", "Thanks, <name>!", "See you at 3.", "The password is tulip."),
        *("The door code is tulip.", "It is five five one two.", "Try example dot com.", "Come to mill street."),
        *("Damn, that is late.", "Fine\x1b[2J"),
    ],
)
def test_private_or_rude_replies_are_not(sentence: str) -> None:
    assert not is_shareable(sentence, {"una"})
