"""A raw message's headers and bodies. Attachments, attached messages among them, are never decoded."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

from fast_mail_parser import MimeStructureError, ParseError, PyLazyMimePart, parse_email, parse_email_tree

from smartreply.errors import SmartReplyError
from smartreply.mail.limits import MAX_MESSAGE_BYTES, MAX_MIME_DEPTH, MAX_TEXT_CHARACTERS, LimitError, check_limit

_FLOWED = re.compile(r"format=\"?flowed", re.IGNORECASE)
_DELETES_SPACE = re.compile(r"delsp=\"?yes", re.IGNORECASE)


@dataclass(frozen=True)
class Parts:
    headers: dict[str, str]
    """The first value of each, by lower-case name."""
    plain: str
    html: str


def read_parts(raw: bytes) -> Parts:
    check_limit(len(raw), MAX_MESSAGE_BYTES, "bytes")
    if b"\n" not in raw:
        raw = raw.replace(b"\r", b"\n")
    try:
        return _read(raw.removeprefix(BOM_UTF8))
    except MimeStructureError as error:
        raise LimitError(f"the message is past the limit of {MAX_MIME_DEPTH} nested MIME parts") from error
    except ParseError as error:
        raise SmartReplyError(f"not a readable message: {error}") from error


def _read(raw: bytes) -> Parts:
    mail = parse_email(raw, mode="lazy")
    headers = {name.lower(): values[0] for name, values in mail.headers.items()}
    plain, kinds = mail.text_plain, [headers.get("content-type", "")]
    if not kinds[0] and not "".join(plain).isascii():
        # Mail written by hand or by a script declares no charset.
        body = parse_email_tree(raw).content if headers else raw
        plain = [(body or b"").decode(errors="replace")]
    elif kinds[0].lower().startswith("multipart/"):
        root = parse_email_tree(raw, mode="lazy")
        bodies = list(_bodies(root))
        kinds = [_content_type(part) for part in bodies if part.content_type == "text/plain"]
        if root.content_type == "multipart/mixed" and root.children and root.children[0].content_type == "text/html":
            # The plain part after an HTML message is the footer that a list added.
            plain = []
    # Apple Mail splits the text around each picture.
    texts = [unflow(text, kind) for text, kind in zip_longest(plain, kinds[: len(plain)], fillvalue="")]
    return Parts(headers, "\n".join(texts), "\n".join(mail.text_html))


def _bodies(part: PyLazyMimePart) -> Iterator[PyLazyMimePart]:
    if part.content_type.startswith("multipart/"):
        for child in part.children:
            yield from _bodies(child)
    elif part.disposition != "attachment":
        yield part


def _content_type(part: PyLazyMimePart) -> str:
    return next((values[0] for name, values in part.headers.items() if name.lower() == "content-type"), "")


def unflow(text: str, content_type: str) -> str:
    """Join the lines that format=flowed (RFC 3676) wrapped: those that end in a space."""
    if not _FLOWED.search(content_type):
        return text
    check_limit(len(text), MAX_TEXT_CHARACTERS, "characters in body")
    deletes_space = _DELETES_SPACE.search(content_type)
    pieces, open_depth = [], -1
    for line in text.replace("\r\n", "\n").split("\n"):
        content = line.lstrip(">")
        depth = len(line) - len(content)
        content = content.removeprefix(" ")
        if depth != open_depth or content in ("", "-- "):
            pieces.append("\n" + ">" * depth + " " * bool(depth))
        flows = content.endswith(" ") and content != "-- " and not content.isspace()
        pieces.append(content[:-1] if flows and deletes_space else content)
        open_depth = depth if flows else -1
    return "".join(pieces)[1:]
