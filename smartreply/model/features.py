"""What the networks read. Training and serving both come through here."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from smartreply.model.encoder import DIMENSION, Encoder
from smartreply.model.vocabulary import BOUNDARY, PADDING, Vocabulary
from smartreply.text.ask import find_ask

ASK_WORDS, BODY_WORDS, SUBJECT_WORDS = 32, 128, 12
READ_CHARACTERS = 4_000
"""How much of a message the trigger and the ranking read. The gates read all of it."""
BUCKETS = 1 << 15
CUES = 5


class Signals(NamedTuple):
    """The social signals. None is "unknown"."""

    known_contact: bool | None = None
    answered_before: bool | None = None
    direct: bool | None = None


@dataclass(frozen=True)
class Message:
    text: str
    anonymized: str
    subject: str = ""
    signals: Signals = Signals()


class Features(NamedTuple):
    """One row a message."""

    vectors: np.ndarray
    """[messages, 2 × DIMENSION]: the sentence vectors of the text and of its ask."""
    ask: np.ndarray
    body: np.ndarray
    subject: np.ndarray
    """These three hold word ids, padded at the end."""
    cues: np.ndarray
    """[messages, CUES]: the text's length, whether it asks, whether by a question, whether it replies or forwards."""
    signals: np.ndarray
    """[messages, 3]: 1 for yes, -1 for no, 0 for unknown."""

    def take(self, rows: np.ndarray | slice) -> "Features":
        return Features(*(column[rows] for column in self))

    @staticmethod
    def blank() -> "Features":
        """A message that says nothing."""
        ask, body, subject = (padded([], length)[None] for length in (ASK_WORDS, BODY_WORDS, SUBJECT_WORDS))
        vectors, cues, signals = (np.zeros((1, size), np.float32) for size in (2 * DIMENSION, CUES, len(Signals())))
        return Features(vectors, ask, body, subject, cues, signals)

    @staticmethod
    def join(parts: Sequence["Features"]) -> "Features":
        return Features(*map(np.concatenate, zip(*parts, strict=True)))


def featurize(message: Message, words: Vocabulary, encoder: Encoder, vector: np.ndarray | None = None) -> Features:
    """`vector` is the text's sentence vector, if the caller has it already."""
    text, anonymized = message.text[:READ_CHARACTERS], message.anonymized[:READ_CHARACTERS]
    ask = find_ask(text)
    vector = encoder.encode(text) if vector is None else vector
    ask_vector = encoder.encode(ask) if 0 < len(ask.split()) < len(text.split()) else vector
    body, subject = words.ids(anonymized), message.subject[:READ_CHARACTERS].lower()
    cues = [
        np.log1p(len(body)) - 3,
        bool(ask),
        "?" in ask,
        subject.startswith("re:"),
        subject.startswith(("fw:", "fwd:")),
    ]
    return Features(
        np.concatenate([vector, ask_vector])[None],
        padded(words.ids(find_ask(anonymized)), ASK_WORDS)[None],
        padded(body, BODY_WORDS)[None],
        padded(words.ids(subject), SUBJECT_WORDS)[None],
        np.array([cues], dtype=np.float32),
        np.array([[0 if signal is None else 2 * signal - 1 for signal in message.signals]], dtype=np.float32),
    )


def padded(ids: Sequence[int], length: int) -> np.ndarray:
    row = np.full(length, PADDING, dtype=np.int32)
    row[: len(ids)] = ids[:length]
    return row


def hashed_grams(features: Features) -> list[np.ndarray]:
    """The buckets of each type of n-gram: unigrams and bigrams of the ask and the body, and subject words."""
    ask, body, subject = features.ask, features.body, features.subject
    return [buckets(ask, 1), buckets(ask, 2, True), buckets(body, 3), buckets(body, 4, True), buckets(subject, 5)]


def buckets(ids: np.ndarray, salt: int, with_previous: bool = False) -> np.ndarray:
    """A bucket for each word of [rows, words], alone or with the word before. Padding stays padding."""
    keys = ids.astype(np.uint64) + np.uint64(salt << 48)
    if with_previous:
        previous = np.roll(ids, 1, axis=1)
        previous[:, 0] = BOUNDARY
        keys += previous.astype(np.uint64) << np.uint64(24)
    keys *= np.uint64(0x9E3779B97F4A7C15)
    keys = (keys ^ (keys >> np.uint64(32))) * np.uint64(0xBF58476D1CE4E5B9)
    return np.where(ids == PADDING, PADDING, 1 + (keys >> np.uint64(40)) % (BUCKETS - 1)).astype(np.int32)
