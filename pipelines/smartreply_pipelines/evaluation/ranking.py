"""How well replies are scored and searched."""

import sys
from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import ArrayLike

from smartreply.model.lstm import Decoder
from smartreply.model.vocabulary import BOUNDARY
from smartreply.scoring.beam_search import beam_search
from smartreply_pipelines.evaluation.baselines import Trigram, bag_of_words
from smartreply_pipelines.evaluation.figures import Figure, figure
from smartreply_pipelines.evaluation.held_out import HeldOut
from smartreply_pipelines.training.examples import Example

WIDTHS = (1, 2, 4, 8, 16, 32)
EVERY = sys.maxsize
"""A beam this wide drops nothing, and unlike scoring reply by reply, it works out a shared start once."""
MOST_SEARCHED, LONGEST = 100, 12


def ranking_figures(test: HeldOut) -> Iterator[Figure]:
    """Where the real reply stands among all responses, for the pairs whose reply opens with one."""
    rows = [row for row, pair in enumerate(test.pairs) if pair.is_exact]
    pairs, ids = [test.pairs[row] for row in rows], [response.id for response in test.model.responses]
    truth, shape = np.array([pair.numbers[0] for pair in pairs], int), (len(pairs), len(ids))
    known = [pair for pair in test.training_pairs if pair["response"] >= 0]
    messages, responses = [pair["message"] for pair in known], [pair["response"] for pair in known]
    trained = [one.id for one in test.networks.preference.responses]

    def in_order(scores: Mapping[str, float]) -> list[float]:
        return [scores.get(id, -np.inf) for id in ids]

    def by_network(scores: ArrayLike) -> list[float]:
        return in_order(dict(zip(trained, np.asarray(scores), strict=True)))

    networks = test.networks
    systems: dict[str, ArrayLike] = {
        "both networks": [by_network(networks.chances(pair.message, pair.message.reading.fit)) for pair in pairs],
        "dual encoder alone": [by_network(networks.search(networks.features(pair.message), ())[0]) for pair in pairs],
        "LSTM alone": [by_network(_searched(test, _decoder(test, pair), EVERY)) for pair in pairs],
        "bag of words": bag_of_words(messages, responses, [test.rows[row]["anonymized"] for row in rows], shape[1]),
        "frequency": np.tile(np.bincount(np.array(responses, dtype=int), minlength=shape[1]), (shape[0], 1)),
        "random": np.zeros(shape),
    }
    for system, scores in systems.items():
        ranks = rank_of(truth, np.reshape(scores, shape))
        yield from (figure(f"P@{k}", system, ranks <= k) for k in (1, 3, 10, 20))
        yield figure("MRR", system, 1 / ranks)


def rank_of(truth: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """From 1, in each row. Ties are broken at random."""
    chance, rows = np.random.default_rng(0).random(scores.shape), np.arange(len(truth))
    own, own_chance = scores[rows, truth, None], chance[rows, truth, None]
    return 1 + ((scores > own) | ((scores == own) & (chance > own_chance))).sum(axis=1)


def perplexity_figures(test: HeldOut) -> Iterator[Figure]:
    """Per word of the real reply's first sentence, its end included. Both models have the same vocabulary."""
    if not test.model.preference:  # The starter knows only the words of its own replies.
        return
    words = test.model.preference.reply_words
    trigram = Trigram(([*words.spell(pair["opener"]), BOUNDARY][:LONGEST] for pair in test.training_pairs), len(words))
    spelt = [(pair, reply) for pair in test.pairs if len(reply := [*words.spell(pair.opener), BOUNDARY]) <= LONGEST]
    systems = {
        "LSTM": [_decoder(test, pair).score(np.array([reply]))[0] for pair, reply in spelt],
        "trigram": [trigram.log_probability(reply) for _, reply in spelt],
    }
    lengths = [len(reply) for _, reply in spelt]
    for system, logs in systems.items():
        yield figure("perplexity", system, logs, lengths, statistic=lambda x, n: np.exp(-x.sum() / n.sum()))


def beam_figures(test: HeldOut) -> Iterator[Figure]:
    """How often the beam's best is the best of exhaustive scoring."""
    agreed: dict[int, list[bool]] = {width: [] for width in WIDTHS}
    for pair in test.pairs[:MOST_SEARCHED]:
        decoder = _decoder(test, pair)
        best = max(_searched(test, decoder, EVERY))
        for width in WIDTHS:
            agreed[width].append(max(_searched(test, decoder, width)) > best - 1e-3)
    yield from (figure("agreement", f"width {width}", marks) for width, marks in agreed.items())


def _decoder(test: HeldOut, pair: Example) -> Decoder:
    return test.networks.decoder(test.networks.features(pair.message))


def _searched(test: HeldOut, decoder: Decoder, width: int) -> list[float]:
    numbers = range(len(test.networks.preference.responses))
    found = beam_search(decoder, test.networks.trie, [numbers], width)
    return [found.get(number, -np.inf) for number in numbers]
