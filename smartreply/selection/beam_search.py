"""Beam search along the trie: its cost is width × length, whatever the size of the response set."""

from collections.abc import Iterable

import numpy as np

from smartreply.model.lstm import Decoder
from smartreply.model.vocabulary import BOUNDARY
from smartreply.selection.trie import Trie

WIDTH = 16
HOPELESS = 8.0
"""A prefix this many nats below the best whole reply is dropped: going on can only lower it further."""


def beam_search(decoder: Decoder, trie: Trie, width: int = WIDTH, also: Iterable[int] = ()) -> dict[int, float]:
    """log P(reply | message) of the responses that the beam reaches, and of those in `also`, by their number."""
    wanted = trie.paths(also)
    found: dict[int, float] = {}
    nodes, scores, state = np.zeros(1, dtype=int), np.zeros(1, dtype=np.float32), decoder.start
    while len(nodes):
        state, log_probabilities = decoder.advance(state, trie.words[nodes])
        for node, score in zip(nodes.tolist(), (scores + log_probabilities[:, BOUNDARY]).tolist(), strict=True):
            for number in trie.endings.get(node, ()):
                found[number] = score
        children, parents = trie.children(nodes)
        scores = scores[parents] + log_probabilities[parents, trie.words[children]]
        kept = scores > max(found.values(), default=-np.inf) - HOPELESS
        if len(scores) > width:
            kept[np.argpartition(-scores, width)[width:]] = False
        kept |= wanted[children]
        nodes, scores, state = children[kept], scores[kept], state.take(parents[kept])
    return found
