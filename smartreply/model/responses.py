"""A reply that can be suggested."""

import hashlib
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from smartreply.model.layers import DIMENSION
from smartreply.text.tokens import normalize

Polarity = Literal["positive", "negative", "neutral"]
Origin = Literal["bundled", "mined", "added", "answer", "own", "candidate"]

SLOTS = WHEN, OPTION, ECHO = "{when}", "{option}", "{echo}"
"""Filled from the message: a day or time, a thing on offer, the question's pronoun and verb. Never shown unfilled."""
MAX_CHARACTERS = 5_000


class Key(NamedTuple):
    """A response as the experts know it. Rewording it to say something else makes another key."""

    id: str
    meaning: str
    act: str


@dataclass(frozen=True)
class Response:
    id: str
    text: str
    intent: str
    act: str
    """The broad family of the intent, such as "yes", "commit" or "thanks"."""
    polarity: Polarity
    count: int = 0
    """How often the training mail opens a reply with it."""
    origin: Origin = "bundled"
    title: str = ""
    """Of a saved answer."""
    answered: bytes = field(default=b"", repr=False)
    vectors: bytes = field(default=b"", repr=False)
    """Packed sentence vectors: of messages that it has answered; and of its text, then of its title."""
    kind: str = ""
    """The reader's name for what it says. Without one, it is offered on the evidence of its vectors alone."""
    tone: str = ""
    """Of a bundled wording that was written for one."""

    @property
    def key(self) -> Key:
        return Key(self.id, self.meaning, self.act)

    @property
    def meaning(self) -> str:
        return self.kind or response_id(self.text)


def response_id(first_wording: str) -> str:
    """An id that outlives rebuilds and rewording, since it depends on nothing else."""
    return hashlib.sha256(normalize(first_wording).encode()).hexdigest()[:12]


def packed(vectors: np.ndarray) -> bytes:
    return vectors.astype("<f2").tobytes()


def unpacked(content: bytes) -> np.ndarray:
    return np.frombuffer(content, "<f2").reshape(-1, DIMENSION).astype(np.float32)
