"""Splitting an mbox as a stream, from any byte on."""

import re
import sys
from collections.abc import Iterator
from typing import IO

from smartreply.mail.limits import MAX_MESSAGE_BYTES

MAIL_HEADER = (
    rb"(?i:from|to|subject|date|received|return-path|delivered-to|message-id|mime-version|content-type|x-[\w-]{1,80}):"
)

# Many programs leave "From " in a body unescaped, so a postmark must look like one and have a header below it.
_USUAL = (
    # "From ann@example.com Mon Jan  5 10:00:00 2026", "From 17@xxx Mon Jan 05 10:00:00 +0000 2026", "From - ", "From "
    rb"(?:[^\n]{0,200}?(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? {1,2}(?:\w{3} {1,2}\d\d?|\d\d? \w{3} \d{4}) {1,2}\d\d?:\d\d"
    rb"[^\n]{0,60}|(?:-|MAILER-DAEMON|[^\s@]{1,100}@\S{1,100})? {0,2}\r?)(?=\n>?[\w-]{1,80}(?::|(?<=From) ))"
)
_HOME_MADE = (
    # "From nobody", "From ann 2026-01-05 10:00": a login or address, and any date. Only a mail header may follow.
    rb"(?:[a-z<\"-]\S{0,100}|[^\s@]{1,100}@\S{1,100}|MAILER-DAEMON)"
    rb"(?:(?: {1,2}\S{3,9}){0,2} {1,2}\d[\w:./+-]{0,34}(?: {1,2}(?:[\d+-][\d:]{0,8}|[A-Z]\w{1,3})){0,5})? {0,2}\r?"
    rb"(?=\n(?:" + MAIL_HEADER + rb"|[A-Z]\w{0,20}-[A-Z][\w-]{0,40}:))"
)
_POSTMARK = re.compile(rb"\nFrom (?:" + _USUAL + rb"|" + _HOME_MADE + rb")")
_LONGEST_POSTMARK = 512
_ESCAPED = re.compile(rb"\n>(>*From )")


def split_mbox(
    stream: IO[bytes], start: int = 0, end: int = sys.maxsize, block_bytes: int = 2**20
) -> Iterator[tuple[int, bytes]]:
    """The offset and content of each message that starts in [start, end), so that ranges tile the file.

    A message past the size limit is cut a little beyond it, which bounds memory and still gets it refused.
    """
    base = max(start - 1, 0)  # Where the window lies in the file. A postmark is known by the line feed before it.
    if start:
        stream.seek(base)
    offset = None if start else 0
    window, message = b"", bytearray()
    while True:
        block = stream.read(block_bytes)
        window += block
        settled = max(len(window) - _LONGEST_POSTMARK, 0) if block else len(window)
        taken = 0
        for postmark in _POSTMARK.finditer(window):
            if postmark.start() >= settled:
                break
            if offset is not None:
                yield offset, _content(message + window[taken : postmark.start() + 1])
            taken = postmark.start() + 1
            offset, message = base + taken, bytearray()
            if offset >= end:
                return
        if offset is not None and len(message) <= MAX_MESSAGE_BYTES + _LONGEST_POSTMARK:
            message += window[taken:settled]
        window, base = window[settled:], base + settled
        if not block or (offset is None and base >= end):
            break
    if offset is not None:
        yield offset, _content(message)


def _content(entry: bytearray) -> bytes:
    """Without the postmark, the escapes and the empty line that parts messages."""
    raw = bytes(entry).partition(b"\n")[2]
    if raw.endswith((b"\n\n", b"\n\r\n")):
        raw = raw[:-1].removesuffix(b"\r")
    return _ESCAPED.sub(rb"\n\1", raw) if b">From " in raw else raw
