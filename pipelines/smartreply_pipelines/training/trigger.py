"""The trigger net: hashed n-grams, sentence vectors and social signals through three ReLU layers."""

import keras
import numpy as np
from keras import ops

from smartreply.model.trigger import CUES, GRAMS, HIDDEN_LAYERS, VECTORS
from smartreply_pipelines.training.examples import Examples
from smartreply_pipelines.training.learner import Learner, balanced, message_inputs, thinned
from smartreply_pipelines.training.network import Bags, Batch, Tensor

LONG_REPLY_SAY, STARTER_SAY = 0.35, 0.15
"""Against a real message that got a short reply or none. Starter mail says what could be answered, not what is."""


class Trigger(Learner):
    starter_epochs, rate = 16, 1e-3

    def __init__(self) -> None:
        super().__init__(name="trigger")
        self.grams = Bags(12, dropout=0.5)
        self.hidden = [
            keras.layers.Dense(size, "relu", name=name) for size, name in zip((96, 48, 24), HIDDEN_LAYERS, strict=True)
        ]
        self.score = keras.layers.Dense(1, name="score")
        self.dropout, self.vector_dropout = keras.layers.Dropout(0.2), keras.layers.Dropout(0.5)

    def wanted(self, examples: Examples) -> np.ndarray:
        return ~np.isnan(examples.labels.short)

    def batch(self, examples: Examples, random: np.random.Generator, training: bool) -> Batch:
        features, short = thinned(examples.features, random) if training else examples.features, examples.labels.short
        say = np.where(np.isin(short, (0, 1)), 1, LONG_REPLY_SAY) * np.where(examples.labels.is_real, 1, STARTER_SAY)
        balance = balanced(short > 0, say)
        return message_inputs(features) | {"signals": features.signals, "short": short, "balance": balance}

    def logits(self, batch: Batch, training: bool = False) -> Tensor:
        vectors = self.vector_dropout(batch["vectors"], training=training)
        grams = self.grams(batch["grams"][:-1], training=training)
        values = ops.concatenate([VECTORS * vectors, GRAMS * grams, CUES * batch["cues"], batch["signals"]], axis=1)
        for layer in self.hidden:
            values = self.dropout(layer(values), training=training)
        return self.score(values)[:, 0]

    def example_losses(self, batch: Batch, training: bool) -> Tensor:
        logits = self.logits(batch, training)
        return batch["balance"] * ops.binary_crossentropy(batch["short"], logits, from_logits=True)
