"""What the networks that learn from the user's mail have in common."""

import numpy as np

from smartreply.model.features import Features, hashed_grams
from smartreply.model.layers import VECTOR_SCALE
from smartreply_pipelines.training.examples import Examples, Labels
from smartreply_pipelines.training.network import Batch, Network

WITHOUT_SUBJECT = 0.4


class Learner(Network):
    starter_epochs: int
    rate: float

    def wanted(self, examples: Examples) -> np.ndarray:
        """A mask of the examples that teach this network."""
        raise NotImplementedError

    def batch(self, examples: Examples, random: np.random.Generator, training: bool) -> Batch:
        raise NotImplementedError


def message_inputs(features: Features) -> Batch:
    return {"vectors": features.vectors * VECTOR_SCALE, "grams": tuple(hashed_grams(features)), "cues": features.cues}


def thinned(features: Features, random: np.random.Generator) -> Features:
    """Callers often know no subject and only some signals, so training must often do without."""
    subject = features.subject * (random.random((len(features.subject), 1)) > WITHOUT_SUBJECT)
    known = (random.random(features.signals.shape) > 0.3) & (random.random((len(subject), 1)) > 0.4)
    return features._replace(subject=subject, signals=features.signals * known)


def balanced(positive: np.ndarray, say: np.ndarray) -> np.ndarray:
    """Weights in proportion to `say`, under which both classes of a batch weigh the same."""
    return (say / np.where(positive, np.mean(say * positive), np.mean(say * ~positive)) / 2).astype(np.float32)


def draw_responses(labels: Labels, random: np.random.Generator) -> np.ndarray:
    """One fitting response for each message, drawn by its share."""
    picks = (labels.shares * random.exponential(size=labels.shares.shape) ** -1).argmax(axis=1)
    return labels.numbers[np.arange(len(picks)), picks]
