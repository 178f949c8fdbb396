"""Texts as the unchanged encoder reads them, so that what a build learns from them outlives the reader."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from smartreply.mail.email import Turn
from smartreply.message import READ_CHARACTERS
from smartreply.model.encoder import MAX_PIECES, load_encoder
from smartreply.model.layers import DIMENSION

PIECES, TURNS = 30, 3
"""The encoder reads so much of a reply or an earlier turn, and so many of those turns. Word overlap reads them all."""
REMEMBERED = 1_024
"""Texts. A thread brings its turns again with each message, and a host often its candidates."""


class Encoded(NamedTuple):
    pieces: list[int]
    states: np.ndarray
    """Of the first PIECES."""
    vector: np.ndarray


class Voice(NamedTuple):
    """What one side said, newest first."""

    texts: Sequence[Encoded]
    pieces: list[int]
    """Of its older turns too."""

    @property
    def vector(self) -> np.ndarray:
        return unit(sum((text.vector for text in self.texts), _NOTHING))


class Conversation(NamedTuple):
    newest: Voice
    mine: Voice
    theirs: Voice


_NOTHING = np.zeros(DIMENSION, np.float32)


def conversation_of(text: str, turns: Sequence[Turn]) -> Conversation:
    def voice(mine: bool) -> Voice:
        texts = [encoded(turn.body) for turn in turns[: -TURNS - 1 : -1] if turn.mine == mine]
        return Voice(texts, spoken(turns, mine))

    return Conversation(voice_of(text, MAX_PIECES), voice(True), voice(False))


def spoken(turns: Sequence[Turn], mine: bool) -> list[int]:
    return [piece for turn in reversed(turns) if turn.mine == mine for piece in pieces_of(turn.body)]


def voice_of(text: str, length: int = PIECES) -> Voice:
    one = encoded(text, length)
    return Voice([one], one.pieces)


def pieces_of(text: str) -> list[int]:
    return load_encoder().pieces(text[:READ_CHARACTERS])


def encoded(text: str, length: int = PIECES) -> Encoded:
    pieces = pieces_of(text)
    return Encoded(pieces, *_states_and_vector(tuple(pieces[:length])))


@lru_cache(REMEMBERED)
def _states_and_vector(pieces: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
    states = load_encoder().states(pieces)
    return states[1:-1][:PIECES].astype(np.float16), unit(states.mean(axis=0))


def unit(vector: np.ndarray) -> np.ndarray:
    return vector / (np.linalg.norm(vector) or 1)
