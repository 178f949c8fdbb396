"""Raw messages: encodings, parts and limits."""

import base64
import email
import email.policy
from pathlib import Path

import pytest
from asn1crypto.cms import ContentInfo

from smartreply.errors import SmartReplyError
from smartreply.mail import limits
from smartreply.mail.email import Email, as_email
from smartreply.mail.mailboxes import read_mail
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
    mail = Email.parse(b"From: =?utf-8?q?Zo=C3=AB?= <z@example.com>\nSubject: =?utf-8?b?Q3LDqG1l?=\n\nHello")
    assert (mail.sender, mail.subject) == ("Zoë <z@example.com>", "Crème")


def test_flowed_lines_join_within_one_quote_depth() -> None:
    flowed = "> a \n> b \nc \nd\n From e\n-- \nf"
    assert unflow(flowed, {"format": "flowed"}) == "> a b \nc d\nFrom e\n-- \nf"
    assert unflow("pot \ntery", {"format": "Flowed", "delsp": "Yes"}) == "pottery"
    assert unflow(flowed, {}) == flowed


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
        (b"Content-Type: multipart/mixed; boundary=b", b"--b\n\nx\n", 10**6, "2,000 MIME parts"),
        (b"Content-Type: application/pkcs7-mime", b"x", 9, "S/MIME signature is damaged"),
        (b"Content-Type: application/pkcs7-mime", b"x", limits.MAX_SIGNED_BYTES + 1, "opaque S/MIME"),
        (b"Content-Type: application/ms-tnef", b"x", 9, "winmail.dat"),
        (b"Content-Transfer-Encoding: base64", b"!", 5, "not a readable message"),
    ],
)
def test_a_refusal_names_its_cause(header: bytes, unit: bytes, count: int, cause: str) -> None:
    with pytest.raises(SmartReplyError, match=cause):
        _ = Email.parse(header + b"\n\n" + unit * count).text


@pytest.mark.parametrize(("unit", "count"), [("> old\n", 50_000), ("-", 2**20), ("-" * 70 + "\n", 10_000)])
def test_huge_mail_below_the_limits_is_read(unit: str, count: int) -> None:
    assert Email("It is booked.\n\n" + unit * count).text == "It is booked."


ASK = "Can’t we meet at the café?"
HTML = b"Content-Type: text/html\n\n<p>Rich.</p>"


@pytest.mark.parametrize("label", ["", "us-ascii", "ISO-8859-1", "utf-8", "unknown-8bit", "hex"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_western_text_is_read_whatever_its_label(label: str, encoding: str) -> None:
    raw = f"Subject: {ASK}\nContent-Type: text/plain; charset={label}\n\n{ASK}".encode(encoding)
    assert (Email.parse(raw).subject, Email.parse(raw).text) == (ASK, ASK)


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("koi8-r", "koi8_r", "Привет"),
        ("windows-874", "cp874", "สวัสดี"),
        ("gb2312", "gbk", "朱镕基"),
        ("ks_c_5601-1987", "cp949", "똠방각하"),
        ("iso-2022-jp", "iso2022_jp", "こんにちは"),
        ("utf-16le", "utf_16_le", ASK),
        ("utf-7", "utf_7", ASK),
    ],
)
def test_a_telling_label_is_believed(label: str, codec: str, text: str) -> None:
    head = f"Content-Type: text/plain; charset={label}\nContent-Transfer-Encoding: base64\n\n"
    assert Email.parse(head.encode() + base64.b64encode(text.encode(codec))).text == text


@pytest.mark.parametrize(
    "body",
    [
        "Can you come at 10:30 on Friday?\n",
        "Question: can you come?\n\nIt starts at ten.",
        "Date: Friday or Monday?\n",
        "When: Friday\nWhere: the mill\n\nCan you come?",
        "https://example.com/kiln\n\nIs this the one?",
        "  Indented.\nTo: whom?",
        "From what I hear it works.\nDate: Friday\n\nAgreed?",
    ],
)
def test_text_without_headers_is_a_body(body: str) -> None:
    assert Email.parse(body.encode()) == Email(body)


MESSAGE = b"Message-ID: <1@example.com>\nSubject: Kiln\n\nIs it free?\n"


