"""The parts of a MIME message, one by one.

General parsers build the whole tree first, attached messages included, and give up on all of it for one bad part.
Here limits are met before their cost, and a part is decoded only when it is asked for.
"""

import binascii
import re
from collections.abc import Iterator
from dataclasses import dataclass

from smartreply.errors import SmartReplyError
from smartreply.mail.headers import split_part
from smartreply.mail.limits import MAX_MIME_DEPTH, MAX_MIME_PARTS, MAX_SIGNED_BYTES, check_limit

_CONTENT_FIELD = re.compile(
    rb"\ncontent-(type|disposition|transfer-encoding)[ \t]*:(.*(?:\n(?![\w-]+:).*){0,50})", re.IGNORECASE
)
_COMMENT = re.compile(r'("[^"]*")|\([^()]*\)')
_TYPE = re.compile(r"\s*(text|multipart|message|application|image|audio|video|font|model)\s*/\s*([\w.+-]+)")
_PARAMETER = re.compile(r'[;\s]([a-z-]+)[*\d]*\s*=\s*(?:"([^"]*)"|([^\s;]*))', re.IGNORECASE)
_LONGEST_FIELD = 2_000
_ANY_DELIMITER = re.compile(rb"^--(\S{1,200})\r?\ncontent-", re.IGNORECASE | re.MULTILINE)
# A list adds its footer without encoding it.
_AFTER_BASE64 = re.compile(rb"\n(?:--|__|\S+ \S)")


@dataclass(frozen=True)
class Part:
    type: str
    """Such as text/plain, which also stands in for a missing or invalid type."""
    parameters: dict[str, str]
    is_attached: bool
    encoding: str
    body: bytes

    @property
    def name(self) -> str:
        return self.parameters.get("filename") or self.parameters.get("name", "")

    def content(self) -> bytes:
        """The body without its transfer encoding."""
        if "quoted-printable" in self.encoding:
            # The library would halve a rule of "=" that was left unencoded, and miss a break that has spaces after it.
            body = self.body.replace(b"==", b"=3D=").replace(b"==", b"=3D=")
            return binascii.a2b_qp(re.sub(rb"=[ \t]+(?=\r?\n)", b"=", body))
        return _from_base64(self.body) if "base64" in self.encoding else self.body


def leaves(head: bytes, body: bytes) -> Iterator[Part]:
    """The parts that hold content, in order. An attached message is one of them, and is not entered."""
    pending, count, may_unpack = [(_part(head, body), 0)], 1, True
    while pending:
        part, depth = pending.pop()
        check_limit(depth, MAX_MIME_DEPTH, "nested MIME parts")
        if part.type.startswith("multipart/"):
            children = _children(part)
        elif may_unpack and _is_signed(part):
            children, may_unpack = [_part(*split_part(_signed_content(part)))], False
        else:
            yield part
            continue
        count += len(children)
        check_limit(count, MAX_MIME_PARTS, "MIME parts")
        pending += [(child, depth + 1) for child in reversed(children)]


def _part(head: bytes, body: bytes, default: str = "text/plain") -> Part:
    fields = {
        name.lower(): _COMMENT.sub(r"\1", value[:_LONGEST_FIELD].decode("latin-1"))
        for name, value in reversed(_CONTENT_FIELD.findall(b"\n" + head))
    }
    kind, disposition = fields.get(b"type", ""), fields.get(b"disposition", "")
    parameters: dict[str, str] = {}
    for name, quoted, bare in _PARAMETER.findall(f"{kind};{disposition}"):
        # A long value comes in numbered pieces (RFC 2231).
        value, earlier = quoted or bare.strip('"'), parameters.get(name.lower(), "")
        parameters[name.lower()] = value if value == earlier else earlier + value
    valid = _TYPE.match(kind.lower().replace('"', ""))
    is_attached = disposition.lower().lstrip().startswith("attachment")
    encoding = fields.get(b"transfer-encoding", "").lower()
    return Part("/".join(valid.groups()) if valid else default, parameters, is_attached, encoding, body)


def _children(part: Part) -> list[Part]:
    """A multipart whose boundary never appears is parted where its parts visibly start, or else is plain text."""
    boundary = part.parameters.get("boundary", "").encode("latin-1").rstrip()
    pieces = _split(part.body, boundary) if boundary else []
    if not pieces and (delimiter := _ANY_DELIMITER.search(part.body)):
        pieces = _split(part.body, delimiter[1])
    default = "message/rfc822" if part.type == "multipart/digest" else "text/plain"
    children = [_part(*_split_child(piece), default) for piece in pieces]
    return children or [Part("text/plain", part.parameters, part.is_attached, part.encoding, part.body)]


def _split(body: bytes, boundary: bytes) -> list[bytes]:
    delimiter = rb"\n--%s(--)?[ \t\r]*(?=\n|\Z)" % re.escape(boundary)
    found = re.split(delimiter, b"\n" + body, maxsplit=MAX_MIME_PARTS)
    pieces = []
    for closes, piece in zip(found[1::2], found[2::2], strict=True):
        if closes:
            break
        pieces.append(piece[1:].removesuffix(b"\r"))
    return pieces


def _split_child(piece: bytes) -> tuple[bytes, bytes]:
    head, body = split_part(piece)
    return (b"", piece) if head and b"content-" not in head.lower() and not body else (head, body)


def _from_base64(body: bytes) -> bytes:
    """Padding may be missing, or stand in the middle where encoded pieces were joined."""
    footer = _AFTER_BASE64.search(b"\n" + body)
    end = footer.start() if footer else len(body)
    content = bytearray()
    try:
        for piece in re.finditer(rb"[^=]+", body[:end]):
            content += binascii.a2b_base64(piece[0] + b"==")
    except binascii.Error:
        content.clear()
    if not content and body[:end].strip():
        raise SmartReplyError("not a readable message: its base64 is damaged")
    return bytes(content + b"\n" + body[end:] if footer else content)


def _is_signed(part: Part) -> bool:
    """Opaque S/MIME holds the message inside its signature. Not every program says which kind it sends."""
    return part.type.endswith("pkcs7-mime") and part.parameters.get("smime-type", "signed").lower().startswith("signed")


def _signed_content(part: Part) -> bytes:
    from asn1crypto.cms import ContentInfo  # Rarely needed, and slow to import.

    check_limit(len(part.body), MAX_SIGNED_BYTES, "bytes in an opaque S/MIME signature")
    content = part.content()
    try:
        info = ContentInfo.load(content)
        if info["content_type"].native != "signed_data":
            return b""
        return bytes(info["content"]["encap_content_info"]["content"].native or b"")
    except Exception as error:  # The library raises errors of many kinds on damaged input.
        raise SmartReplyError("not a readable message: its S/MIME signature is damaged") from error
