"""Raw messages: encodings, parts and limits."""

import pytest

from smartreply.errors import SmartReplyError
from smartreply.mail import limits
from smartreply.mail.email import Email
from smartreply.mail.mime import unflow


def multipart(*parts: bytes, kind: bytes = b"mixed") -> bytes:
    body = b"".join(b"--edge\n" + part + b"\n" for part in parts)
    return b"Content-Type: multipart/" + kind + b"; boundary=edge\n\n" + body + b"--edge--\n"


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        (b"Content-Type: text/plain; charset=utf-8\nContent-Transfer-Encoding: base64\n\nQ3LDqG1lPw==", "Crème?"),
        (b"Content-Type: text/plain; charset=latin1\nContent-Transfer-Encoding: quoted-printable\n\n=80 5", "€ 5"),
        (b"Content-Type: text/plain; charset=no-such-charset\n\nPlain enough.", "Plain enough."),
        ("\ufeffSubject: Pudding\n\nCrème?".encode(), "Crème?"),
        ("No headers.\nCrème?".encode(), "No headers.\nCrème?"),
        (b"Subject: x\nContent-Transfer-Encoding: base64\n\nQ3LDqG1lPw==", "Crème?"),
        (b"Message-ID: <[odd>\nDate: some day\n\nStill read.", "Still read."),
        (b"Subject: x\r\rOld Mac line ends.", "Old Mac line ends."),
        (b"", ""),
        (multipart(b"\nBefore.", b"Content-Type: image/png\n\n", b"\nAfter."), "Before.\nAfter."),
        (multipart(b"\nSee this.", b"Content-Type: message/rfc822\n\nSubject: Old\n\nOld text."), "See this."),
        (multipart(b"\nSee this.", b"Content-Disposition: attachment; filename=a.txt\n\nA log."), "See this."),
        (multipart(b"\nPlain.", b"Content-Type: text/html\n\n<p>Rich.</p>", kind=b"alternative"), "Plain."),
        (multipart(b"Content-Type: text/html\n\n<p>Rich.</p>", b"\nA list's footer."), "Rich."),
        (multipart(b"Content-Type: text/plain; format=flowed\n\nOne \nline."), "One line."),
    ],
)
def test_the_text_of_a_raw_message(raw: bytes, expected: str) -> None:
    assert Email.parse(raw).text == expected


def test_encoded_headers_are_decoded() -> None:
    email = Email.parse(b"From: =?utf-8?q?Zo=C3=AB?= <z@example.com>\nSubject: =?utf-8?b?Q3LDqG1l?=\n\nHello")
    assert (email.sender, email.subject) == ("Zoë <z@example.com>", "Crème")


def test_flowed_lines_join_within_one_quote_depth() -> None:
    flowed = "> a \n> b \nc \nd\n From e\n-- \nf"
    assert unflow(flowed, "text/plain; format=flowed") == "> a b \nc d\nFrom e\n-- \nf"
    assert unflow("pot \ntery", 'text/plain; Format="Flowed"; DelSp=Yes') == "pottery"
    assert unflow(flowed, "text/plain") == flowed


def nested(depth: int) -> bytes:
    opening = (b"Content-Type: multipart/mixed; boundary=%dx\n\n--%dx\n" % (n, n) for n in range(depth))
    return b"".join(opening) + b"\nDeep." + b"".join(b"\n--%dx--" % n for n in reversed(range(depth)))


def test_mime_is_read_up_to_its_limit() -> None:
    assert Email.parse(nested(limits.MAX_MIME_DEPTH - 1)).text == "Deep."
    with pytest.raises(limits.LimitError, match="nested MIME parts"):
        Email.parse(nested(limits.MAX_MIME_DEPTH + 1))


@pytest.mark.parametrize(
    ("header", "unit", "count", "cause"),
    [
        (b"Subject: x", b"x", limits.MAX_MESSAGE_BYTES, "bytes"),
        (b"Subject: x", b"x", limits.MAX_TEXT_CHARACTERS + 1, "characters in body"),
        (b"Subject: x", b"x\n", limits.MAX_LINES + 1, "lines"),
        (b"Content-Type: text/html", b"<div>", limits.MAX_HTML_DEPTH + 1, "nested HTML elements"),
        (b"Content-Type: text/html", b"<li><dd>", limits.MAX_HTML_DEPTH, "nested HTML elements"),
        (b"Content-Type: text/html", b"<div><!--</div>-->", limits.MAX_HTML_DEPTH + 1, "nested HTML elements"),
        (b"Content-Type: text/html", b"<p x=1 ", 10 * limits.MAX_HTML_ATTRIBUTES, "attributes"),
        (b"Content-Transfer-Encoding: base64", b"!", 5, "not a readable message"),
    ],
)
def test_a_refusal_names_its_cause(header: bytes, unit: bytes, count: int, cause: str) -> None:
    with pytest.raises(SmartReplyError, match=cause):
        _ = Email.parse(header + b"\n\n" + unit * count).text


@pytest.mark.parametrize(("unit", "count"), [("> old\n", 50_000), ("-", 2**20), ("-" * 70 + "\n", 10_000)])
def test_huge_mail_below_the_limits_is_read(unit: str, count: int) -> None:
    assert Email("It is booked.\n\n" + unit * count).text == "It is booked."
