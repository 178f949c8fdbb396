"""One way of fitting every network: the layers that serving uses, on Keras variables."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import redirect_stdout
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from smartreply.model.layers import Layers, Tensor, Weights

Batch = Mapping[str, Any]
Loss = Callable[[Layers, Batch], Tensor]
"""Gives the loss of each example."""


def seed_everything(seed: int) -> np.random.Generator:
    keras.utils.set_random_seed(seed)
    return np.random.default_rng(seed)


class Trainable(Layers):
    """Starts from the given weights. Where a vocabulary has grown since, the new rows get initial values."""

    ops = keras.ops

    def __init__(self, weights: Weights) -> None:
        super().__init__(weights)
        self.variables: dict[str, keras.Variable] = {}
        self._seeds = keras.random.SeedGenerator()

    def weight(self, name: str, shape: Sequence[int], initializer: str = "glorot_uniform") -> Tensor:
        if name not in self.variables:
            values = np.array(keras.initializers.get(initializer)(shape))
            if name in self.weights:
                values[tuple(map(slice, self.weights[name].shape))] = self.weights[name]
            self.variables[name] = keras.Variable(values)
        return self.variables[name].value

    def derived(self, name: str, make: Callable[[], Tensor]) -> Tensor:
        return make()

    def times(self, rows: Tensor, matrix: Tensor) -> Tensor:
        return rows @ matrix

    def dropout(self, values: Tensor, rate: float) -> Tensor:
        return keras.random.dropout(values, rate, seed=self._seeds)

    def values(self) -> dict[str, np.ndarray]:
        return {name: variable.numpy() for name, variable in self.variables.items()}


def descend(
    loss: Loss, start: Weights, epoch: Callable[[], Iterable[Batch]], epochs: int, rates: Mapping[str, float]
) -> Iterator[tuple[dict[str, np.ndarray], float]]:
    """The weights and the mean loss after each epoch of AdamW, with warm-up and decay. `rates` go by name prefix."""
    layers, steps = Trainable(start), sum(1 for _ in epoch())
    loss(layers, keras.tree.map_structure(tf.constant, next(iter(epoch()))))
    groups = []
    for prefix, rate in rates.items():
        warm_up = steps * epochs // 16 + 1
        schedule = keras.optimizers.schedules.CosineDecay(0.0, steps * epochs, warmup_target=rate, warmup_steps=warm_up)
        optimizer = keras.optimizers.AdamW(schedule, weight_decay=0.02, global_clipnorm=1)
        groups.append((optimizer, [variable for name, variable in layers.variables.items() if name.startswith(prefix)]))
        optimizer.build(groups[-1][1])

    @tf.function(reduce_retracing=True, autograph=False)
    def step(batch: Batch) -> Tensor:
        with tf.GradientTape() as tape:
            mean = keras.ops.mean(loss(layers, batch))
        gradients = tape.gradient(mean, [variables for _, variables in groups])
        for (optimizer, variables), found in zip(groups, gradients, strict=True):
            optimizer.apply(found, variables)
        return mean

    for _ in range(epochs):
        with redirect_stdout(sys.stderr):
            progress, losses = keras.utils.Progbar(steps, verbose=1 if sys.stderr.isatty() else 0), []
            for batch in epoch():
                losses.append(float(step(batch)))
                progress.update(len(losses))
        yield layers.values(), float(np.mean(losses))
