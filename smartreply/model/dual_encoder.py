"""The dual encoder: a message and a reply become points, and their product scores the pair."""

import numpy as np

from smartreply.model.features import GRAM_TYPES, Features
from smartreply.model.layers import VECTOR_SCALE, Layers, Tensor

POINT, LABEL_SCALE = 96, 4.0


def message_points(layers: Layers, features: Features) -> Tensor:
    grams = layers.bags("dual.grams", features.grams, GRAM_TYPES, 8)
    inputs = layers.ops.concatenate([layers.dropout(features.dense, 0.3), grams, features.cues], axis=1)
    hidden = layers.dropout(layers.relu(layers.dense("dual.hidden", inputs, 256)), 0.4)
    return layers.dense("dual.message", hidden, POINT)


def reply_points(layers: Layers, vectors: Tensor, labels: np.ndarray) -> Tensor:
    """From the replies' sentence vectors, and their rows [replies, 2] in a table of meanings and acts."""
    offsets = layers.embed("dual.labels", labels, (labels.max(initial=0) + 1, POINT), "zeros")
    return layers.dense("dual.reply", vectors * VECTOR_SCALE, POINT, "zeros") + LABEL_SCALE * layers.ops.sum(offsets, 1)
