"""The profile file: SQLite, readable by its owner only, with no text of any incoming message."""

import hmac
import os
import re
import secrets
import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import BinaryIO, Literal, NamedTuple

from smartreply.errors import SmartReplyError
from smartreply.model.responses import Response

FORMAT = 2
APPLICATION = b"SmRp"
TIMES_TO_JOIN, MOST_EXAMPLES = 3, 20_000
_UPGRADES = (
    (
        # `edition` changes with anything but a new example, which tells running readers to start over.
        "CREATE TABLE profile (salt BLOB NOT NULL, edition TEXT NOT NULL)",
        "INSERT INTO profile VALUES (randomblob(16), hex(randomblob(8)))",
        "CREATE TABLE examples (number INTEGER PRIMARY KEY AUTOINCREMENT, learned REAL NOT NULL, vector BLOB NOT NULL,"
        " response TEXT NOT NULL, strength REAL NOT NULL, wording TEXT NOT NULL, contact TEXT NOT NULL)",
        "CREATE INDEX examples_by_wording ON examples (wording)",
        "CREATE TABLE replies (wording TEXT PRIMARY KEY, id TEXT NOT NULL, text TEXT NOT NULL, intent TEXT NOT NULL,"
        " act TEXT NOT NULL, polarity TEXT NOT NULL)",
    ),
    (
        *(f"ALTER TABLE examples ADD {name} DEFAULT ''" for name in ("lesson", "greeting", "closing", "tone")),
        "ALTER TABLE examples ADD said DEFAULT x''",
        "CREATE INDEX examples_by_lesson ON examples (lesson)",
        *(f"ALTER TABLE replies ADD {column}" for column in ("origin DEFAULT 'own'", "title DEFAULT ''", "vectors")),
    ),
)
"""From each format to the next. Columns are only ever appended, so an older file is read without being changed."""
_BEFORE_FORMAT_2: tuple[Literal["own"], str, None] = ("own", "", None)
"""The origin, title and vectors of a reply in a file that lacks those columns."""


class Example(NamedTuple):
    vector: bytes
    """Of the message."""
    response: str
    strength: float
    """The id of the response that the reply was most like, and how like."""
    wording: str
    contact: str
    lesson: str = ""
    """Salted hashes, or "": of the reply, of the sender's address, and of all that makes this example a repeat."""
    greeting: str = ""
    closing: str = ""
    tone: str = ""
    said: bytes = b""
    """The reply's vector, by which a saved answer finds the tickets that it answered in other words."""


class Store:
    """One transaction on a profile."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._sql = connection.execute
        self.salt, self.edition = self._sql("SELECT salt, edition FROM profile").fetchone()

    def knows(self, lesson: str) -> bool:
        return bool(lesson and self._sql("SELECT 1 FROM examples WHERE lesson = ?", (lesson,)).fetchone())

    def add(self, example: Example) -> int:
        """Gives how often its reply has now been sent."""
        values = (time.time(), *example)
        number = self._sql(f"INSERT INTO examples VALUES (NULL{', ?' * len(values)})", values).lastrowid or 0
        if number > MOST_EXAMPLES:
            oldest = "SELECT number FROM examples ORDER BY number DESC LIMIT 1 OFFSET ?"
            self._sql(f"DELETE FROM examples WHERE number <= ({oldest})", (MOST_EXAMPLES,))
            self._drop_unsent()
        return self._sql("SELECT count(*) FROM examples WHERE wording = ?", (example.wording,)).fetchone()[0]

    def keep(self, wording: str, reply: Response) -> bool:
        """Whether that changed anything. A saved answer replaces an own reply of the same words."""
        fields = (reply.id, reply.text, reply.intent, reply.act, reply.polarity, reply.origin, reply.title)
        old = self._sql("SELECT text, origin, title FROM replies WHERE wording = ?", (wording,)).fetchone()
        if old and (reply.origin == "own" or old == (reply.text, reply.origin, reply.title)):
            return False
        self._sql("REPLACE INTO replies VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", (wording, *fields, reply.vectors))
        self._renew()
        return True

    def examples(self, after: int) -> tuple[list[Example], int]:
        """The examples past a number, oldest first, and the last one's number."""
        newest = "SELECT * FROM examples WHERE number > ? ORDER BY number DESC LIMIT ?"
        rows = self._sql(newest, (after, MOST_EXAMPLES)).fetchall()
        return [Example(*row[2:]) for row in reversed(rows)], rows[0][0] if rows else after

    def replies(self) -> dict[str, Response]:
        """The user's own replies and saved answers by wording, the most sent first."""
        sent = "SELECT count(*) FROM examples WHERE wording = replies.wording"
        replies = {}
        for count, wording, *fields in self._sql(f"SELECT ({sent}) AS sent, * FROM replies ORDER BY sent DESC, id"):
            origin, title, vectors = fields[5:] or _BEFORE_FORMAT_2
            replies[wording] = replace(
                Response(*fields[:5]), count=count, origin=origin, title=title, vectors=vectors or b""
            )
        return replies

    def counts(self) -> tuple[int, int]:
        """Of examples and of contacts."""
        return self._sql("SELECT count(*), count(DISTINCT nullif(contact, '')) FROM examples").fetchone()

    def forget(self, wording: str | None = None, contact: str | None = None, before: float | None = None) -> int:
        """Delete the examples that meet any of the conditions, and the replies that then fall short."""
        conditions = (wording, contact, before)
        count = self._sql("DELETE FROM examples WHERE wording = ? OR contact = ? OR learned < ?", conditions).rowcount
        self._drop_unsent()
        self._renew()
        return count

    def drop_answer(self, wording: str) -> int:
        self._renew()
        return self._sql("DELETE FROM replies WHERE wording = ? AND origin = 'answer'", (wording,)).rowcount

    def _drop_unsent(self) -> None:
        sent = "SELECT count(*) FROM examples WHERE wording = replies.wording"
        if self._sql(f"DELETE FROM replies WHERE origin = 'own' AND ({sent}) < ?", (TIMES_TO_JOIN,)).rowcount:
            self._renew()

    def _renew(self) -> None:
        self._sql("UPDATE profile SET edition = ?", (secrets.token_hex(8),))


