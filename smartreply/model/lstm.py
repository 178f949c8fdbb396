"""The LSTM encoder-decoder with a recurrent projection: P(reply | message), a word at a time."""

from typing import NamedTuple

import numpy as np

from smartreply.model.features import Features
from smartreply.model.layers import Layers, Tensor, log_softmax, sigmoid
from smartreply.model.vocabulary import BOUNDARY, PADDING

MEMORY, OUTPUT, EMBEDDING, SUMMARY = 160, 64, 48, 128


class State(NamedTuple):
    output: Tensor
    memory: Tensor

    def take(self, rows: np.ndarray) -> "State":
        return State(self.output[rows], self.memory[rows])


class Decoder:
    """The decoder, primed with a message for each row, or with one message for all rows."""

    def __init__(self, layers: Layers, features: Features, words: int, reply_words: int) -> None:
        """`words` and `reply_words` are the sizes of the two vocabularies."""
        self._layers, self._reply_words, ops = layers, reply_words, layers.ops
        summary = ops.tanh(layers.dense("lstm.summary", layers.dropout(features.dense, 0.3), SUMMARY))
        state = State(*(ops.zeros((features.opening.shape[0], size), "float32") for size in (OUTPUT, MEMORY)))
        embedded = layers.dropout(layers.embed("lstm.words", features.opening, (words, EMBEDDING)), 0.25)
        # The padding comes first, and gates of zero leave a state of zero as it is.
        gates = layers.dense("lstm.encoder_gates", embedded, 4 * MEMORY)
        gates = ops.where(features.opening[..., None] != PADDING, gates, 0)
        for place in range(features.opening.shape[1]):
            state = self._step("encoder", gates[:, place], state)
        context = layers.dropout(ops.concatenate([summary, state.output], axis=1), 0.25)
        self.start, self._context = state, layers.dense("lstm.context", context, 4 * MEMORY)
        self._word_gates = layers.derived("lstm.word_gates", self._gates_of_every_word)

    def advance(self, state: State, words: Tensor) -> tuple[State, Tensor]:
        """Feed each row a word. Gives the log-probabilities [rows, vocabulary] of the next."""
        layers = self._layers
        state = self._step("decoder", layers.ops.take(self._word_gates, words, axis=0) + self._context, state)
        return state, log_softmax(layers.dense("lstm.next_word", state.output, self._reply_words), layers.ops)

    def score(self, replies: Tensor) -> Tensor:
        """log P(reply | message) for rows of words that end in BOUNDARY: the exhaustive way, which needs no trie."""
        ops, state, words, total = self._layers.ops, self.start, replies[:, 0] * 0 + BOUNDARY, 0
        for place in range(replies.shape[1]):
            state, log_probabilities = self.advance(state, words)
            words = replies[:, place]
            total += ops.where(words != PADDING, ops.take_along_axis(log_probabilities, words[:, None], 1)[:, 0], 0)
        return total

    def _gates_of_every_word(self) -> Tensor:
        embedded = self._layers.embed("lstm.reply_words", np.arange(self._reply_words), (self._reply_words, EMBEDDING))
        return self._layers.dense("lstm.decoder_gates", embedded, 4 * MEMORY)

    def _step(self, cell: str, gates: Tensor, state: State) -> State:
        layers, ops = self._layers, self._layers.ops
        gates = gates + layers.times(
            state.output, layers.weight(f"lstm.{cell}.recurrent", (OUTPUT, 4 * MEMORY), "orthogonal")
        )
        opened = sigmoid(gates[:, : 3 * MEMORY], ops)
        keep, write, read = opened[:, :MEMORY], opened[:, MEMORY : 2 * MEMORY], opened[:, 2 * MEMORY :]
        memory = keep * state.memory + write * ops.tanh(gates[:, 3 * MEMORY :])
        return State(
            layers.times(read * ops.tanh(memory), layers.weight(f"lstm.{cell}.projection", (MEMORY, OUTPUT))), memory
        )
