"""A reply that can be suggested."""

import hashlib
from dataclasses import dataclass, field
from typing import Literal

from smartreply.text.tokens import normalize

Polarity = Literal["positive", "negative", "neutral"]
Origin = Literal["bundled", "mined", "added", "answer", "own", "candidate"]

SLOT = "{when}"
"""Stands for a day, date or time copied from the message. A reply is never shown with it unfilled."""
MAX_CHARACTERS = 5_000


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
    """The sentence vectors of messages that it has answered, as little-endian half floats."""


def response_id(first_wording: str) -> str:
    """An id that outlives rebuilds and rewording, since it depends on nothing else."""
    return hashlib.sha256(normalize(first_wording).encode()).hexdigest()[:12]
