"""The LSTM encoder-decoder with a recurrent projection: P(reply | message), a word at a time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from smartreply.model.features import Features
from smartreply.model.layers import VECTOR_SCALE, Weights, dense, log_sum_exp, sigmoid
from smartreply.model.vocabulary import BOUNDARY, PADDING

READ_WORDS = 16


class State(NamedTuple):
    """A row for each hypothesis about one message."""

    output: np.ndarray
    memory: np.ndarray

    def take(self, rows: np.ndarray) -> "State":
        return State(self.output[rows], self.memory[rows])


def words_read(features: Features) -> np.ndarray:
    """The start of the ask, or else of the body, backwards: its first word, which tells most, is read last."""
    return np.where(features.ask[:, :1] != PADDING, features.ask[:, :READ_WORDS], features.body[:, :READ_WORDS])[
        :, ::-1
    ]


class Decoder:
    """The decoder, primed with one message."""

    def __init__(self, weights: Weights, features: Features) -> None:
        self._weights = weights
        memory, output = weights["lstm.encoder.projection"].shape
        state = State(np.zeros((1, output), np.float32), np.zeros((1, memory), np.float32))
        words = words_read(features)[0]
        for gates in dense(weights, "lstm.encoder_gates", weights["lstm.words.embeddings"][words[words != PADDING]]):
            state = self._step("lstm.encoder", gates, state)
        summary = np.tanh(dense(weights, "lstm.summary", features.vectors * VECTOR_SCALE))
        self._context = dense(weights, "lstm.context", np.concatenate([summary, state.output], axis=1))
        self.start = state

    def advance(self, state: State, words: np.ndarray) -> tuple[State, np.ndarray]:
        """Feed each hypothesis a word. Gives the log-probabilities [hypotheses, vocabulary] of the next."""
        gates = dense(self._weights, "lstm.decoder_gates", self._weights["lstm.reply_words.embeddings"][words])
        state = self._step("lstm.decoder", gates + self._context, state)
        logits = dense(self._weights, "lstm.next_word", state.output)
        return state, logits - log_sum_exp(logits)

    def score(self, replies: Sequence[Sequence[int]]) -> np.ndarray:
        """log P(reply | message) of each reply in full: the exhaustive way, which needs no trie."""
        totals = np.zeros(len(replies), np.float32)
        live: np.ndarray = np.arange(len(replies))
        state, words = self.start.take(np.zeros_like(live)), np.full(len(live), BOUNDARY)
        for place in range(max(map(len, replies), default=-1) + 1):
            state, log_probabilities = self.advance(state, words)
            words = np.array([replies[row][place] if place < len(replies[row]) else BOUNDARY for row in live])
            totals[live] += log_probabilities[np.arange(len(live)), words]
            going = np.flatnonzero(words != BOUNDARY)
            live, words, state = live[going], words[going], state.take(going)
        return totals

    def _step(self, cell: str, gates: np.ndarray, state: State) -> State:
        gates = gates + state.output @ self._weights[f"{cell}.recurrent"]
        size = state.memory.shape[1]
        opened = sigmoid(gates[:, : 3 * size])
        memory = opened[:, :size] * state.memory + opened[:, size : 2 * size] * np.tanh(gates[:, 3 * size :])
        return State((opened[:, 2 * size :] * np.tanh(memory)) @ self._weights[f"{cell}.projection"], memory)
