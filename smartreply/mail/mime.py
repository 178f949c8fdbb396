"""A raw message's headers and bodies. Attachments, attached messages among them, are never decoded."""

import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from dataclasses import dataclass
from email.errors import MessageError
from email.generator import BytesGenerator
from email.message import Message
from email.policy import compat32
from io import BytesIO

from smartreply.errors import SmartReplyError
from smartreply.mail.charsets import to_text
from smartreply.mail.headers import read_headers, split_message
from smartreply.mail.limits import MAX_LINES, MAX_MESSAGE_BYTES, MAX_TEXT_BYTES, MAX_TEXT_CHARACTERS, check_limit
from smartreply.mail.parts import Part, leaves

# Apple Mail's .emlx: the length of the message, the message, and a property list.
_EMLX = re.compile(rb"(\d{1,9}) *\n")
_EXCHANGE_TITLE = b"Microsoft Mail Internet Headers Version 2.0"


@dataclass(frozen=True)
class Parts:
    headers: dict[str, str]
    """The first value of each, by lower-case name."""
    plain: str
    html: str
    types: tuple[str, ...]
    """Of the parts that are not attached, a calendar's with its method: "text/calendar; method=reply"."""


def read_parts(raw: bytes) -> Parts:
    check_limit(len(raw), MAX_MESSAGE_BYTES, "bytes")
    head, body = split_message(_as_sent(raw))
    parts = list(leaves(head, body))
    inline = [part for part in parts if not part.is_attached]
    texts = [part for part in inline if part.type in ("text/plain", "text/html", "text/enriched")]
    # A part with a file name is the message only where there is no other.
    plain, html = _bodies([part for part in texts if not part.name] or texts)
    if not (plain + html).strip() and any("tnef" in part.type or part.name.lower() == "winmail.dat" for part in parts):
        raise SmartReplyError("the text is inside winmail.dat, Outlook's own format; unpack it with `tnef --save-body`")
    return Parts(read_headers(head), plain, html, tuple(dict.fromkeys(map(_type, inline))))


def has_headers(start: bytes) -> bool:
    """Whether a file that starts so is a message, however it was saved."""
    return bool(split_message(_as_sent(start))[0])


def as_raw(message: Message) -> bytes:
    """Unlike `as_bytes`, this also writes a message that was parsed from a string."""
    raw = BytesIO()

    class Utf8Generator(BytesGenerator):
        def write(self, s: str) -> None:
            self._fp.write(s.encode(errors="surrogateescape"))  # type: ignore[attr-defined]

    try:
        Utf8Generator(raw, mangle_from_=False, policy=compat32.clone(max_line_length=0)).flatten(message)
    except (MessageError, UnicodeError, RecursionError) as error:
        raise SmartReplyError(f"not a readable message: {error}") from error
    return raw.getvalue()


def _as_sent(raw: bytes) -> bytes:
    """Without what editors and mail programs do to a message that they save."""
    if raw.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        raw = raw.decode("utf-16", errors="replace").encode()
    if (length := _EMLX.match(raw)) and raw.startswith(b"<?xml", end := length.end() + int(length[1])):
        raw = raw[length.end() : end]
    raw = (raw if b"\n" in raw else raw.replace(b"\r", b"\n")).removeprefix(BOM_UTF8)
    return raw.removeprefix(_EXCHANGE_TITLE).lstrip(b"\r\n")


def _bodies(parts: list[Part]) -> tuple[str, str]:
    """The plain text and the HTML. Each is the other's alternative, so it is enough that one can be read."""
    plain, html = ([part for part in parts if (part.type == "text/html") == is_html] for is_html in (False, True))
    # The plain part after an HTML message is the footer that a list added.
    if html and not any(part.body.strip() for part in parts[: parts.index(html[0])]):
        return ("", _joined(html)) if any(part.body.strip() for part in html) else (_joined(plain), "")
    bodies, failure = [], None
    for alternative in (plain, html):
        try:
            bodies.append(_joined(alternative))
        except SmartReplyError as error:
            bodies.append("")
            failure = error
    if failure and not any(map(str.strip, bodies)):
        raise failure
    return bodies[0], bodies[1]


def _joined(parts: list[Part]) -> str:
    """Apple Mail splits the text around each picture."""
    check_limit(sum(len(part.body) for part in parts), MAX_TEXT_BYTES, "bytes of encoded text")
    texts = [to_text(part.content(), part.parameters.get("charset", "")) for part in parts]
    check_limit(sum(map(len, texts)), MAX_TEXT_CHARACTERS, "characters in body")
    return "\n".join(unflow(text, part.parameters) for part, text in zip(parts, texts, strict=True))


def _type(part: Part) -> str:
    if part.type != "text/calendar":
        return part.type
    # The parameter is optional; the calendar's own line is not.
    line = re.search(rb"\nMETHOD:(\w{1,20})", part.body)
    method = part.parameters.get("method") or (line[1].decode() if line else "")
    return f"{part.type}; method={method.lower()}"


def unflow(text: str, parameters: dict[str, str]) -> str:
    """Join the lines that format=flowed (RFC 3676) wrapped: those that end in a space."""
    if parameters.get("format", "").lower() != "flowed":
        return text
    check_limit(text.count("\n"), MAX_LINES, "lines")
    deletes_space = parameters.get("delsp", "").lower() == "yes"
    pieces, open_depth = [], -1
    for line in text.replace("\r\n", "\n").split("\n"):
        content = line.lstrip(">")
        depth = len(line) - len(content)
        # The space that keeps a sender's own ">" from marking a quote has to stay.
        if depth or open_depth == 0 or not content.startswith(" >"):
            content = content.removeprefix(" ")
        if depth != open_depth or content in ("", "-- "):
            pieces.append("\n" + ">" * depth + " " * bool(depth))
        flows = content.endswith(" ") and content != "-- " and not content.isspace()
        pieces.append(content[:-1] if flows and deletes_space else content)
        open_depth = depth if flows else -1
    return "".join(pieces)[1:]
