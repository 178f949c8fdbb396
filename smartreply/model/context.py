"""The context RNN of HRED (Serban et al. 2016): a GRU over the turns says what the newest one leaves to be answered."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from smartreply.model.layers import Layers, Tensor, log_softmax, sigmoid
from smartreply.model.reader import Reading

TURNS = 4
"""The newest message, and those before it that the GRU reads."""
SIZE = 96


class Turns(NamedTuple):
    """[threads, TURNS, ...], oldest first, with the padding in front."""

    states: Tensor
    fit: Tensor
    """The reader's pooled states, and its logits of each kind, for each turn on its own."""
    voice: Tensor
    """1 for the user, -1 for anyone else, 0 for padding."""


class Context(NamedTuple):
    fit: Tensor
    """Chances [threads, kinds]."""
    shares: Tensor
    """[threads, TURNS]: how far a reply answers each turn."""


def as_turns(readings: Sequence[Reading], mine: Sequence[bool]) -> Turns:
    """One thread."""
    fit = np.clip([[*reading.fit.values()] for reading in readings], 1e-5, 1 - 1e-5)
    parts = [reading.state for reading in readings], np.log(fit / (1 - fit)), [[2 * one - 1] for one in mine]
    return Turns(*(np.pad(np.array(part, np.float32), ((TURNS - len(part), 0), (0, 0)))[None] for part in parts))


def in_context(layers: Layers, turns: Turns) -> Context:
    """Attention copies the fit of the turn that is still open, and a gate says how much of the newest one's stays."""
    ops, present = layers.ops, turns.voice != 0
    read = ops.concatenate([turns.states, ops.log1p(100 * sigmoid(turns.fit, ops))], axis=-1)
    vectors = ops.tanh(layers.dense("context.turn", layers.dropout(read, 0.3), SIZE))
    inputs = layers.dense("context.gates", ops.concatenate([vectors, 2 * turns.voice], axis=-1), 3 * SIZE)
    states = [0 * vectors[:, 0]]
    for place in range(TURNS):
        states.append(ops.where(present[:, place], _gru(layers, inputs[:, place], states[-1]), states[-1]))
    last, keys = states[-1], layers.dense("context.keys", ops.stack(states[1:], axis=1), SIZE // 3)
    energies = layers.dense(
        "context.energy", ops.tanh(keys + layers.dense("context.query", last, SIZE // 3)[:, None]), 1
    )
    attention = ops.exp(log_softmax(ops.where(present, energies, -1e4)[..., 0], ops))
    summary = layers.dropout(ops.concatenate([last, (attention[:, None] @ vectors)[:, 0]], axis=1), 0.2)
    logits = (attention[:, None] @ turns.fit)[:, 0] + 4 * layers.dense(
        "context.fit", summary, turns.fit.shape[-1], "zeros"
    )
    gate, newest = sigmoid(layers.dense("context.gate", last, 1), ops), np.eye(TURNS, dtype=np.float32)[-1]
    fit = gate * sigmoid(logits, ops) + (1 - gate) * sigmoid(turns.fit[:, -1], ops)
    return Context(fit, gate * attention + (1 - gate) * newest)


def _gru(layers: Layers, inputs: Tensor, state: Tensor) -> Tensor:
    recurrent = state @ layers.weight("context.recurrent", (SIZE, 3 * SIZE), "orthogonal")
    opened = sigmoid(inputs[:, SIZE:] + recurrent[:, SIZE:], layers.ops)
    reset, keep = opened[:, :SIZE], opened[:, SIZE:]
    return keep * state + (1 - keep) * layers.ops.tanh(inputs[:, :SIZE] + reset * recurrent[:, :SIZE])
