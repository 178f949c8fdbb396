"""Answers typed into the quoted message are the sender's new text."""

import textwrap

import pytest

from smartreply.mail.email import Email

UNA = "Una Roe <una@example.com>"
NOTE = "Thanks, see my answers below."
BLOCK = "From: Ivo Brandt <ivo@example.com>\nSent: 2 June 2025 08:15\nTo: Una\nSubject: Kiln"
QUOTE = "Hi Una,\n\nTwo things.\n\nIs Friday still on?{}\nHow is the kiln?{}\n\nBest,\nIvo"
ANSWERS = ("No, it is cancelled.", "It has cracked.")
OLDER = f"\n\n{BLOCK}\n\nAny news?\n[UR] None so far."


@pytest.mark.parametrize("form", ["\n[UR] {}", " (Una) {}", "\nUR: {}", " --> {}", "\n{}", " {}", "\n\n{}\n"])
@pytest.mark.parametrize("prefix", ["", "> "])
def test_answers_are_taken_from_the_quote(form: str, prefix: str) -> None:
    quote = textwrap.indent(QUOTE.format(*map(form.format, ANSWERS)) + OLDER, prefix, lambda _: True)
    assert Email(f"{NOTE}\n\nUna\n\n{BLOCK}\n\n{quote}", sender=UNA).text.split("\n\n") == [NOTE, *ANSWERS]


@pytest.mark.parametrize("form", ['<span style="color:red">{}</span>', '<font color="#f00">{}</font>', "<b>{}</b>"])
def test_a_style_tells_answers_from_statements(form: str) -> None:
    lines = f"Confirm Friday. {form.format(ANSWERS[0])}<br>Check the kiln.<br>{form.format(ANSWERS[1])}<br>That is all."
    html = f'{NOTE}<div>Ivo wrote:</div><blockquote type="cite"><div style="color:navy">{lines}</div></blockquote>'
    assert Email(html=html).text.split("\n\n") == [NOTE, *ANSWERS]


def test_capitals_tell_answers_where_the_note_says_so() -> None:
    body = f"My answers are in caps.\n\n{BLOCK}\n\nConfirm Friday. IT IS CANCELLED.\nBring clay.\nIs it dry? NO"
    assert Email(body).text == "My answers are in caps.\n\nIT IS CANCELLED.\n\nNO"


@pytest.mark.parametrize(
    "note",
    ["See below.", "See Pia's comments below.", "Thanks for your answers below.", "My notes are below:\nAll is well."],
)
def test_other_people_s_words_stay_in_the_quote(note: str) -> None:
    assert Email(f"{note}\n\n{BLOCK}\n\nIs Friday on? I hope so.\nPia: it is.", sender=UNA).text == note


def test_the_sender_s_own_earlier_mail_is_not_new() -> None:
    assert Email(f"{NOTE}\n\n{BLOCK}\n\nIs it on? I hope so.", sender="ivo.brandt@example.com").text == NOTE


def test_answers_between_quoted_lines_are_read_once() -> None:
    assert Email(f"{NOTE}\n\nIvo wrote:\n> Is it on? I hope so.\n\nNo.\n\n> Fine.").text == f"{NOTE}\n\nNo."
