"""A linear model that tells the user's mail from starter mail."""

import keras
import numpy as np
from keras import ops

from smartreply_pipelines.training.examples import Examples
from smartreply_pipelines.training.learner import Learner, balanced, message_inputs, thinned
from smartreply_pipelines.training.network import Bags, Batch, Tensor


class Resemblance(Learner):
    rate = 4e-3

    def __init__(self) -> None:
        super().__init__(name="resemblance")
        self.grams = Bags(1, dropout=0.3)
        self.score = keras.layers.Dense(1, kernel_initializer="zeros", name="score")
        self.dropout = keras.layers.Dropout(0.3)

    def wanted(self, examples: Examples) -> np.ndarray:
        return examples.labels.shares.any(axis=1)

    def batch(self, examples: Examples, random: np.random.Generator, training: bool) -> Batch:
        is_real = examples.labels.is_real
        inputs = message_inputs(thinned(examples.features, random) if training else examples.features)
        return inputs | {
            "is_real": is_real.astype(np.float32),
            "balance": balanced(is_real > 0, np.ones(len(examples))),
        }

    def logits(self, batch: Batch, training: bool = False) -> Tensor:
        inputs = ops.concatenate([self.dropout(batch["vectors"], training=training), batch["cues"]], axis=1)
        return self.score(inputs)[:, 0] + ops.sum(self.grams(batch["grams"], training=training), axis=1)

    def example_losses(self, batch: Batch, training: bool) -> Tensor:
        logits = self.logits(batch, training)
        return batch["balance"] * ops.binary_crossentropy(batch["is_real"], logits, from_logits=True)