def salted(salt: bytes, text: str) -> str:
    return hmac.digest(salt, text.encode(), "sha256")[:12].hex() if text else ""


@contextmanager
def reading(file: Path) -> Iterator[Store | None]:
    """None if nothing has been learned yet."""
    if not file.exists():
        yield None
        return
    with _transaction(file, "BEGIN") as connection:
        yield Store(connection) if _format(connection, file) else None


@contextmanager
def writing(file: Path, shred: bool = False) -> Iterator[Store]:
    """Writers take turns. All of a transaction is kept, or none."""
    try:
        if not file.exists():
            file.touch(mode=0o600)
    except OSError as error:
        raise SmartReplyError(f"cannot create the profile {file}: {error.strerror}") from error
    with ExitStack() as afterwards, _transaction(file, "BEGIN IMMEDIATE") as connection:
        if (found := _format(connection, file)) < FORMAT:
            if not found:
                file.chmod(0o600)
            marks = (f"PRAGMA application_id = {int.from_bytes(APPLICATION)}", f"PRAGMA user_version = {FORMAT}")
            for statement in chain(*_UPGRADES[found:], marks):
                connection.execute(statement)
        yield Store(connection)
        # The journal holds what was deleted, and SQLite only unlinks it. Windows cannot unlink an open file.
        if shred and os.name == "posix" and _journal(file).exists():
            journal = afterwards.enter_context(_journal(file).open("r+b"))
            afterwards.push(lambda failure, *_: None if failure else _overwrite(journal))


def erase(file: Path) -> None:
    """Overwrite a profile in place and delete it. That needs no free space, and no database that still opens."""
    with file.open("rb") as stream:
        header = stream.read(72)
    if header and not (header.startswith(b"SQLite format 3\0") and APPLICATION.startswith(header[68:])):
        raise SmartReplyError(f"{file} is not a smartreply profile")
    for part in filter(Path.exists, (_journal(file), file)):
        with part.open("r+b") as stream:
            _overwrite(stream)
        part.unlink()


def _journal(file: Path) -> Path:
    return Path(f"{file.resolve()}-journal")


def _overwrite(stream: BinaryIO) -> None:
    stream.write(bytes(os.fstat(stream.fileno()).st_size))
    stream.flush()
    os.fsync(stream.fileno())


@contextmanager
def _transaction(file: Path, begin: str) -> Iterator[sqlite3.Connection]:
    """A connection of its own, so that threads share nothing and an erased file is noticed."""
    try:
        # SQLite takes no host in an address, so the server of a Windows share goes into the path.
        address = re.sub("^file://(?!/)", "file:////", file.absolute().as_uri()) + "?mode=rw"
        with closing(sqlite3.connect(address, uri=True, timeout=30, isolation_level=None)) as connection, connection:
            connection.execute("PRAGMA secure_delete = ON")
            connection.execute(begin)
            yield connection
    except sqlite3.Error as error:
        raise SmartReplyError(f"cannot use the profile {file}: {error}") from error


def _format(connection: sqlite3.Connection, file: Path) -> int:
    """0 for an empty file."""
    application, version, tables = connection.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    # SQLite takes a file of one byte for an empty database.
    if not (application or tables or file.stat().st_size):
        return 0
    if application != int.from_bytes(APPLICATION):
        raise SmartReplyError(f"{file} is not a smartreply profile")
    if version > FORMAT:
        raise SmartReplyError(f"the profile {file} has format {version}, and this smartreply reads up to {FORMAT}")
    return version
