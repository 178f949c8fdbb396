"""A body as clean lines."""

import re
from contextlib import suppress

from smartreply.mail.charsets import to_text
from smartreply.mail.extraction.attributions import on_their_own_lines
from smartreply.mail.extraction.html import html_to_text
from smartreply.mail.limits import MAX_LINES, LimitError, check_limit

SIGNATURE_DELIMITER = "-- "

# The last is a tracker's dot.
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff\ufffc\xad\u034f\u1427]")
_ODD_SPACE = re.compile("[\xa0\u2000-\u200a\u202f\u3000]")
# Archives that lost their Content-Transfer-Encoding header: "thanks=20", "appre=\nciate"
_ENCODED_LINE_END = re.compile(r"=(?:(?:20|09)\n|\n(?<=[^\n]{72}\n)(?<!==\n))")
_ENCODED_BYTE = re.compile(rb"=([0-9A-F]{2})")
# Samsung's app joins its lines: "Yes.Sent from my Galaxy-------- Original message --------From: Ann"
_JOINED = re.compile(r"-----(?<!------)-*+ ?(?:Original [Mm]essage|Forwarded (?:[Mm]essage|by [^\n]{1,150}?)) ?-{5,}+")
_JOINED_DEVICE = re.compile(r"Sent from (?:(?<=[^\s>\"'(]Sent from )|(?<=[.!?] Sent from ))(?=my (?!Sprint)|Samsung)")
_JOINED_WRAPPED = re.compile(r"On (?:(?<=[.!?]On )|(?<=[\w.!?] On ))(?=.{6,40}\d:\d\d.{0,120}\n(?!On |>).{0,80}wrote:)")
_PICTURE = re.compile(r"\[(?:cid:|image: )[^\]\n]{1,200}\]|\[IMAGE\]|<< ?(?:File|OLE Object): [^<>\n]{1,200}>>")
_CIPHERTEXT = re.compile(r"^-----BEGIN PGP (?:MESSAGE|PUBLIC KEY).*?(?:^-----END PGP [A-Z ]*+-*|\Z)", re.M | re.DOTALL)
_SOURCE = re.compile(r"\s*+<(?:!doctype|html|head|meta|body|div|p|span|font|table)[\s>].*(?:</|<br)", re.I | re.DOTALL)
_ABOUT_FORMAT = re.compile(r"html|browser|\btext\b|client|view|display|mime", re.IGNORECASE)
_TAG = re.compile(r"<(?:br\b|/[a-z]+>)")
_STRUCK = re.compile(r"<(?:s|strike|del)[\s>]", re.IGNORECASE)


def read_lines(body: str, html: str) -> list[str]:
    """The lines of the plain body, or else of the HTML, where `>` then marks what is quoted."""
    text = _visible(body)
    if (html and not text.strip()) or _SOURCE.match(text):
        text = _visible(html_to_text(html or text))
    elif html and _tells_more(html, text):
        with suppress(LimitError):
            text = _visible(html_to_text(html)) or text
    if "-----BEGIN PGP " in text:
        text = _CIPHERTEXT.sub("", text)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "=" in text and len(_ENCODED_LINE_END.findall(text)) > 1:
        encoded = text.replace("=\n", "").encode()
        text = _visible(to_text(_ENCODED_BYTE.sub(lambda byte: bytes([int(byte[1], 16)]), encoded)))
    if "[" in text or "<<" in text:
        text = _PICTURE.sub("", text)
    text = _JOINED.sub(_on_its_own_line, _JOINED_DEVICE.sub("\nSent from ", _JOINED_WRAPPED.sub("\nOn ", text)))
    check_limit(text.count("\n"), MAX_LINES, "lines")
    return on_their_own_lines([line if line == SIGNATURE_DELIMITER else line.rstrip() for line in text.split("\n")])


def _tells_more(html: str, plain: str) -> bool:
    """Whether the plain part has lost what is struck out, shows tags, or only points to the HTML."""
    if (_TAG.search(plain) and not re.search("&lt;(?:br|/)", html)) or _STRUCK.search(html) or "line-through" in html:
        return True
    words = re.findall(r"[A-Za-z]{3,}", plain) if len(plain) < 400 and _ABOUT_FORMAT.search(plain) else []
    return sum(word in html for word in words) < 0.75 * len(words)


def _visible(text: str) -> str:
    return text if text.isascii() else _ODD_SPACE.sub(" ", _INVISIBLE.sub("", text))


def _on_its_own_line(divider: re.Match[str]) -> str:
    before = divider.string[max(0, divider.start() - 40) : divider.start()].rpartition("\n")[2]
    if before.lstrip().startswith(">"):
        return divider[0]
    return f"\n{divider[0]}" if divider.string.startswith("\n", divider.end()) else f"\n{divider[0]}\n"
