"""Approximate nearest neighbours, from USearch's HNSW index."""

from typing import cast

import numpy as np

PARAPHRASE = 0.8
"""The cosine from which two sentences say the same."""

Neighbour = tuple[int, float]
"""A row, and its cosine with the row whose neighbour it is."""


def neighbours(vectors: np.ndarray, count: int, min_cosine: float) -> list[list[Neighbour]]:
    """For each unit vector, up to `count` others that are close enough, the closest first."""
    from usearch.index import BatchMatches, Index

    if len(vectors) < 2:
        return [[] for _ in vectors]
    index = Index(ndim=vectors.shape[1], metric="ip", dtype="f32", expansion_add=64)
    index.add(np.arange(len(vectors)), vectors, threads=1)  # With more threads, each run gives another index.
    found = cast(BatchMatches, index.search(vectors, count + 1))
    rows = zip(found.keys.tolist(), found.distances.tolist(), found.counts.tolist(), strict=True)
    near = (zip(keys[:size], distances[:size], strict=True) for keys, distances, size in rows)
    return [
        [(other, 1 - distance) for other, distance in pairs if other != row and 1 - distance >= min_cosine][:count]
        for row, pairs in enumerate(near)
    ]
