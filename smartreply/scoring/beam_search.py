"""Beam search along the trie: the decoder's work is width × length, whatever the size of the response set."""

from collections.abc import Collection, Sequence

import numpy as np

from smartreply.model.lstm import Decoder
from smartreply.model.vocabulary import BOUNDARY
from smartreply.scoring.trie import ROOT, Trie

WIDTH = 8
Hypothesis = tuple[float, int, int, int, Collection[int]]
"""Its score, its node, its group, the row of the state that it continues, and the responses that it can reach."""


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
    found: dict[int, float] = {}
    hypotheses: list[Hypothesis] = [(0.0, ROOT, group, 0, numbers) for group, numbers in enumerate(groups)]
    state, depth = decoder.start, 0
    while hypotheses:
        rows, words = np.array([(row, trie.words[node]) for _, node, _, row, _ in hypotheses]).T
        state, log_probabilities = decoder.advance(state.take(rows), words)
        of_next = (log_probabilities + energy).item
        beams: list[list[Hypothesis]] = [[] for _ in groups]
        for row, (score, _, group, _, numbers) in enumerate(hypotheses):
            for child, below in trie.fork(numbers, depth).items():
                if child is None:
                    found |= dict.fromkeys(below, score + of_next(row, BOUNDARY))
                else:
                    beams[group].append((score + of_next(row, trie.words[child]), child, group, row, below))
        hypotheses = [hypothesis for beam in beams for hypothesis in sorted(beam, reverse=True)[:width]]
        depth += 1
    return found
