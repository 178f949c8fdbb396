"""The trigger: will this message get a short reply?"""

import numpy as np

from smartreply.model.features import Features, hashed_grams
from smartreply.model.layers import VECTOR_SCALE, Weights, bags, dense, relu, sigmoid

HIDDEN_LAYERS = ("first", "second", "third")


def trigger_scores(weights: Weights, features: Features) -> np.ndarray:
    grams = bags(weights, "trigger.grams", hashed_grams(features))
    values = np.concatenate([features.vectors * VECTOR_SCALE, grams, features.cues, features.signals], axis=1)
    for layer in HIDDEN_LAYERS:
        values = relu(dense(weights, f"trigger.{layer}", values))
    return sigmoid(dense(weights, "trigger.score", values))[:, 0]
