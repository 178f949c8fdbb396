"""All that is taken from one message, while its text is at hand."""

from collections.abc import Collection
from typing import Any, NamedTuple

from smartreply.errors import SmartReplyError
from smartreply.mail.addresses import address, is_named
from smartreply.mail.automated import is_automated
from smartreply.mail.email import Email, Turn
from smartreply.mail.mailboxes import Item
from smartreply.mail.mailboxes.roles import UNWANTED
from smartreply.mail.names import known_names
from smartreply.mail.quotes import earlier_turns, quoted_original
from smartreply.mail.turns import READ_TURNS, is_mine
from smartreply.text.language import is_english
from smartreply_pipelines.preprocessing.drops import Drop
from smartreply_pipelines.preprocessing.exclusion import named_in
from smartreply_pipelines.preprocessing.keys import (
    digest,
    epoch,
    gist,
    message_ids,
    says_forward,
    says_reply,
    topic,
)

TURN_CHARACTERS = 2_000
"""How much of an earlier turn is kept."""


class Envelope(NamedTuple):
    """A message without its text. The `quoted_` fields describe the original that it quotes, if it does."""

    identity: int
    """The same for all copies, even where an export gave each a new Message-ID."""
    folder: str
    is_sent: bool
    in_table: bool
    date: int | None
    sender: str
    to: list[str]
    cc: list[str]
    message_id: int | None
    parent_id: int | None
    root_id: int | None
    topic: int
    is_reply: bool
    gist: int
    drop: str | None
    quoted_gist: int | None = None
    quoted_sender: str | None = None
    quoted_date: int | None = None
    quoted_direct: bool | None = None
    quoted_drop: str | None = None


class Failure(NamedTuple):
    """Why an item could not be read. Those of whole files sort first."""

    is_one_message: bool
    text: str


def describe(item: Item, exclude: Collection[str]) -> dict[str, Any] | Drop | Failure:
    """The envelope's fields, and the texts and names of the message and of its quoted original."""
    if item.email is None:
        return Failure(not item.is_file, f"{item.source}: {item.error}")
    if item.role in UNWANTED:
        return Drop.UNWANTED
    try:
        if item.reply and item.reply.body.strip():
            # A row of a table is a reply that quotes its original.
            return _row(item, item.reply, item.email, exclude)
        original = None if item.reply else quoted_original(item.email)
        is_follow_up = original and is_named(original.sender, item.email.sender)
        return _row(item, item.email, None if is_follow_up else original, exclude)
    except SmartReplyError as error:
        return Failure(True, f"{item.source}: {error}")


def _row(item: Item, email: Email, original: Email | None, exclude: Collection[str]) -> dict[str, Any]:
    excluded = named_in(email, exclude, item.head)
    envelope = _envelope(item, email, bool(excluded))
    row = {"subject": email.subject, "text": email.text, "quoted_subject": "", "quoted_text": ""}
    row |= _histories(email, original, exclude)
    names = known_names(email)
    if original:
        quoted = named_in(original, exclude)
        envelope, excluded = _with_quote(envelope, email, original, bool(quoted)), excluded | quoted
        row |= {"quoted_subject": original.subject or email.subject, "quoted_text": original.text}
        names |= known_names(original)
    is_undated = bool(item.email and item.email.date.strip() and epoch(item.email.date) is None)
    return envelope._asdict() | row | {"names": sorted(names), "excluded": excluded, "is_undated": is_undated}


def _histories(email: Email, original: Email | None, exclude: Collection[str]) -> dict[str, Any]:
    """The turns that the message quotes, for its reader; and those before its original, for whoever answered that."""
    # A table's reply does not quote its message, which may yet quote what came before.
    history = [*earlier_turns(original, READ_TURNS), original] if original else earlier_turns(email, READ_TURNS)
    # Where an excluded person speaks or is addressed, the turns around may quote them by a mere name.
    if any(named_in(turn, exclude) for turn in history):
        return {"turns": [], "quoted_turns": []}
    turns = [Turn(turn.text, is_mine(turn, email)) for turn in history[-READ_TURNS:]]
    before = [Turn(turn.text, is_mine(turn, original)) for turn in history[:-1]] if original else []
    return {"turns": [*map(turn_row, turns)], "quoted_turns": [*map(turn_row, before)]}


def turn_row(turn: Turn) -> dict[str, Any]:
    return {"body": turn.body[:TURN_CHARACTERS], "mine": turn.mine}


def _envelope(item: Item, email: Email, is_excluded: bool) -> Envelope:
    own_ids, parents, references = (
        message_ids(email.header(name)) for name in ("message-id", "in-reply-to", "references")
    )
    if says_forward(email.subject):
        parents = references = []
    date, sender = epoch(email.date), _person(email.sender)
    to = list(filter(None, map(_person, email.to)))
    identity = digest(sender, to[:1], date, topic(email.subject), *email.text.split())
    return Envelope(
        identity=identity,
        folder=item.folder,
        is_sent=item.role == "sent",
        in_table=item.reply is not None,
        date=date,
        sender=sender,
        to=to,
        cc=list(filter(None, map(_person, email.cc))),
        message_id=next(iter(own_ids), None),
        parent_id=next(iter(parents or references[-1:]), None),
        root_id=next(iter(references or parents or own_ids), None),
        topic=gist(item.email.text) if item.email and item.reply else topic(email.subject),
        is_reply=bool(parents or references) or says_reply(email.subject),
        gist=gist(email.text),
        drop=_drop(email, is_excluded),
    )


def _with_quote(envelope: Envelope, reply: Email, original: Email, is_excluded: bool) -> Envelope:
    # A quote often gives a mere name. The reply goes to that person, and has the address.
    named = [mailbox for mailbox in reply.to if is_named(original.sender, mailbox)]
    return envelope._replace(
        identity=digest(envelope.identity, gist(original.text)) if envelope.in_table else envelope.identity,
        is_reply=True,
        quoted_gist=gist(original.text),
        quoted_sender=_person([*named, *reply.to, original.sender][0]),
        quoted_date=epoch(original.date),
        quoted_direct=is_named(" ".join(original.to), reply.sender) if original.to and not envelope.in_table else None,
        quoted_drop=_drop(original, is_excluded),
    )


def _drop(email: Email, is_excluded: bool) -> str | None:
    if is_excluded:
        return Drop.EXCLUDED.name
    if is_automated(email):
        return Drop.AUTOMATED.name
    if not email.text:
        return Drop.EMPTY.name
    return None if is_english(email.text) else Drop.NOT_ENGLISH.name


def _person(mailbox: str) -> str:
    return address(mailbox) or mailbox.strip().lower()
