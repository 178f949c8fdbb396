"""The screen: is a text sensitive, automated, or in need of a real answer?

Grave news is often one sentence of an ordinary mail, and a sentence vector averages it away. So each word piece is
scored in its context and the strongest counts. The screen is trained on the starter corpus, and no build changes it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from smartreply.model.encoder import MAX_PIECES, Encoder, sentence_vector
from smartreply.model.features import buckets, padded
from smartreply.model.layers import VECTOR_SCALE, Weights, bags, dense, relu, sigmoid

OVERLAP = 24
ENCODED_WINDOWS = 8
"""N-grams read every window of a text. The encoder reads the first, and those whose n-grams look gravest."""
SUBJECT_PIECES = 24


class Risks(NamedTuple):
    sensitive: float
    automated: float
    needs_answer: float


def screen(weights: Weights, encoder: Encoder, subject: str, text: str) -> tuple[Risks, np.ndarray]:
    """The risks, and the text's sentence vector, which comes of the same encoder pass."""
    parts = windows(encoder.pieces(text))
    subjects = np.tile(padded(encoder.pieces(subject), SUBJECT_PIECES), (len(parts), 1))
    logits = gram_logits(weights, np.array([padded(part, MAX_PIECES) for part in parts]), subjects)
    read = [0, *(1 + np.argsort(-logits[1:, 0], kind="stable")[: ENCODED_WINDOWS - 1]).tolist()]
    states = [encoder.states(parts[window]) for window in read]
    scores = sigmoid(logits[read] + [state_logits(weights, window) for window in states])
    return Risks(float(scores[:, 0].max()), *scores[0, 1:].tolist()), sentence_vector(states[0])


def windows(pieces: Sequence[int]) -> list[Sequence[int]]:
    return [pieces[at : at + MAX_PIECES] for at in range(0, max(len(pieces) - OVERLAP, 1), MAX_PIECES - OVERLAP)]


def piece_grams(pieces: np.ndarray, subjects: np.ndarray) -> list[np.ndarray]:
    """A word means the same in the subject as in the text."""
    return [buckets(pieces, 1), buckets(pieces, 2, True), buckets(subjects, 1)]


def gram_logits(weights: Weights, pieces: np.ndarray, subjects: np.ndarray) -> np.ndarray:
    return bags(weights, "screen.grams", piece_grams(pieces, subjects)).reshape(len(pieces), 3, -1).sum(axis=1)


def state_logits(weights: Weights, states: np.ndarray) -> np.ndarray:
    return dense(weights, "screen.risks", relu(dense(weights, "screen.detectors", scaled(states))).max(axis=0))


def scaled(states: np.ndarray) -> np.ndarray:
    return states * (VECTOR_SCALE / np.linalg.norm(states, axis=-1, keepdims=True))
