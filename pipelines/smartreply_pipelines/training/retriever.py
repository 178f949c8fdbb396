"""Fitting the dual encoder in closed form. It needs no pass of the encoder, so it can learn from every pair."""

from collections.abc import Sequence

import numpy as np
import scipy.sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from smartreply.candidates.encoded import Encoded
from smartreply.candidates.retriever import grams_of
from smartreply.model.layers import BUCKETS, Weights

GRAMS, TOPICS, MEANINGS, POINT = 5_000, 256, 128, 96
"""The commonest n-grams get an embedding of two parts, and each tower maps those to a point."""
SEVERAL = 3
"""An n-gram must occur so often to have an embedding, which would else be that of one text."""
RIDGE = 0.5


def train_retriever(
    pairs: Sequence[Sequence[Sequence[int]]], sample: Sequence[Encoded], rarity: np.ndarray, seed: int
) -> Weights:
    """A pair is the pieces of each voice, and last of the reply."""
    found = [_occurrences([np.unique(grams_of(one, rarity)) for one in texts]) for texts in zip(*pairs, strict=True)]
    counts = (found[0] + found[-1]).sum(axis=0)
    kept = np.sort(np.argsort(-counts, kind="stable")[: min(GRAMS, np.sum(counts >= SEVERAL))])
    idf = np.zeros(BUCKETS, np.float32)
    idf[kept] = np.log1p(2 * len(pairs) / counts[kept])
    bags = [normalize(texts[:, kept] * idf[kept]) for texts in found]

    texts = scipy.sparse.vstack([bags[0], bags[-1]])
    parts = randomized_svd(texts.T @ texts, TOPICS, n_iter=1, random_state=seed)[0], _meanings(sample, rarity, kept)
    embeddings = np.hstack([part / ((bags[-1] @ part).std() + 1e-6) for part in parts], dtype=np.float32)
    *voices, replies = (bag @ embeddings for bag in bags)
    return {"retriever.idf": idf, "retriever.embeddings": embeddings, **_towers(np.hstack(voices), replies)}


def principal_axes(rows: np.ndarray, count: int) -> np.ndarray:
    """A projection on the first components, half whitened."""
    variances, axes = (part[..., -count:] for part in np.linalg.eigh(np.cov(rows.T)))
    return axes / (np.abs(variances) + 1e-6) ** 0.25


def _occurrences(texts: Sequence[np.ndarray]) -> scipy.sparse.csr_array:
    """[texts, BUCKETS]"""
    grams, ends = np.concatenate(texts), np.cumsum([0, *map(len, texts)])
    return scipy.sparse.csr_array((np.ones(len(grams), np.float32), grams, ends), (len(texts), BUCKETS))


def _meanings(sample: Sequence[Encoded], rarity: np.ndarray, kept: np.ndarray) -> np.ndarray:
    """The encoder's mean state where each piece occurs, which carries its pretraining into the bags."""
    states = np.concatenate([text.states for text in sample], dtype=np.float32)
    unigrams = np.concatenate([grams_of(text.pieces, rarity)[0, : len(text.states)] for text in sample])
    places = _occurrences([*unigrams[:, None]])[:, kept].T
    counts = places.sum(axis=1)[:, None]
    means = places @ (states - states.mean(axis=0)) / (counts + SEVERAL) * (counts >= SEVERAL)
    return means @ principal_axes(means, MEANINGS)


def _towers(conversations: np.ndarray, replies: np.ndarray) -> Weights:
    """Canonical correlation analysis: the directions in which a conversation tells most of its reply."""
    left, right = (side - side.mean(axis=0) for side in (conversations, replies))
    to_left, to_right = _whitening(left), _whitening(right)
    lefts, strengths, rights = np.linalg.svd(to_left.T @ (left.T @ right / len(left)) @ to_right, full_matrices=False)
    weights: dict[str, np.ndarray] = {}
    for name, side, axes in ("conversation", conversations, to_left @ lefts), ("reply", replies, to_right @ rights.T):
        kernel = (axes * strengths)[:, :POINT]
        weights |= {f"retriever.{name}.kernel": kernel, f"retriever.{name}.bias": -side.mean(axis=0) @ kernel}
    return weights


def _whitening(centred: np.ndarray) -> np.ndarray:
    variances, axes = np.linalg.eigh(centred.T @ centred / len(centred))
    return axes / np.sqrt(variances + RIDGE * variances.mean() + 1e-6)
