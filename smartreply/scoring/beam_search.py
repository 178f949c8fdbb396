"""Beam search along the trie: its cost is width × length, whatever the size of the response set."""

from collections.abc import Collection, Sequence

import numpy as np

from smartreply.model.lstm import Decoder
from smartreply.model.vocabulary import BOUNDARY
from smartreply.scoring.trie import Trie

WIDTH = 8


def beam_search(
    decoder: Decoder,
    trie: Trie,
    groups: Sequence[Collection[int]],
    width: int = WIDTH,
    energy: np.ndarray | float = 0.0,
) -> dict[int, float]:
    """log P(reply | message) of the responses reached, by number. Each group of responses has a beam of its own.

    `energy` is added to the score of each word of the vocabulary.
    """
    allowed, wanted = np.array([trie.paths(group) for group in groups]), {n for group in groups for n in group}
    found: dict[int, float] = {}
    beams, nodes, scores = np.arange(len(groups)), np.zeros(len(groups), int), np.zeros(len(groups), np.float32)
    state = decoder.start.take(nodes)
    while len(nodes):
        state, log_probabilities = decoder.advance(state, trie.words[nodes])
        log_probabilities = log_probabilities + energy
        for node, score in zip(nodes.tolist(), (scores + log_probabilities[:, BOUNDARY]).tolist(), strict=True):
            found |= {number: score for number in trie.endings.get(node, ()) if number in wanted}
        children, parents = trie.children(nodes)
        is_allowed = allowed[beams[parents], children]
        children, parents = children[is_allowed], parents[is_allowed]
        scores, beams = scores[parents] + log_probabilities[parents, trie.words[children]], beams[parents]
        order = np.lexsort((-scores, beams))
        kept = order[np.arange(len(order)) - np.searchsorted(beams[order], beams[order]) < width]
        beams, nodes, scores, state = beams[kept], children[kept], scores[kept], state.take(parents[kept])
    return found
