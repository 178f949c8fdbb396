"""Telling what a file holds, and reading its messages."""

import gzip
import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO, Any

from smartreply.errors import SmartReplyError
from smartreply.mail.email import Email
from smartreply.mail.limits import MAX_MESSAGE_BYTES
from smartreply.mail.mailboxes.files import Piece
from smartreply.mail.mailboxes.item import Item
from smartreply.mail.mailboxes.mbox import split_mbox
from smartreply.mail.mailboxes.roles import flagged_role, folder_role, labelled_role
from smartreply.mail.mailboxes.tables import read_csv, read_json_lines

Opener = Callable[[str], IO[bytes]]

MAX_ARCHIVE_DEPTH = 3
_READPST = "an Outlook data file; convert it to mbox with `readpst -r -o FOLDER FILE` (package pst-utils or libpst)"
CONVERT = {
    "pst": _READPST,
    "ost": _READPST,
    "msg": "an Outlook message; convert it to .eml with `msgconvert FILE` (package libemail-outlook-message-perl)",
    "olm": "an Outlook for Mac archive; import it into Apple Mail, and export the mailbox as mbox",
    **dict.fromkeys(("xlsx", "xls", "ods"), "a spreadsheet; save it as CSV in UTF-8"),
}
_TAR = (".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")
_DAMAGE = (OSError, EOFError, tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, NotImplementedError)
_LEAD = b"\xef\xbb\xbf\r\n"  # A byte-order mark, or empty lines, as editors leave them.
_HEADER = re.compile(rb"[\w-]+:")
_MAIL_HEADER = re.compile(
    rb"^(?:from|to|subject|date|received|return-path|delivered-to|message-id|mime-version|content-type|x-[\w-]+):",
    re.IGNORECASE | re.MULTILINE,
)
# What lies beside mail: hidden files, a Mac's resource forks, and the indexes of mail servers.
_BESIDE_MAIL = re.compile(r"/(?:\.[^/]*|dovecot[^/]*|courier[^/]*|subscriptions|maildir\w+|table_of_contents)$")
_OTHER_SUFFIX = re.compile(r"\.(?!eml$|mbox$)[a-z][a-z0-9-]{0,11}$")


def read_piece(piece: Piece, opener: Opener) -> Iterator[Item]:
    """The piece's messages. What cannot be read becomes an item with an error."""
    return _guarded(piece, lambda: opener(piece.path), depth=0)


def advice(name: str) -> str | None:
    """How to convert a file that cannot be read as it is."""
    _, dot, suffix = name.lower().rpartition(".")
    return CONVERT.get(suffix) if dot else None


def _guarded(piece: Piece, open_stream: Callable[[], Any], depth: int) -> Iterator[Item]:
    if _BESIDE_MAIL.search(piece.name):
        return
    try:
        with open_stream() as stream:
            yield from _read(piece, io.BufferedReader(stream), depth)
    except (SmartReplyError, *_DAMAGE) as error:
        if not piece.start:
            cause = error if isinstance(error, SmartReplyError) else f"the file cannot be read: {error}"
            yield Item(piece.path, error=str(cause))


def _read(piece: Piece, stream: io.BufferedReader, depth: int) -> Iterator[Item]:
    name = piece.name.lower()
    head = stream.peek().lstrip(_LEAD)
    if head.startswith(b"From ") and not name.endswith((".csv", ".tsv", *_TAR)):
        yield from _read_mbox(piece, stream, lead=len(stream.peek()) - len(head))
    elif piece.start:
        return  # Only an mbox can be entered midway. The first piece of any other file reads it whole.
    elif name.endswith((*_TAR, ".zip", ".gz")):
        if depth == MAX_ARCHIVE_DEPTH:
            raise SmartReplyError(f"archives are nested more than {MAX_ARCHIVE_DEPTH} deep")
        for member, open_member in _members(piece, stream):
            yield from _guarded(member, open_member, depth + 1)
    elif name.endswith((".csv", ".tsv")):
        yield from read_csv(stream, piece.path)
    elif name.endswith((".jsonl", ".ndjson")):
        yield from read_json_lines(stream, piece.path)
    elif _HEADER.match(head) and _MAIL_HEADER.search(head):
        yield _item(_whole(stream).lstrip(_LEAD), piece.path, *_directory(piece))
    elif how := advice(name):
        raise SmartReplyError(how)
    elif "/" not in name or name.endswith(".eml") or (head and not _OTHER_SUFFIX.search(name)):
        raise SmartReplyError("not a message, mailbox, archive or table" if head else "the file is empty")


def _whole(stream: IO[bytes]) -> bytes:
    """Enough of a file to pass the size limit, in two reads, because a read allocates all that it asks for."""
    first = stream.read(2**16)
    return first if len(first) < 2**16 else first + stream.read(MAX_MESSAGE_BYTES)


def _read_mbox(piece: Piece, stream: io.BufferedReader, lead: int) -> Iterator[Item]:
    if b"\n" not in stream.peek():
        raise SmartReplyError("the mbox has no line feeds; convert its line ends to LF or CRLF")
    start = piece.start
    if not start:
        stream.read(lead)
    shift = 0 if start else lead
    # A single message may begin with a postmark too; its folder is then the directory.
    messages = split_mbox(stream, start, piece.end - shift)
    held = next(messages, None)
    is_single = not start and piece.end >= piece.size
    for following in messages:
        assert held
        yield _mbox_item(piece, held[0] + shift, held[1])
        held, is_single = following, False
    if held and is_single:
        folder, role = _directory(piece)
        yield _item(held[1], piece.path, folder, role or folder_role(piece.name))
    elif held:
        yield _mbox_item(piece, held[0] + shift, held[1])


def _mbox_item(piece: Piece, offset: int, raw: bytes) -> Item:
    return _item(raw, f"{piece.path}@{offset}", piece.path, folder_role(piece.name))


def _directory(piece: Piece) -> tuple[str, str]:
    """The folder and role of a file that is one message."""
    folder = piece.path.rpartition("/")[0].removesuffix("/cur").removesuffix("/new")
    return folder, flagged_role(piece.name) or folder_role(piece.name.rpartition("/")[0])


def _item(raw: bytes, source: str, folder: str, role: str) -> Item:
    try:
        email = Email.parse(raw)
    except SmartReplyError as error:
        return Item(source, error=str(error))
    return Item(source, email, folder=folder, role=labelled_role(email) or role)


def _members(archive: Piece, stream: IO[bytes]) -> Iterator[tuple[Piece, Callable[[], Any]]]:
    """Each file of an archive in stored order, and how to open it. Nothing is unpacked to disk."""

    def inside(name: str, size: int) -> Piece:
        name = name.removeprefix("./")
        return Piece(f"{archive.path}/{name}", f"{archive.name}/{name}", size)

    if archive.name.lower().endswith(_TAR):
        with tarfile.open(fileobj=stream, mode="r|*") as tar:
            for member in tar:
                if member.isfile():
                    yield inside(member.name, member.size), partial(tar.extractfile, member)
    elif archive.name.lower().endswith(".zip"):
        with zipfile.ZipFile(stream) as bundle:
            for info in bundle.infolist():
                if info.flag_bits & 1:
                    raise SmartReplyError("the archive is encrypted; unpack it first")
                if not info.is_dir():
                    yield inside(info.filename, info.file_size), partial(bundle.open, info)
    else:
        yield Piece(archive.path, archive.name[: -len(".gz")], archive.size), partial(gzip.open, stream)
