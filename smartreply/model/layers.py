"""The layers of the Keras networks, in NumPy. A weight's name is "network.layer.part"."""

from collections.abc import Mapping, Sequence

import numpy as np

from smartreply.model.encoder import DIMENSION
from smartreply.model.vocabulary import PADDING

Weights = Mapping[str, np.ndarray]

VECTOR_SCALE = DIMENSION**0.5 / 2
"""Brings the entries of a unit vector to the size that the other inputs have."""
GRAM_SCALE = 10.0
"""An n-gram is seen far less often than a dense input, so its weights must count for more to learn as fast."""


def dense(weights: Weights, layer: str, inputs: np.ndarray) -> np.ndarray:
    return inputs @ weights[f"{layer}.kernel"] + weights[f"{layer}.bias"]


def bags(weights: Weights, layer: str, grams: Sequence[np.ndarray]) -> np.ndarray:
    """The embeddings of each type of n-gram, summed, and scaled so that long mail does not shout."""
    sums = []
    for buckets in grams:
        present = (buckets != PADDING).astype(np.float32)
        present /= np.sqrt(np.maximum(present.sum(axis=1, keepdims=True), 1))
        sums.append((present[:, None] @ weights[f"{layer}.embeddings"][buckets])[:, 0])
    return GRAM_SCALE * np.concatenate(sums, axis=1)


def relu(values: np.ndarray) -> np.ndarray:
    return np.maximum(values, 0)


def sigmoid(values: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * values)


def log_sum_exp(logits: np.ndarray) -> np.ndarray:
    top = logits.max(axis=-1, keepdims=True)
    return top + np.log(np.exp(logits - top).sum(axis=-1, keepdims=True))


def softmax(logits: np.ndarray) -> np.ndarray:
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)
