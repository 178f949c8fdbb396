"""The dual encoder: a message and a reply become points, and their product scores the pair."""

import numpy as np

from smartreply.model.features import Features, hashed_grams
from smartreply.model.layers import VECTOR_SCALE, Weights, bags, dense, relu

LABEL_SCALE = 4.0


def message_points(weights: Weights, features: Features) -> np.ndarray:
    grams = bags(weights, "dual.grams", hashed_grams(features))
    inputs = np.concatenate([features.vectors * VECTOR_SCALE, grams, features.cues], axis=1)
    return dense(weights, "dual.message", relu(dense(weights, "dual.hidden", inputs)))


def reply_points(weights: Weights, vectors: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """From sentence vectors and the rows [replies, 2] of intent and act, so a reply unseen in training has one."""
    offsets = LABEL_SCALE * weights["dual.labels.embeddings"][labels].sum(axis=1)
    return dense(weights, "dual.reply", vectors * VECTOR_SCALE) + offsets


def coverage_logits(weights: Weights, points: np.ndarray) -> np.ndarray:
    """The log-odds that the real reply is like any in the response set."""
    return dense(weights, "dual.covered", points)[:, 0]
