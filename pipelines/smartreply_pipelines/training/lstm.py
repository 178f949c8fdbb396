"""The LSTM encoder-decoder. Its encoder reads the ask's words, and the sentence vectors feed every decoder step."""

import keras
import numpy as np
from keras import ops

from smartreply.model.features import padded
from smartreply.model.layers import VECTOR_SCALE
from smartreply.model.lstm import words_read
from smartreply.model.model import Model
from smartreply.model.vocabulary import BOUNDARY, PADDING
from smartreply_pipelines.training.examples import REPLY_WORDS, Examples
from smartreply_pipelines.training.learner import Learner, draw_responses
from smartreply_pipelines.training.network import Batch, Tensor

MEMORY, OUTPUT, EMBEDDING, SUMMARY = 160, 64, 48, 128
BLANK_SHARE = 0.05
"""Some messages are blanked, which teaches how likely a reply is after any message: the generic penalty."""
UNCOVERED_WEIGHT = 0.3
"""Of a reply that is like no response, which the search could never offer."""


class ProjectedCell(keras.layers.Layer):
    """An LSTM cell with a recurrent projection. Its input is already multiplied out to the four gates."""

    state_size, output_size = (OUTPUT, MEMORY), OUTPUT

    def build(self, _: object) -> None:
        self.recurrent = self.add_weight((OUTPUT, 4 * MEMORY), "orthogonal", name="recurrent")
        self.projection = self.add_weight((MEMORY, OUTPUT), "glorot_uniform", name="projection")

    def call(self, gates: Tensor, states: list[Tensor]) -> tuple[Tensor, list[Tensor]]:
        output, memory = states
        keep, write, read, new = ops.split(gates + output @ self.recurrent, 4, axis=1)
        memory = ops.sigmoid(keep) * memory + ops.sigmoid(write) * ops.tanh(new)
        output = (ops.sigmoid(read) * ops.tanh(memory)) @ self.projection
        return output, [output, memory]


class Lstm(Learner):
    starter_epochs, rate = 40, 4e-3

    def __init__(self, model: Model) -> None:
        super().__init__(name="lstm")
        self._spellings = np.array([padded([*words, BOUNDARY], REPLY_WORDS) for words in model.spellings])
        self.words = keras.layers.Embedding(len(model.words), EMBEDDING, name="words")
        self.reply_words = keras.layers.Embedding(len(model.reply_words), EMBEDDING, name="reply_words")
        self.encoder_gates = keras.layers.Dense(4 * MEMORY, name="encoder_gates")
        self.decoder_gates = keras.layers.Dense(4 * MEMORY, name="decoder_gates")
        self.encoder = keras.layers.RNN(ProjectedCell(name="encoder"), return_state=True)
        self.encoder.supports_masking = True
        self.decoder = keras.layers.RNN(ProjectedCell(name="decoder"), return_sequences=True)
        self.summary_layer = keras.layers.Dense(SUMMARY, "tanh", name="summary")
        self.context = keras.layers.Dense(4 * MEMORY, name="context")
        # A word that a build adds starts out unlikely.
        rare = keras.initializers.Constant(-3.0)
        self.next_word = keras.layers.Dense(len(model.reply_words), bias_initializer=rare, name="next_word")
        self.dropout, self.vector_dropout = keras.layers.Dropout(0.25), keras.layers.Dropout(0.5)

    def wanted(self, examples: Examples) -> np.ndarray:
        return examples.labels.shares.any(axis=1)

    def batch(self, examples: Examples, random: np.random.Generator, training: bool) -> Batch:
        labels = examples.labels
        # A reply that is a response is learned in that response's wording.
        drawn = np.where(labels.exact >= 0, labels.exact, draw_responses(labels, random))
        as_written = (labels.is_real > 0) & (labels.exact < 0)
        shown = random.random((len(examples), 1)) >= BLANK_SHARE * training
        return {
            "vectors": examples.features.vectors * VECTOR_SCALE * shown,
            "words": words_read(examples.features) * shown,
            "reply": np.where(as_written[:, None], labels.reply_words, self._spellings[drawn]),
            "weight": np.maximum(labels.covered, UNCOVERED_WEIGHT),
        }

    def log_probabilities(self, batch: Batch, training: bool = False) -> Tensor:
        """log P(reply | message) for each row."""
        words = self.dropout(self.words(batch["words"]), training=training)
        _, *state = self.encoder(self.encoder_gates(words), mask=ops.not_equal(batch["words"], PADDING))
        summary = self.summary_layer(self.vector_dropout(batch["vectors"], training=training))
        context = self.context(self.dropout(ops.concatenate([summary, state[0]], axis=1), training=training))
        before = ops.pad(batch["reply"][:, :-1], [[0, 0], [1, 0]], constant_values=BOUNDARY)
        outputs = self.decoder(self.decoder_gates(self.reply_words(before)) + context[:, None], initial_state=state)
        misfit = ops.sparse_categorical_crossentropy(batch["reply"], self.next_word(outputs), from_logits=True)
        return -ops.sum(misfit * ops.cast(ops.not_equal(batch["reply"], PADDING), "float32"), axis=1)

    def example_losses(self, batch: Batch, training: bool) -> Tensor:
        return -batch["weight"] * self.log_probabilities(batch, training)
