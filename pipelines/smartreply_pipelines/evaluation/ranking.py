"""How well replies are scored and searched."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from smartreply.model.dual_encoder import message_points
from smartreply.model.features import padded
from smartreply.model.layers import VECTOR_SCALE, dense
from smartreply.model.lstm import Decoder
from smartreply.model.vocabulary import BOUNDARY, PADDING
from smartreply.selection.beam_search import beam_search
from smartreply_pipelines.evaluation.baselines import Trigram, bag_of_words, tf_idf
from smartreply_pipelines.evaluation.figures import Figure, figure
from smartreply_pipelines.evaluation.held_out import HeldOut
from smartreply_pipelines.training.examples import REPLY_WORDS

WIDTHS = (1, 2, 4, 8, 16, 32, 128)
MOST_SEARCHED = 300
POOL = 100


def ranking_figures(test: HeldOut) -> Iterator[Figure]:
    """Where the real reply stands among all responses, for the pairs whose reply opens with one."""
    model, pairs = test.model, np.flatnonzero(test.pairs.labels.exact >= 0)
    truth, shape = test.pairs.labels.exact[pairs], (len(pairs), len(model.responses))
    known = [pair for pair in test.training_pairs if pair["response"] >= 0]
    messages, responses = [pair["message"] for pair in known], [pair["response"] for pair in known]
    systems: dict[str, ArrayLike] = {
        "shipped ranking": [test.rankings[pair].probabilities() for pair in pairs],
        "dual encoder alone": [test.rankings[pair].dual for pair in pairs],
        "LSTM alone": [Decoder(model.weights, test.features(pair)).score(model.spellings) for pair in pairs],
        "bag of words": bag_of_words(messages, responses, [test.rows[pair]["anonymized"] for pair in pairs], shape[1]),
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


def recall_figures(test: HeldOut) -> Iterator[Figure]:
    """Pick the real reply's first sentence from among 99 other test replies."""
    size, weights = len(test.rows), test.model.weights
    if size < 2:
        return
    words = tf_idf().fit([text for pair in test.training_pairs for text in (pair["message"], pair["opener"])] or ["?"])
    replies = dense(weights, "dual.reply", test.pairs.labels.reply_vector * VECTOR_SCALE)
    systems = {
        "dual encoder": message_points(weights, test.pairs.features) @ replies.T,
        "TF-IDF": (words.transform([row["text"] for row in test.rows]) @ words.transform(test.openers).T).toarray(),
    }
    random, pool = np.random.default_rng(0), min(POOL, size)
    pools = np.array([np.r_[row, (row + 1 + random.permutation(size - 1)[: pool - 1]) % size] for row in range(size)])
    for system, scores in systems.items():
        ranks = rank_of(np.zeros(size, dtype=int), np.take_along_axis(scores, pools, axis=1))
        yield from (figure(f"Recall@{k} of {pool}", system, ranks <= k) for k in (1, 3, 10))


def perplexity_figures(test: HeldOut) -> Iterator[Figure]:
    """Per word of the real reply's first sentence, its end included. Both models have the same vocabulary."""
    words = test.model.reply_words
    spelt = (padded([*words.spell(pair["opener"]), BOUNDARY], REPLY_WORDS) for pair in test.training_pairs)
    trigram = Trigram((row[row != PADDING].tolist() for row in spelt), len(words))
    pairs = np.flatnonzero((test.pairs.labels.reply_words == BOUNDARY).any(axis=1))
    replies = [row[row != PADDING].tolist() for row in test.pairs.labels.reply_words[pairs]]
    decoders = (Decoder(test.model.weights, test.features(pair)) for pair in pairs)
    systems = {
        "LSTM": [decoder.score([reply[:-1]])[0] for decoder, reply in zip(decoders, replies, strict=True)],
        "trigram": list(map(trigram.log_probability, replies)),
    }
    for system, logs in systems.items():
        yield figure(
            "perplexity", system, logs, [*map(len, replies)], statistic=lambda x, n: np.exp(-x.sum() / n.sum())
        )


def beam_figures(test: HeldOut) -> Iterator[Figure]:
    """How often the beam's best is the best of exhaustive scoring."""
    spellings = [test.model.spellings[number] for number in test.ranker.searched[None]]
    agreed: dict[int, list[bool]] = {width: [] for width in WIDTHS}
    for pair in range(min(len(test.rows), MOST_SEARCHED)):
        decoder = Decoder(test.model.weights, test.features(pair))
        best = decoder.score(spellings).max()
        for width in WIDTHS:
            agreed[width].append(max(beam_search(decoder, test.ranker.tries[None], width).values()) > best - 1e-3)
    yield from (figure("agreement", f"width {width}", marks) for width, marks in agreed.items())
