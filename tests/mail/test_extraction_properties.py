"""What holds for any message."""

import textwrap
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from smartreply.errors import SmartReplyError
from smartreply.mail.email import Email
from smartreply.mail.names import known_names
from smartreply.mail.quotes import quoted_original

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)

WORDS = "the kiln on from to wrote thanks best sent message original subject is hot we can Tuesday 10:30"
PIECES = [
    *("", " ", "--", "-- ", "-" * 50, ">", "> old", "|", "Una", "Hi", "Hi Una,", ",", "Thanks,", "PS", "wrote:", ":"),
    *("From: una@example.com", "To:", "cc:", "Subject: x", "06/02/2001 08:15 AM", "-----Original Message-----"),
    *("On 2 June 2025 at 08:15", "Sent from my iPhone", "Sent by: x", "www.example.com", "It is hot.", "\t", "\x1c"),
]
prose = st.lists(st.sampled_from(WORDS.split()), min_size=3, max_size=12).map(" ".join).map("So it {}.".format)
messages = st.lists(prose, min_size=1, max_size=4).map("\n\n".join)
mail_like = st.lists(st.sampled_from(PIECES) | st.text(max_size=6), max_size=14).map("\n".join)
HEADINGS = [
    "On 2 Jun 2025, at 08:15, Ivo <ivo@example.com> wrote:",
    "-----Original Message-----\nFrom: Ivo",
    "Ivo@ACME\n06/02/2001 08:15 AM\nTo: Una\ncc:\nSubject: Kiln",
]


@seeded
@given(
    messages,
    st.sampled_from(["", "Hi Ivo,\n\n"]),
    st.sampled_from(["", "\n\nBest,\nUna", "\n\n-- \nPottery", "\n\nSent from my iPhone"]),
    st.sampled_from(HEADINGS),
    messages,
    st.sampled_from(["", "> "]),
    st.sampled_from(["\n", "\r\n"]),
)
def test_a_composed_reply_comes_apart(
    own: str, greeting: str, signature: str, heading: str, old: str, prefix: str, newline: str
) -> None:
    body = f"{greeting}{own}{signature}\n\n{heading}\n\n{textwrap.indent(old, prefix, lambda _: True)}"
    email = Email(body.replace("\n", newline))
    original = quoted_original(email)
    assert email.text == own
    assert original is not None and original.text == old


@seeded
@given(messages)
def test_html_and_plain_agree(own: str) -> None:
    assert Email(html="".join(f"<p>{paragraph}</p>" for paragraph in own.split("\n\n"))).text == own


@seeded
@given(mail_like)
def test_text_is_only_ever_taken_away(body: str) -> None:
    email = Email(body, "Re: x", "Una <una@example.com>")
    for part in (email, quoted_original(email) or email):
        remaining = iter(body)
        assert all(character in remaining for character in "".join(part.text.split()))
        assert all(name == name.lower() for name in known_names(part))


@seeded
@given(st.sampled_from([b"text/plain; format=flowed", b"text/html", b"multipart/mixed; boundary=b"]), st.binary())
def test_any_bytes_give_text_or_a_refusal(kind: bytes, rest: bytes) -> None:
    with suppress(SmartReplyError):
        text = Email.parse(b"Content-Type: " + kind + b"\n\n" + rest).text
        assert text == text.strip()
