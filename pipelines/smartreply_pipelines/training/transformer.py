"""all-MiniLM-L6-v2 in Keras, and its weights as the tensors of the ONNX graph that serves them."""

import numpy as np
import safetensors.numpy
from huggingface_hub import hf_hub_download
from keras import ops

from smartreply.model.layers import DIMENSION, Layers, Tensor, Weights

REPOSITORY, REVISION = "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
LAYERS, HEADS, WIDE = 6, 12, 4 * DIMENSION
MATRICES = {
    "attention.self.query": 787,
    "attention.self.key": 788,
    "attention.self.value": 791,
    "attention.output.dense": 797,
    "intermediate.dense": 798,
    "output.dense": 799,
}
NUMBERS_PER_LAYER = 13
"""The graph names its matrices by number. These are the first layer's."""
LEVELS = 64
"""Seven bits, as in the hub's graph: with eight, sums overflow on processors without VNNI."""


def pretrained() -> dict[str, np.ndarray]:
    weights = safetensors.numpy.load_file(
        hf_hub_download(REPOSITORY, "model.safetensors", revision=REVISION, token=False)
    )
    kernels = {name: values for name, values in weights.items() if name.startswith("encoder") and values.ndim == 2}
    return weights | {name.replace(".weight", ".kernel"): values.T for name, values in kernels.items()}


def transformer(layers: Layers, pieces: Tensor, present: Tensor) -> Tensor:
    """States [mails, pieces, DIMENSION]. The embeddings stay frozen."""
    mails, length = ops.shape(pieces)
    words, places, types = (
        layers.weights[f"embeddings.{n}_embeddings.weight"] for n in ("word", "position", "token_type")
    )
    embedded = ops.take(words, pieces, axis=0) + ops.take(places + types[0], ops.arange(length), axis=0)
    scale, shift = (layers.weights[f"embeddings.LayerNorm.{part}"] for part in ("weight", "bias"))
    states = _standardized(ops.reshape(embedded, (-1, DIMENSION))) * scale + shift
    hidden = 1e4 * (present[:, None, None] - 1)

    def by_head(name: str) -> Tensor:
        values = ops.reshape(layers.dense(name, states, DIMENSION), (mails, length, HEADS, DIMENSION // HEADS))
        return ops.transpose(values, (0, 2, 1, 3))

    def added(name: str, values: Tensor) -> Tensor:
        total = _standardized(states + layers.dense(f"{name}.dense", values, DIMENSION))
        scale, shift = (layers.weight(f"{name}.LayerNorm.{part}", (DIMENSION,)) for part in ("weight", "bias"))
        return total * scale + shift

    for name in (f"encoder.layer.{number}" for number in range(LAYERS)):
        query, key, value = (by_head(f"{name}.attention.self.{part}") for part in ("query", "key", "value"))
        attention = ops.softmax(query @ ops.swapaxes(key, 2, 3) * (DIMENSION / HEADS) ** -0.5 + hidden)
        attended = ops.reshape(ops.transpose(attention @ value, (0, 2, 1, 3)), (-1, DIMENSION))
        states = added(f"{name}.attention.output", attended)
        states = added(f"{name}.output", ops.gelu(layers.dense(f"{name}.intermediate.dense", states, WIDE), False))
    return ops.reshape(states, (mails, length, DIMENSION))


def as_graph_tensors(weights: Weights) -> dict[str, np.ndarray]:
    """Each of the encoder's matrices as integers, with a scale per column. Other weights keep their names."""
    tensors = dict(weights)
    for layer in range(LAYERS):
        for part, number in MATRICES.items():
            kernel = tensors.pop(f"encoder.layer.{layer}.{part}.kernel")
            name, scale = f"onnx::MatMul_{number + NUMBERS_PER_LAYER * layer}", np.abs(kernel).max(axis=0) / LEVELS
            tensors |= {f"{name}_quantized": np.round(kernel / scale).astype(np.int8), f"{name}_scale": scale}
    return tensors


def _standardized(values: Tensor) -> Tensor:
    centred = values - ops.mean(values, axis=1, keepdims=True)
    return centred * ops.rsqrt(ops.mean(centred * centred, axis=1, keepdims=True) + 1e-12)
