"""The trigger: will this message get a short reply?"""

import numpy as np

from smartreply.model.features import Features, hashed_grams
from smartreply.model.layers import VECTOR_SCALE, Weights, bags, dense, relu, sigmoid

HIDDEN_LAYERS = ("first", "second", "third")
VECTORS, GRAMS, CUES = 0.15, 0.12, 3.0
"""How loudly each input speaks. What a message is about changes from month to month, and its form does not;
for that reason the subject's words are left out altogether."""


def trigger_scores(weights: Weights, features: Features) -> np.ndarray:
    grams = GRAMS * bags(weights, "trigger.grams", hashed_grams(features)[:-1])
    values = np.concatenate(
        [VECTORS * VECTOR_SCALE * features.vectors, grams, CUES * features.cues, features.signals], axis=1
    )
    for layer in HIDDEN_LAYERS:
        values = relu(dense(weights, f"trigger.{layer}", values))
    return sigmoid(dense(weights, "trigger.score", values))[:, 0]
