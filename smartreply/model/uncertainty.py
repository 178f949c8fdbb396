"""How unsure the model is, after Wang et al. (2019): draw a latent z several times, and see if the answers agree."""

from typing import NamedTuple

import numpy as np

from smartreply.model.dual_encoder import coverage_logits
from smartreply.model.layers import dense, sigmoid, softmax
from smartreply.model.model import Model

DRAWS = 16


class Doubt(NamedTuple):
    divergence: float
    """The mean Jensen-Shannon divergence of the draws from their average, in nats."""
    confidence: float
    """The chance that the real reply has the average's best intent."""


class Doubter:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._shifts = model.weights["dual.latent.kernel"] @ model.points.T
        self._intents = np.unique([response.intent for response in model.responses], return_inverse=True)[1]
        # The same noise for every message, so that answers repeat. RandomState's stream is frozen across releases.
        self._noise = np.random.RandomState(0).standard_normal((DRAWS, len(self._shifts))).astype(np.float32)

    def doubt(self, point: np.ndarray, logits: np.ndarray) -> Doubt:
        """From the dual encoder's point for a message, and its logits for the responses."""
        if not self._model.responses:
            return Doubt(0.0, 0.0)
        weights = self._model.weights
        hidden = np.tanh(dense(weights, "dual.prior_hidden", point))
        mean, log_variance = np.split(dense(weights, "dual.prior", hidden), 2)
        draws = softmax(logits + (mean + self._noise * np.exp(log_variance / 2)) @ self._shifts)
        average = draws.mean(axis=0)
        divergence = _entropy((draws + average) / 2) - (_entropy(draws) + _entropy(average)) / 2
        covered = sigmoid(coverage_logits(weights, point[None]))[0]
        return Doubt(float(divergence.mean()), float(covered * np.bincount(self._intents, average).max()))


def _entropy(distributions: np.ndarray) -> np.ndarray:
    return -(distributions * np.log(distributions + 1e-12)).sum(axis=-1)
