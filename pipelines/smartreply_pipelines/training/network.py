"""What the Keras networks share: named weights, and one way of fitting."""

import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import redirect_stdout
from typing import Any

import keras
import numpy as np
from keras import ops

from smartreply.model.features import BUCKETS
from smartreply.model.layers import GRAM_SCALE, Weights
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
        return GRAM_SCALE * ops.concatenate(sums, axis=1)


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
    steps = sum(1 for _ in epoch())
    momentum = 1 - 1 / min(max(steps, 2), 500)
    optimizer = keras.optimizers.AdamW(rate, weight_decay=0.05, global_clipnorm=1, use_ema=True, ema_momentum=momentum)
    network.compile(optimizer, jit_compile=False)
    history: History = {"loss": [], "val_loss": []}
    note(f"Training the {network.name} network")
    # Keras's own `fit` would pass the batches through tf.data, which idles for seconds in every epoch.
    for number in range(epochs):
        with redirect_stdout(sys.stderr):
            progress = keras.utils.Progbar(steps, verbose=1 if sys.stderr.isatty() else 2)
            losses: list[float] = []
            for batch in epoch():
                progress.update(len(losses), finalize=False)
                losses.append(float(network.train_on_batch(batch)))
            latest = network.get_weights()
            optimizer.finalize_variable_values(network.trainable_weights)
            history["loss"].append(float(np.mean(losses)))
            history["val_loss"].append(float(np.mean([network.test_on_batch(batch) for batch in validation])))
            progress.update(steps, [(name, values[-1]) for name, values in history.items()])
        since_best = number - int(np.argmin(history["val_loss"]))
        if not since_best:
            best = network.get_weights()
        elif since_best >= max(1, epochs // 8):
            break
        network.set_weights(latest)
    network.set_weights(best)
    return history
