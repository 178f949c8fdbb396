"""Telling what a file holds, and reading its messages."""

import io
import re
from collections.abc import Iterator
from functools import partial

from smartreply.errors import SmartReplyError
from smartreply.mail.mailboxes.archives import ARCHIVES, DAMAGE, TAR, Member, members
from smartreply.mail.mailboxes.files import Piece
from smartreply.mail.mailboxes.item import Item
from smartreply.mail.mailboxes.mbox import MAIL_HEADER
from smartreply.mail.mailboxes.messages import LEAD, read_emlx, read_mbox, read_message
from smartreply.mail.mailboxes.source import Opener, ReadFailure, Source, failing
from smartreply.mail.mailboxes.tables import is_table, read_csv, read_json_lines
from smartreply.mail.mime import has_headers

MAX_ARCHIVE_DEPTH = 3
_READPST = "an Outlook data file; convert it to mbox with `readpst -r -o FOLDER FILE` (package pst-utils or libpst)"
CONVERT = {
    "pst": _READPST,
    "ost": _READPST,
    "msg": "an Outlook message; convert it to .eml with `msgconvert FILE` (package libemail-outlook-message-perl)",
    "olm": "an Outlook for Mac archive; import it into Apple Mail, and export the mailbox as mbox",
    **dict.fromkeys(("xlsx", "xls", "ods"), "a spreadsheet; save it as CSV"),
    **dict.fromkeys(("7z", "rar", "zst", "bz2", "xz"), "an archive of a kind that is not read; unpack it first"),
}
_CSV = (".csv", ".tsv")
_HEADER = re.compile(rb"[\w-]+:")
_MAIL_HEADER = re.compile(rb"^" + MAIL_HEADER, re.MULTILINE)
_EMLX = re.compile(rb"\d{1,10} *\r?\n(?=[\w-]+:)")
_HIDDEN = re.compile(r"/\.[^/]*$")
_BEING_DELIVERED = re.compile(r"/tmp/\d{9,}\.[^/]+\.[^/]+$")
_NAMED_AS_MESSAGE = re.compile(r"\.emlx?$|/(?:cur|new)/\d[^/]*$")
# What lies beside mail: files of other types, and the indexes of mail servers.
_BESIDE_MAIL = re.compile(
    r"\.[a-z][a-z0-9-]{0,11}$|/(?:dovecot[^/]*|courier[^/]*|subscriptions|maildir\w+|table_of_contents)$"
)


def read_piece(piece: Piece, opener: Opener) -> Iterator[Item]:
    """The piece's messages. Damage becomes an item with an error, and a failure to read is raised."""
    if piece.error:
        yield Item(piece.path, error=piece.error, is_file=True)
        return
    with failing(piece):
        file = opener(piece.path)
    with file:
        yield from _guarded(Member(piece, partial(Source, piece, file)), depth=0)


def advice(name: str) -> str | None:
    """How to convert a file that cannot be read as it is."""
    _, dot, suffix = name.lower().rpartition(".")
    return CONVERT.get(suffix) if dot and not name.lower().endswith(TAR) else None


def _guarded(member: Member, depth: int) -> Iterator[Item]:
    piece = member.piece
    if _BEING_DELIVERED.search(piece.name):
        return
    if piece.error:
        yield Item(piece.path, error=piece.error, is_file=piece.size > 0)
        return
    try:
        with io.BufferedReader(member.open()) as stream:
            yield from _read(member, stream, depth)
    except ReadFailure:
        raise
    except (SmartReplyError, *DAMAGE) as error:
        if not piece.start:  # Every piece sees the same head, and the first reports it.
            cause = error if isinstance(error, SmartReplyError) else f"the file cannot be read: {error}"
            yield Item(piece.path, error=str(cause), is_file=True)


def _read(member: Member, stream: io.BufferedReader, depth: int) -> Iterator[Item]:
    """Messages and mailboxes are known by their content, so that no name can hide one."""
    piece, name = member.piece, member.piece.name.lower()
    head = stream.peek().lstrip(LEAD)
    if head.startswith(b"From ") and not name.endswith((*_CSV, *TAR)):
        member.verify()
        yield from read_mbox(piece, stream)
    elif piece.start:
        return  # Only an mbox can be entered midway. The first piece of any other file reads it whole.
    elif _HEADER.match(head) and _MAIL_HEADER.search(head) and not name.endswith((*_CSV, *TAR)):
        yield read_message(piece, stream)
    elif _EMLX.match(head) and _MAIL_HEADER.search(head) and name.endswith(".emlx"):
        yield read_emlx(piece, stream)
    elif _HIDDEN.search(name):
        return
    elif name.endswith(ARCHIVES):
        if depth == MAX_ARCHIVE_DEPTH:
            raise SmartReplyError(f"archives are nested more than {MAX_ARCHIVE_DEPTH} deep")
        member.verify()
        for inner in members(piece, stream):
            yield from _guarded(inner, depth + 1)
    elif name.endswith(_CSV) or (name.endswith(".txt") and is_table(stream.peek())):
        member.verify()
        yield from read_csv(stream, piece.path)
    elif name.endswith((".jsonl", ".ndjson")):
        member.verify()
        yield from read_json_lines(stream, piece.path)
    elif not advice(name) and has_headers(head):
        yield read_message(piece, stream)
    else:
        yield from _unknown(piece, is_empty=not head)


def _unknown(piece: Piece, is_empty: bool) -> Iterator[Item]:
    name = piece.name.lower()
    cause = "the file is empty" if is_empty else "not a message, mailbox, archive or table"
    if how := advice(name):
        yield Item(piece.path, error=how, is_file=True)
    elif _NAMED_AS_MESSAGE.search(name):
        yield Item(piece.path, error=cause)
    elif "/" not in name or (not is_empty and name.endswith((".mbox", ".mbx", "/mbox"))):
        yield Item(piece.path, error=cause, is_file=not is_empty)
    elif not is_empty and not _BESIDE_MAIL.search(name):
        yield Item(piece.path, error=cause)
