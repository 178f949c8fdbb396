"""What speaks for a candidate before any training: its fit, and its likeness to what was said."""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from smartreply.candidates.encoded import REMEMBERED, Conversation, Voice, pieces_of, unit, voice_of
from smartreply.mail.email import Email
from smartreply.model.encoder import VOCABULARY
from smartreply.model.folder import load_starter
from smartreply.model.matching import Match, Matcher, opener

FIRST_WORD = 1_996
"""From this one on, the encoder's word pieces stand in order of frequency."""
USUAL_RARITY = np.square(np.log1p(np.maximum(np.arange(VOCABULARY) - FIRST_WORD, 1)) / np.log(VOCABULARY), dtype="f4")
"""From 0 to 1, by Zipf's law. A build counts its own."""
REPEATS = 0.9
"""The cosine at which a candidate says again what the user has said, and so loses all its evidence."""


class Reply(NamedTuple):
    voice: Voice
    like: Match
    """The bundled replies that its first sentence resembles."""


@lru_cache(REMEMBERED)
def reply_of(candidate: str) -> Reply:
    """Read without its greeting and sign-off, as the replies are that a build learns from."""
    text = Email(candidate).text or candidate
    voice, sentence = voice_of(text), opener(text)
    whole, length = voice.texts[0], len(pieces_of(sentence))
    # The states of the first sentence stand in for a pass over it.
    is_whole = not 0 < length < len(whole.pieces)
    vector = whole.vector if is_whole else unit(whole.states[:length].mean(axis=0, dtype=np.float32))
    return Reply(voice, _bundled().match(sentence, vector))


def evidence(
    conversation: Conversation, fit: Mapping[str, float], replies: Sequence[Reply], rarity: np.ndarray
) -> np.ndarray:
    """[replies, 8]: the cosine and the word overlap with each voice; how far it is known to fit, and known not to."""
    vectors = np.array([reply.voice.vector for reply in replies])
    cosines = vectors @ np.array([voice.vector for voice in conversation]).T
    heard = np.array([_weighted(voice, rarity) for voice in conversation])
    overlaps = np.array([heard[:, own] @ unit(rarity[own]) for own in ([*{*one.voice.pieces}] for one in replies)])
    is_new = np.all([vectors @ said.vector < REPEATS for said in conversation.mine.texts], axis=0)
    bundled = _bundled().responses
    fits = np.array([like.shares @ [fit[bundled[number].kind] for number in like.numbers] for _, like in replies])
    known = np.array([like.strength for _, like in replies])
    return np.column_stack([cosines, overlaps, known * fits, known * (1 - fits)]) * np.reshape(is_new, (-1, 1))


def _weighted(voice: Voice, rarity: np.ndarray) -> np.ndarray:
    """Its TF-IDF vector, in which a piece counts once."""
    vector, own = np.zeros_like(rarity), [*{*voice.pieces}]
    vector[own] = unit(rarity[own])
    return vector


@cache
def _bundled() -> Matcher:
    return Matcher(load_starter().responses)
