"""Beam search along the trie: the decoder's work is width × length, whatever the size of the response set."""

from collections.abc import Sequence, Set

import numpy as np

from smartreply.model.lstm import Decoder
from smartreply.model.vocabulary import BOUNDARY
from smartreply.scoring.trie import ROOT, Trie

WIDTH = 8
Hypothesis = tuple[float, int, int, int]
"""Its score, its node, its group, and the row of the state that it continues."""


def beam_search(
    decoder: Decoder,
    trie: Trie,
    groups: Sequence[Set[int]],
    width: int = WIDTH,
    energy: np.ndarray | float = 0.0,
) -> dict[int, float]:
    """log P(reply | message) of the responses reached, by number. Each group of responses has a beam of its own.

    `energy` is added to the score of each word of the vocabulary.
    """
    found, state = {}, decoder.start
    hypotheses = [(0.0, ROOT, group, 0) for group in range(len(groups))]
    while hypotheses:
        rows, words = np.array([(row, trie.words[node]) for _, node, _, row in hypotheses]).T
        state, log_probabilities = decoder.advance(state.take(rows), words)
        of_next = (log_probabilities + energy).item
        beams: list[list[Hypothesis]] = [[] for _ in groups]
        for row, (score, node, group, _) in enumerate(hypotheses):
            for number in trie.endings.get(node, ()):
                if number in groups[group]:
                    found[number] = score + of_next(row, BOUNDARY)
            for child in trie.children(node, groups[group]):
                beams[group].append((score + of_next(row, trie.words[child]), child, group, row))
        hypotheses = [hypothesis for beam in beams for hypothesis in sorted(beam, reverse=True)[:width]]
    return found
