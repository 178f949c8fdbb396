"""The matcher: ESIM (Chen and Wang 2019) over the encoder's states for a conversation and a reply."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from smartreply.candidates.encoded import PIECES, Voice
from smartreply.model.features import padded
from smartreply.model.layers import Layers, Tensor, Weights, log_softmax
from smartreply.model.vocabulary import PADDING

PLACES, PROJECTED, WORD = 3 * PIECES, 64, 32
"""The matcher reads so many pieces of a conversation, their states cut to so many dimensions, and then to WORD."""
SAME_PIECE = 3.0
"""How loudly it speaks that two pieces are the very same, which projected states hardly tell of rare ones."""


class Side(NamedTuple):
    """[conversations or replies, places, ...]"""

    states: Tensor
    pieces: Tensor
    rarity: Tensor
    voices: Tensor


def side(voices: Sequence[Voice], weights: Weights) -> Side:
    """One row: of a conversation's three voices, or of a reply's one."""
    places = min(PLACES, len(voices) * PIECES)
    texts = [(number, text) for number, voice in enumerate(voices) for text in voice.texts]
    pieces = padded([piece for _, text in texts for piece in text.pieces[:PIECES]], places)
    speakers = padded([number for number, text in texts for _ in text.states], places)
    read = np.concatenate([text.states for _, text in texts], dtype=np.float32)[:places]
    states = np.zeros((places, PROJECTED), np.float32)
    states[: len(read)] = Layers(weights).dense("projection", read, PROJECTED)
    return Side(*(part[None] for part in (states, pieces, weights["rarity"][pieces], speakers)))


def stacked(rows: Sequence[Side]) -> Side:
    return Side(*map(np.concatenate, zip(*rows, strict=True)))


class _Words(NamedTuple):
    """[conversations, replies for each or 1, places, ...]"""

    vectors: Tensor
    pieces: Tensor
    rarity: Tensor


def match_scores(layers: Layers, conversations: Side, replies: Side, pairs: Tensor) -> Tensor:
    """Of each conversation with the rows of `replies` that its row of `pairs` names."""
    ops = layers.ops
    asked = _Words(*(part[:, None] for part in _words(layers, conversations)))
    asked = asked._replace(
        vectors=asked.vectors + layers.embed("matcher.voices", conversations.voices[:, None], (3, WORD))
    )
    said = _Words(*(ops.take(part, pairs, axis=0) for part in _words(layers, replies)))
    same = _ones(asked.pieces[..., None] == said.pieces[:, :, None], ops)
    energies = asked.vectors @ ops.swapaxes(said.vectors, -1, -2) / 2 + SAME_PIECE * same
    pooled = [
        *_composed(layers, "matcher.conversation", asked, said, energies, same),
        *_composed(layers, "matcher.reply", said, asked, ops.swapaxes(energies, -1, -2), ops.swapaxes(same, -1, -2)),
    ]
    hidden = layers.relu(layers.dense("matcher.hidden", ops.concatenate(pooled, axis=-1), 2 * WORD))
    return layers.dense("matcher.score", hidden, 1)[..., 0]


def _words(layers: Layers, side: Side) -> _Words:
    inputs = layers.ops.concatenate([layers.dropout(side.states, 0.1), side.rarity[..., None]], axis=-1)
    return _Words(layers.ops.tanh(layers.dense("matcher.words", inputs, WORD)), side.pieces, side.rarity)


def _composed(layers: Layers, name: str, own: _Words, other: _Words, energies: Tensor, same: Tensor) -> list[Tensor]:
    """Each piece beside what it attends to, pooled two ways. The states know their neighbours, so no LSTM is needed."""
    ops, present = layers.ops, _ones(own.pieces != PADDING, layers.ops)[..., None]
    attention = ops.exp(log_softmax(energies - 1e4 * _ones(other.pieces == PADDING, ops)[:, :, None], ops))
    aligned, shared = attention @ other.vectors, SAME_PIECE * ops.max(same, axis=-1) * own.rarity
    compared = ops.concatenate([aligned, aligned * own.vectors, shared[..., None]], axis=-1)
    composed = layers.dense(f"{name}.own", own.vectors, WORD) + layers.dense(f"{name}.compared", compared, WORD)
    composed = layers.relu(composed) * present
    return [ops.max(composed, axis=2), ops.sum(composed, axis=2) / (ops.sum(present, axis=2) + 1)]


def _ones(condition: Tensor, ops: Tensor) -> Tensor:
    return ops.where(condition, np.float32(1), np.float32(0))
