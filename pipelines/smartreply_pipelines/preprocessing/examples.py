"""From pairs to finished examples: repeats, social signals and text."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from smartreply.text.anonymize import anonymize
from smartreply_pipelines.preprocessing.records import Entry, Example
from smartreply_pipelines.preprocessing.shards import Row

_COPIED = (
    "date",
    "origin",
    "known_contact",
    "answered_before",
    "direct",
    "thread_start",
    "sender",
    "reader",
    "reader_is_owner",
)


class Contact(NamedTuple):
    """When an owner first wrote to someone, and first answered them."""

    wrote: float = float("inf")
    answered: float = float("inf")


def omit_repeats(examples: Iterable[Example]) -> list[Example]:
    """Of examples with the same opening, keep each distinct pair, or else the first unanswered message."""
    ordered = sorted(examples, key=lambda example: (example.date or 0, example.is_quoted, example.id))
    pairs: dict[tuple[int, int, int], Example] = {}
    for example in ordered:
        if example.reply_gist is not None:
            pairs.setdefault((example.sender, example.reader, example.reply_gist), example)
    return list(pairs.values()) or ordered[:1]


def contacts(sent: Entry) -> Iterator[tuple[tuple[int, int], Contact]]:
    if sent.date is not None:
        for index, recipient in enumerate(sent.to):
            is_answered = sent.is_reply and index == 0
            yield (sent.sender, recipient), Contact(sent.date, sent.date) if is_answered else Contact(sent.date)


def earliest(found: Iterable[Contact]) -> Contact:
    return Contact(*map(min, zip(Contact(), *found, strict=True)))


def add_signals(example: Example, contact: Contact) -> Example:
    """From earlier mail only, as when serving. Of anyone but an owner, too little mail is known."""
    if not example.reader_is_owner or example.date is None or example.origin == "table":
        return example
    return example._replace(known_contact=contact.wrote < example.date, answered_before=contact.answered < example.date)


def example_row(example: Example, message: Row, reply: Row | None, chain: list[Row]) -> Row:
    """The row of the examples table but for its split, and what the last job needs to know beyond it."""
    prefix = "quoted_" if example.is_quoted else ""
    text = message[f"{prefix}text"]
    names = frozenset(message["names"] + (reply["names"] if reply else []))
    # The mail at hand may lack the start of a thread that a quote still holds.
    turns = [] if example.earlier is None else max(chain, message[f"{prefix}turns"], key=len)
    return {name: getattr(example, name) for name in _COPIED} | {
        "id": f"{example.id:016x}",
        "thread": f"{example.thread:016x}",
        "subject": message[f"{prefix}subject"],
        "text": text,
        "turns": turns,
        "names": sorted(names),
        "anonymized": anonymize(text, names),
        "reply": reply["text"] if reply else None,
        "reply_anonymized": anonymize(reply["text"], names) if reply else None,
        "reply_words": len(reply["text"].split()) if reply else None,
    }
