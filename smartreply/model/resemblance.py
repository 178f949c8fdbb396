"""Whether a message is more like the user's mail (1) or like the starter corpus (0).

One set of weights cannot serve both well, so a built model keeps the starter's dual encoder beside the adapted one,
and this weighs the two for each message.
"""

import numpy as np

from smartreply.model.features import Features, hashed_grams
from smartreply.model.layers import VECTOR_SCALE, Weights, bags, dense, sigmoid


def is_adapted(weights: Weights) -> bool:
    return "resemblance.score.kernel" in weights


def resemblance(weights: Weights, features: Features) -> np.ndarray:
    if not is_adapted(weights):
        return np.zeros(len(features.body), np.float32)
    inputs = np.concatenate([features.vectors * VECTOR_SCALE, features.cues], axis=1)
    grams = bags(weights, "resemblance.grams", hashed_grams(features)).sum(axis=1)
    return sigmoid(dense(weights, "resemblance.score", inputs)[:, 0] + grams)
