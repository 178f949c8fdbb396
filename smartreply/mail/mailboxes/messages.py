"""The messages of an mbox, or of a file that is one message, with their folder and role."""

import io
import re
from collections.abc import Iterator
from itertools import chain
from typing import IO

from smartreply.errors import SmartReplyError
from smartreply.mail.email import Email
from smartreply.mail.limits import MAX_MESSAGE_BYTES
from smartreply.mail.mailboxes.files import Piece
from smartreply.mail.mailboxes.item import Item
from smartreply.mail.mailboxes.mbox import split_mbox
from smartreply.mail.mailboxes.roles import flagged_role, folder_role, labelled_role

LEAD = b"\xef\xbb\xbf\r\n"
"""A byte-order mark, or empty lines, as editors leave them."""

_EMPTY_LINE = re.compile(rb"\n\r?\n|\r\r|\Z")
# A Maildir divides a folder by state, and Apple Mail by number: "INBOX.mbox/7C1E/Data/1/2/Messages".
_WITHIN_FOLDER = re.compile(r"/(?:cur|new)$|(?<=\.mbox)/[^/]+/Data/(?:\d+/)*Messages$")


def read_message(piece: Piece, stream: IO[bytes]) -> Item:
    return _item(_whole(stream).lstrip(LEAD), piece.path, *_directory(piece))


def read_emlx(piece: Piece, stream: IO[bytes]) -> Item:
    """Apple Mail writes the message's length, the message, and a property list."""
    length, _, rest = _whole(stream).lstrip(LEAD).partition(b"\n")
    if len(rest) < int(length) <= MAX_MESSAGE_BYTES:
        return Item(piece.path, error="the message is cut short")
    return _item(rest[: int(length)], piece.path, *_directory(piece))


def read_mbox(piece: Piece, stream: io.BufferedReader) -> Iterator[Item]:
    head = stream.peek()
    if b"\n" not in head.lstrip(LEAD):
        raise SmartReplyError("the mbox has no line feeds; convert its line ends to LF or CRLF")
    lead = 0 if piece.start else len(head) - len(head.lstrip(LEAD))
    stream.read(lead)
    messages = split_mbox(stream, piece.start, piece.end - lead)
    first, second = next(messages, None), next(messages, None)
    if first and not second and not piece.start and piece.end >= piece.size:
        # A single message may begin with a postmark too; its folder is then the directory.
        folder, role = _directory(piece)
        yield _item(first[1], piece.path, folder, role or folder_role(piece.name))
        return
    for offset, raw in chain(filter(None, (first, second)), messages):
        yield _item(raw, f"{piece.path}@{offset + lead}", piece.path, folder_role(piece.name))


def _whole(stream: IO[bytes]) -> bytes:
    """Enough of a file to pass the size limit, in two reads, because a read allocates all that it asks for."""
    first = stream.read(2**16)
    return first if len(first) < 2**16 else first + stream.read(MAX_MESSAGE_BYTES)


def _directory(piece: Piece) -> tuple[str, str]:
    """The folder and role of a file that is one message."""
    folder = _WITHIN_FOLDER.sub("", piece.path.rpartition("/")[0])
    return folder, flagged_role(piece.name) or folder_role(piece.name.rpartition("/")[0])


def _item(raw: bytes, source: str, folder: str, role: str) -> Item:
    try:
        email = Email.parse(raw)
    except SmartReplyError as error:
        return Item(source, error=str(error))
    end = next(_EMPTY_LINE.finditer(raw)).start()
    return Item(source, email, folder=folder, role=labelled_role(email) or role, head=raw[:end])