@pytest.mark.parametrize(
    "raw",
    [
        b"An export's title\n" + MESSAGE,
        b"From una@example.com Mon Jun  2 08:15:00 2025\n" + MESSAGE,
        b"X-Note: one line,\nand one that lost its indent\n" + MESSAGE,
        b"To: una@example.com\n" + MESSAGE.replace(b"\n\n", b"\nX-Note: the last header\nlost its indent\n\n"),
        b"Microsoft Mail Internet Headers Version 2.0\r\n\r\n" + MESSAGE,
        b"\r\n" + MESSAGE.replace(b"\n", b"\r\n"),
        MESSAGE.replace(b"\n\n", b"\n"),
        MESSAGE.decode().encode("utf-16"),
        b"%d   \n%s<?xml version='1.0'?><plist/>" % (len(MESSAGE), MESSAGE),
    ],
)
def test_a_message_is_read_however_it_was_saved(raw: bytes, tmp_path: Path) -> None:
    (file := tmp_path / "kiln.eml").write_bytes(raw)
    for read in (Email.parse(raw), next(read_mail([file])).email):
        assert (read.subject, read.text) == ("Kiln", "Is it free?")


def signed(content: bytes) -> bytes:
    inner = {"content_type": "data", "content": content}
    data = {"version": "v1", "digest_algorithms": [], "encap_content_info": inner, "signer_infos": []}
    head = b"Content-Type: application/pkcs7-mime; smime-type=signed-data\nContent-Transfer-Encoding: base64\n\n"
    return head + base64.encodebytes(ContentInfo({"content_type": "signed_data", "content": data}).dump())


@pytest.mark.parametrize(
    "raw",
    [
        multipart(multipart(HTML, kind=b"related").replace(b"edge", b"edge2"), b"\nA list's footer."),
        multipart(HTML, b"Content-Type: text/plain; name=server.log\n\nA log."),
        multipart(b"Content-Disposition: inline; filename=server.log\n\nA log.", b"\nRich."),
        multipart(b"Content-Disposition: inline; filename=msg.txt\n\nRich."),
        multipart(b"\nRich.", b"Content-Type: message/rfc822\n\n malformed"),
        multipart(b"\nRich.", b"Content-Type: message/rfc822\n\n" * 1_000),
        multipart(b"\nRich.", b"Content-Type: text/html\nContent-Transfer-Encoding: base64\n\nA", kind=b"alternative"),
        multipart(b"Content-Transfer-Encoding: base64\n\nA", HTML, kind=b"alternative"),
        multipart(HTML).replace(b"boundary=edge", b"boundary=other"),
        multipart(HTML).replace(b" boundary=edge", b'\nboundary*0="ed"; boundary*1="ge"'),
        multipart(HTML).replace(b"edge", b"e(d)ge").replace(b"=e(d)ge", b'="e(d)ge" (why not)'),
        multipart(b"\nRich.").removesuffix(b"--edge--\n"),
        b"Content-Type: multipart/mixed; boundary=never\n\nRich.",
        b"Content-Type: text/plain (Plain text)\n\nRich.",
        b"Content-Type: (a page) TEXT/HTML\n\n<p>Rich.</p>",
        b"Content-Type: text\n\nRich.",
        b"Content-Type: plain/text\n\nRich.",
        b"Content-Transfer-Encoding: base64 (x)\n\nUmljaC4=",
        b"Content-Transfer-Encoding: base64\n\nUmljaC4",
        b"Content-Transfer-Encoding: base64\n\nUmk=\nY2gu",
        b"Content-Transfer-Encoding: base64\n\nUmljaC4=\n-- \nA list's footer.",
        b"Content-Transfer-Encoding: base64\n\nUmljaC4\n-- \nA list's footer.",
        b"Content-Transfer-Encoding: quoted-printable\n\nRi= \nch=2E",
        signed(HTML),
    ],
    ids=lambda raw: raw[-30:],
)
def test_odd_mime_gives_its_text(raw: bytes) -> None:
    assert Email.parse(raw).text == "Rich."


@pytest.mark.parametrize("policy", [email.policy.compat32, email.policy.default])
@pytest.mark.parametrize("kind", ["", "Content-Type: text/plain; charset=iso-8859-15\n"])
def test_the_standard_library_s_messages_keep_their_accents(policy: email.policy.Policy, kind: str) -> None:
    source = f"Subject: {ASK}\nTo: Zoë <z@example.com>, i@example.com\n{kind}\n{ASK}\nFrom ten."
    for message in (
        email.message_from_string(source, policy=policy),
        email.message_from_bytes(source.encode(), policy=policy),
    ):
        mail = as_email(message)
        assert (mail.subject, mail.text) == (ASK, f"{ASK}\nFrom ten.")
        assert mail.to == ("Zoë <z@example.com>", "i@example.com")
