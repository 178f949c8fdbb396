"""The profile file: SQLite, readable by its owner only, with no text of any incoming message."""

import hmac
import secrets
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from smartreply.errors import SmartReplyError
from smartreply.model.responses import Response

FORMAT = 1
APPLICATION = int.from_bytes(b"SmRp")
TIMES_TO_JOIN = 3
_TABLES = (
    # `edition` changes whenever something is forgotten, which tells running readers to start over.
    "CREATE TABLE profile (salt BLOB NOT NULL, edition TEXT NOT NULL)",
    "CREATE TABLE examples (number INTEGER PRIMARY KEY AUTOINCREMENT, learned REAL NOT NULL, vector BLOB NOT NULL,"
    " response TEXT NOT NULL, strength REAL NOT NULL, wording TEXT NOT NULL, contact TEXT NOT NULL)",
    "CREATE INDEX examples_by_wording ON examples (wording)",
    "CREATE TABLE replies (wording TEXT PRIMARY KEY, id TEXT NOT NULL, text TEXT NOT NULL, intent TEXT NOT NULL,"
    " act TEXT NOT NULL, polarity TEXT NOT NULL)",
)


class Example(NamedTuple):
    vector: bytes
    """Of the message, in half precision."""
    response: str
    strength: float
    """The id of the response that the reply was most like, and how like."""
    wording: str
    contact: str
    """Salted hashes of the reply and of the sender's address, or ""."""


class Store:
    """One transaction on a profile."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._sql = connection.execute
        self.salt, self.edition = self._sql("SELECT salt, edition FROM profile").fetchone()

    def add(self, example: Example, reply: Response | None) -> None:
        """A reply's text is stored only once it has been sent often enough to join."""
        self._sql("INSERT INTO examples VALUES (NULL, ?, ?, ?, ?, ?, ?)", (time.time(), *example))
        if reply and self._times_sent(example.wording) >= TIMES_TO_JOIN:
            fields = (example.wording, reply.id, reply.text, reply.intent, reply.act, reply.polarity)
            self._sql("INSERT OR IGNORE INTO replies VALUES (?, ?, ?, ?, ?, ?)", fields)

    def examples(self, after: int, most: int) -> tuple[list[Example], int]:
        """The newest examples past a number, oldest first, and the last one's number."""
        rows = self._sql(
            "SELECT number, vector, response, strength, wording, contact FROM examples WHERE number > ?"
            " ORDER BY number DESC LIMIT ?",
            (after, most),
        ).fetchall()
        return [Example(*row[1:]) for row in reversed(rows)], rows[0][0] if rows else after

    def replies(self) -> dict[str, Response]:
        """The user's own replies by wording, the most sent first."""
        rows = self._sql(
            "SELECT wording, id, text, intent, act, polarity, count(*) AS sent FROM replies"
            " JOIN examples USING (wording) GROUP BY wording ORDER BY sent DESC, id"
        )
        return {wording: Response(*fields) for wording, *fields in rows}

    def counts(self) -> tuple[int, int]:
        """Of examples and of contacts."""
        return self._sql("SELECT count(*), count(DISTINCT nullif(contact, '')) FROM examples").fetchone()

    def forget(self, wording: str | None = None, contact: str | None = None, before: float | None = None) -> int:
        """Delete the examples that meet any of the conditions, and the replies that then fall short."""
        conditions = (wording, contact, before)
        count = self._sql("DELETE FROM examples WHERE wording = ? OR contact = ? OR learned < ?", conditions).rowcount
        self._sql(
            "DELETE FROM replies WHERE (SELECT count(*) FROM examples WHERE wording = replies.wording) < ?",
            (TIMES_TO_JOIN,),
        )
        self._sql("UPDATE profile SET edition = ?", (secrets.token_hex(8),))
        return count

    def _times_sent(self, wording: str) -> int:
        return self._sql("SELECT count(*) FROM examples WHERE wording = ?", (wording,)).fetchone()[0]


def salted(salt: bytes, text: str) -> str:
    return hmac.digest(salt, text.encode(), "sha256")[:12].hex() if text else ""


@contextmanager
def reading(file: Path) -> Iterator[Store | None]:
    """None if nothing has been learned yet."""
    if not file.exists():
        yield None
        return
    with _transaction(file, "BEGIN") as connection:
        yield Store(connection) if _is_set_up(connection, file) else None


@contextmanager
def writing(file: Path) -> Iterator[Store]:
    """Writers take turns. All of a transaction is kept, or none."""
    try:
        if not file.exists():
            file.touch(mode=0o600)
    except OSError as error:
        raise SmartReplyError(f"cannot create the profile {file}: {error.strerror}") from error
    with _transaction(file, "BEGIN IMMEDIATE") as connection:
        if not _is_set_up(connection, file):
            file.chmod(0o600)
            for statement in (*_TABLES, f"PRAGMA application_id = {APPLICATION}", f"PRAGMA user_version = {FORMAT}"):
                connection.execute(statement)
            connection.execute("INSERT INTO profile VALUES (?, ?)", (secrets.token_bytes(16), secrets.token_hex(8)))
        yield Store(connection)


@contextmanager
def _transaction(file: Path, begin: str) -> Iterator[sqlite3.Connection]:
    """A connection of its own, so that threads share nothing and an erased file is noticed."""
    try:
        address = f"{file.absolute().as_uri()}?mode=rw"
        with closing(sqlite3.connect(address, uri=True, timeout=30, isolation_level=None)) as connection, connection:
            connection.execute("PRAGMA secure_delete = ON")
            connection.execute(begin)
            yield connection
    except sqlite3.Error as error:
        raise SmartReplyError(f"cannot use the profile {file}: {error}") from error


def _is_set_up(connection: sqlite3.Connection, file: Path) -> bool:
    application, version, tables = connection.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    # SQLite takes a file of one byte for an empty database.
    if not (application or tables or file.stat().st_size):
        return False
    if application != APPLICATION:
        raise SmartReplyError(f"{file} is not a smartreply profile")
    if version > FORMAT:
        raise SmartReplyError(f"the profile {file} has format {version}, and this smartreply reads up to {FORMAT}")
    return True
