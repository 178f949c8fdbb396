"""What the shuffles move: keys, and references to the rows that hold the text."""

from typing import NamedTuple

from smartreply_pipelines.preprocessing.keys import digest
from smartreply_pipelines.preprocessing.messages import Envelope
from smartreply_pipelines.preprocessing.owners import Owners

Place = tuple[str, int]
"""A shard's name, and a row in it."""

_RECIPIENTS_KEPT = 20
_TABLE_OWNER = digest("whoever answers the rows of a table")


class Quote(NamedTuple):
    gist: int
    sender: int
    date: int | None
    direct: bool | None
    is_dropped: bool


class Entry(NamedTuple):
    """An envelope whose people are numbers, with one number for all addresses of an owner."""

    identity: int
    place: Place
    in_table: bool
    date: int | None
    sender: int
    to: tuple[int, ...]
    by_owner: bool
    reader: int | None
    """Who received it, if a reply of theirs would be in the mail."""
    message_id: int | None
    parent_id: int | None
    topic: int
    is_reply: bool
    gist: int
    drop: str | None
    quote: Quote | None


class Example(NamedTuple):
    """An incoming message, and its reply if it got one."""

    id: int
    origin: str
    place: Place
    is_quoted: bool
    """Whether the text is the quoted one of its row."""
    gist: int
    date: int | None
    sender: int
    reader: int
    reader_is_owner: bool
    direct: bool | None
    reply_place: Place | None = None
    reply_gist: int | None = None
    thread: int = 0
    thread_start: int | None = None
    known_contact: bool | None = None
    answered_before: bool | None = None
    earlier: tuple[tuple[Place, bool], ...] | None = ()
    """The messages before it, oldest first, and whether the reader wrote each. None if an excluded person took part."""


class WantedTurn(NamedTuple):
    """An example's request for the text of a row in some shard."""

    example: int
    position: int
    to_shard: str
    row: int
    mine: bool


def make_entry(message: Envelope, place: Place, owners: Owners) -> Entry:
    def number(name: str | None, nameless: int) -> int:
        return digest(owners.person.get(name, name)) if name else nameless

    quote = None
    if message.quoted_gist is not None:
        quoted_sender = number(message.quoted_sender, nameless=message.quoted_gist)
        is_dropped = bool(message.quoted_drop)
        quote = Quote(message.quoted_gist, quoted_sender, message.quoted_date, message.quoted_direct, is_dropped)
    is_table_reply = message.in_table and quote is not None
    reader = owners.reader(message)
    # Of a long list of recipients, the first and the owners matter.
    to = [name for index, name in enumerate(message.to) if index < _RECIPIENTS_KEPT or name in owners.person]
    return Entry(
        identity=message.identity,
        place=place,
        in_table=message.in_table,
        date=message.date,
        # Nameless writers of replies count as one, or one person's words could pass for several people's.
        sender=number(message.sender, nameless=_TABLE_OWNER if quote or message.is_reply else message.gist),
        to=tuple(number(name, 0) for name in to),
        by_owner=is_table_reply or message.sender in owners.person,
        reader=digest(reader) if reader else _TABLE_OWNER if message.in_table and not quote else None,
        message_id=message.message_id,
        parent_id=message.parent_id,
        topic=message.topic,
        is_reply=message.is_reply,
        gist=message.gist,
        drop=message.drop,
        quote=quote,
    )
