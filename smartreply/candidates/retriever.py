"""The dual encoder that shortlists: a conversation and a reply become points, from their n-grams alone."""

from collections.abc import Sequence

import numpy as np

from smartreply.candidates.encoded import unit
from smartreply.model.features import buckets
from smartreply.model.layers import Layers, Weights
from smartreply.model.vocabulary import UNKNOWN

READ_PIECES, SHARPNESS = 96, 10.0


def grams_of(pieces: Sequence[int], rarity: np.ndarray) -> np.ndarray:
    """Buckets [2, places] of unigrams and bigrams. The rarest pieces are unknown, so no weight stands for a name."""
    ids = np.array(pieces[:READ_PIECES], np.int32)
    ids[rarity[ids] >= 1] = UNKNOWN
    return np.array([buckets(ids, 1), buckets(ids, 2, with_previous=True)[: len(ids)]])


def dual_scores(weights: Weights, voices: Sequence[Sequence[int]], replies: Sequence[Sequence[int]]) -> np.ndarray:
    """Of each reply, from its pieces and those of the conversation's voices."""
    layers, idf = Layers(weights), weights["retriever.idf"]
    rows = np.cumsum(idf > 0) - 1  # Only a bucket that counts has an embedding.

    def point(tower: str, texts: Sequence[Sequence[int]]) -> np.ndarray:
        grams = (np.unique(grams_of(pieces, weights["rarity"])) for pieces in texts)
        bags = [unit(idf[own]) @ weights["retriever.embeddings"][rows[own]] for own in grams]
        return unit(layers.dense(tower, np.concatenate(bags), -1))

    asked = point("retriever.conversation", voices)
    return SHARPNESS * np.array([asked @ point("retriever.reply", [reply]) for reply in replies])
