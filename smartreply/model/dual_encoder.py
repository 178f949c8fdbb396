"""The dual encoder: a message and a reply become points, and their product scores the pair."""

import numpy as np

from smartreply.model.features import Features, hashed_grams
from smartreply.model.layers import VECTOR_SCALE, Weights, bags, dense, relu

LABEL_SCALE = 4.0
STARTER_DUAL = "starter_dual"
"""The name under which a built model keeps the starter's dual encoder."""


def message_points(weights: Weights, features: Features, network: str = "dual") -> np.ndarray:
    grams = bags(weights, f"{network}.grams", hashed_grams(features))
    inputs = np.concatenate([features.vectors * VECTOR_SCALE, grams, features.cues], axis=1)
    return dense(weights, f"{network}.message", relu(dense(weights, f"{network}.hidden", inputs)))


def reply_points(weights: Weights, vectors: np.ndarray, labels: np.ndarray, network: str = "dual") -> np.ndarray:
    """From sentence vectors and the rows [replies, 2] of intent and act, so a reply unseen in training has one."""
    offsets = LABEL_SCALE * weights[f"{network}.labels.embeddings"][labels].sum(axis=1)
    return dense(weights, f"{network}.reply", vectors * VECTOR_SCALE) + offsets


def coverage_logits(weights: Weights, points: np.ndarray) -> np.ndarray:
    """The log-odds that the real reply is like any in the response set."""
    return dense(weights, "dual.covered", points)[:, 0]
