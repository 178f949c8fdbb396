"""What the Keras networks share: named weights, and one way of fitting."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import redirect_stdout
from typing import Any

import keras
import numpy as np
from keras import ops

from smartreply.model.features import BUCKETS
from smartreply.model.layers import Weights
from smartreply.model.vocabulary import PADDING
from smartreply.terminal import note

Tensor = Any
Batch = dict[str, Any]
History = dict[str, list[float]]


class Bags(keras.layers.Embedding):
    """The embeddings of each type of n-gram, summed."""

    def __init__(self, size: int, dropout: float) -> None:
        super().__init__(BUCKETS, size, embeddings_initializer="zeros", name="grams")
        self._dropout = keras.layers.Dropout(dropout)

    def call(self, grams: Sequence[Tensor], training: bool = False) -> Tensor:
        sums = []
        for buckets in grams:
            present = ops.cast(ops.not_equal(buckets, PADDING), "float32")
            present /= ops.sqrt(ops.maximum(ops.sum(present, axis=1, keepdims=True), 1))
            sums.append(ops.einsum("bw,bwd->bd", self._dropout(present, training=training), super().call(buckets)))
        return ops.concatenate(sums, axis=1)


class Network(keras.Model):
    def example_losses(self, batch: Batch, training: bool) -> Tensor:
        raise NotImplementedError

    def call(self, batch: Batch, training: bool = False) -> Tensor:
        losses = self.example_losses(batch, training)
        self.add_loss(ops.mean(losses))
        return losses

    def named_weights(self) -> dict[str, np.ndarray]:
        return {name: variable.numpy() for name, variable in self._variables_by_name().items()}

    def load_named(self, weights: Weights) -> None:
        """Where a vocabulary has grown since, the new rows keep their initial values."""
        for name, variable in self._variables_by_name().items():
            value = variable.numpy()
            value[tuple(map(slice, weights[name].shape))] = weights[name]
            variable.assign(value)

    def _variables_by_name(self) -> dict[str, keras.Variable]:
        return {".".join([self.name, *variable.path.split("/")[-2:]]): variable for variable in self.trainable_weights}


def fit(
    network: Network, epoch: Callable[[], Iterable[Batch]], validation: Sequence[Batch], epochs: int, rate: float
) -> History:
    """Train until the validation loss stops falling, and keep the best epoch's running average of the weights."""

    def endlessly(batches: Callable[[], Iterable[Batch]]) -> Iterator[tuple[Batch]]:
        while True:
            yield from ((batch,) for batch in batches())

    steps = sum(1 for _ in epoch())
    note(f"Training the {network.name} network")
    momentum = 1 - 1 / min(max(steps, 2), 500)
    network.compile(
        keras.optimizers.AdamW(rate, weight_decay=0.05, global_clipnorm=1.0, use_ema=True, ema_momentum=momentum),
        jit_compile=False,
    )
    stopping = keras.callbacks.EarlyStopping(patience=max(1, epochs // 8), restore_best_weights=True)
    with redirect_stdout(sys.stderr):
        history = network.fit(
            endlessly(epoch),
            steps_per_epoch=steps,
            epochs=epochs,
            validation_data=endlessly(lambda: validation),
            validation_steps=len(validation),
            callbacks=[keras.callbacks.SwapEMAWeights(swap_on_epoch=True), stopping],
            shuffle=False,
            verbose=1 if sys.stderr.isatty() else 2,
        )
    return {name: [float(value) for value in values] for name, values in history.history.items()}
