"""From pairs to finished examples: repeats, social signals, splits and text."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from smartreply.text.anonymize import anonymize
from smartreply_pipelines.preprocessing.keys import digest
from smartreply_pipelines.preprocessing.records import Entry, Example
from smartreply_pipelines.preprocessing.shards import Row
from smartreply_pipelines.preprocessing.tables import SPLITS

SPLIT_AT = (0.8, 0.9)
"""The shares of the pairs that lie before the validation split, and before the test split."""
SPLIT_SAMPLE = 20_000

Moment = tuple[int, int]
"""When a thread began, and a draw that orders threads of the same second."""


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


def draw(example: Example, seed: int) -> list[tuple[int, Moment]]:
    """A lot for each dated pair. The smallest lots are a sample that no order of work can change."""
    if example.reply_place is None or example.thread_start is None:
        return []
    return [(digest(seed, example.id), (example.thread_start, digest(seed, example.thread)))]


def split_moments(sample: Iterable[tuple[int, Moment]]) -> list[Moment]:
    """The last moment of the training split, and of the validation split."""
    moments = sorted(moment for _, moment in sample)
    return [moments[max(round(share * len(moments)) - 1, 0)] for share in SPLIT_AT] if moments else []


def add_split(example: Example, seed: int, last_moments: Sequence[Moment]) -> Example:
    """By when the thread began, so that the test is on later mail; without a date, by lot."""
    lot = digest(seed, example.thread)
    if example.thread_start is not None and last_moments:
        passed = sum((example.thread_start, lot) > tuple(moment) for moment in last_moments)
    else:
        passed = sum(lot / 2**63 > share for share in SPLIT_AT)
    return example._replace(split=SPLITS[passed])


def example_row(example: Example, message: Row, reply: Row | None) -> Row:
    """The row of the examples table, and the people behind it, whom that table leaves out."""
    prefix = "quoted_" if example.is_quoted else ""
    text = message[f"{prefix}text"]
    names = frozenset(message["names"] + (reply["names"] if reply else []))
    return example._asdict() | {
        "id": f"{example.id:016x}",
        "thread": f"{example.thread:016x}",
        "subject": message[f"{prefix}subject"],
        "text": text,
        "names": names,
        "anonymized": anonymize(text, names),
        "reply": reply["text"] if reply else None,
        "reply_anonymized": anonymize(reply["text"], names) if reply else None,
        "reply_words": len(reply["text"].split()) if reply else None,
    }
