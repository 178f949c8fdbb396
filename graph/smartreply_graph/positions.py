"""Places on the review page's map: t-SNE lays out the intents, and each reply lies beside its own or the nearest."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from smartreply_graph.members import ResponseSet

_SPREAD = 0.012
"""The usual distance of a reply from its intent's place, as a share of the map's width."""


def with_positions(found: ResponseSet) -> ResponseSet:
    from sklearn.manifold import TSNE
    from threadpoolctl import threadpool_limits

    rows = defaultdict(list)
    for index, member in enumerate(found.members):
        rows[member.intent].append(index)
    rows.pop("", None)
    centres = np.array([found.vectors[own].mean(axis=0) for own in rows.values()])
    centres /= np.linalg.norm(centres, axis=1, keepdims=True)
    with threadpool_limits(1):  # On a busy machine, its threads spend longer waiting for each other than working.
        places = TSNE(perplexity=10, max_iter=350, random_state=found.random_seed).fit_transform(centres)
    homes = (found.vectors @ centres.T).argmax(axis=1)
    for home, own in enumerate(rows.values()):
        homes[own] = home
    # A random projection of what sets a reply apart keeps similar replies together.
    directions = np.random.default_rng(found.random_seed).normal(size=(centres.shape[1], 2))
    offsets = (found.vectors - centres[homes]) @ directions
    points = _in_unit_square(_in_unit_square(places)[homes] + _SPREAD * offsets / offsets.std()).round(3).tolist()
    return replace(found, members=[replace(one, position=xy) for one, xy in zip(found.members, points, strict=True)])


def _in_unit_square(points: np.ndarray) -> np.ndarray:
    return (points - points.min(axis=0)).astype(float) / np.ptp(points, axis=0)
