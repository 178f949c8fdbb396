"""What the networks are written in. Serving runs them on NumPy; training swaps in Keras's operations and variables."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from smartreply.model.vocabulary import PADDING

Weights = Mapping[str, np.ndarray]
Tensor = Any

DIMENSION = 384
"""Of the encoder's states and vectors."""
VECTOR_SCALE = DIMENSION**0.5 / 2
"""Brings the entries of a unit vector to the size that the other inputs have."""
BUCKETS = 1 << 15
GRAM_SCALE = 10.0
"""An n-gram is seen far less often than a dense input, so its weights must count for more to learn as fast."""


class Layers:
    """Layers over weights that are named "network.layer.part"."""

    ops: Any = np

    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self._derived: dict[str, Tensor] = {}

    def weight(self, name: str, shape: Sequence[int], initializer: str = "glorot_uniform") -> Tensor:
        """The shape and the initializer matter only to training, which makes the weight on first use."""
        return self.weights[name]

    def derived(self, name: str, make: Callable[[], Tensor]) -> Tensor:
        """What hangs on the weights alone is worked out once, unless they are being trained."""
        if name not in self._derived:
            self._derived[name] = make()
        return self._derived[name]

    def dropout(self, values: Tensor, rate: float) -> Tensor:
        return values

    def dense(self, name: str, inputs: Tensor, size: int, initializer: str = "glorot_uniform") -> Tensor:
        kernel = self.weight(f"{name}.kernel", (inputs.shape[-1], size), initializer)
        return self.times(inputs, kernel) + self.weight(f"{name}.bias", (size,), "zeros")

    def times(self, rows: Tensor, matrix: Tensor) -> Tensor:
        """Row by row, which keeps BLAS on the caller's thread: waking its others costs more than these products."""
        return (rows[..., None, :] @ matrix)[..., 0, :]

    def embed(self, name: str, ids: Tensor, shape: Sequence[int], initializer: str = "random_uniform") -> Tensor:
        return self.ops.take(self.weight(f"{name}.embeddings", shape, initializer), ids, axis=0)

    def bags(self, name: str, grams: Tensor, types: np.ndarray, size: int) -> Tensor:
        """The embeddings of each type of n-gram, summed, and scaled so that long mail does not shout.

        `grams` are buckets [rows, places], and `types` is a mask [types, places].
        """
        ops = self.ops
        present = ops.where(grams[:, None] != PADDING, types, np.float32(0))
        present = self.dropout(present / ops.sqrt(ops.maximum(ops.sum(present, axis=2, keepdims=True), 1)), 0.5)
        sums = present @ self.embed(name, grams, (BUCKETS, size), "zeros")
        # A stored model's embeddings may have another size.
        return GRAM_SCALE * ops.reshape(sums, (-1, len(types) * sums.shape[-1]))

    def relu(self, values: Tensor) -> Tensor:
        return self.ops.maximum(values, 0)


def sigmoid(values: Tensor, ops: Any = np) -> Tensor:
    return 0.5 + 0.5 * ops.tanh(0.5 * values)


def log_softmax(logits: Tensor, ops: Any = np) -> Tensor:
    shifted = logits - ops.max(logits, axis=-1, keepdims=True)
    return shifted - ops.log(ops.sum(ops.exp(shifted), axis=-1, keepdims=True))


def softmax(logits: np.ndarray) -> np.ndarray:
    return np.exp(log_softmax(logits))
