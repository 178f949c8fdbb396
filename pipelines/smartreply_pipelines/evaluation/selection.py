"""How well a caller's candidates are ranked, with the thread and without."""

from collections.abc import Iterator, Sequence

import numpy as np

from smartreply.candidates.ranker import UNTRAINED, Ranker
from smartreply.message import READ_CHARACTERS
from smartreply.model.layers import Weights
from smartreply_pipelines.evaluation.baselines import tf_idf
from smartreply_pipelines.evaluation.figures import Figure, figure
from smartreply_pipelines.evaluation.held_out import HeldOut
from smartreply_pipelines.evaluation.ranking import rank_of
from smartreply_pipelines.training.examples import on_every_core
from smartreply_pipelines.training.trials import AMONG, Row, Trial, own_pairs, trials

MOST_TRIALS = 500


def selection_figures(test: HeldOut) -> Iterator[Figure]:
    """Of the mail that has a thread, if there is enough of it, since only there can the thread matter."""
    rows = own_pairs(test.preprocessed, "test")
    threaded = [row for row in rows if row["turns"]]
    ways = {", with the thread": True, ", last message only": False} if len(threaded) >= 2 * AMONG else {"": True}
    rows = (threaded if len(ways) > 1 else rows)[:MOST_TRIALS]
    if len(rows) < AMONG:
        return
    for way, with_thread in ways.items():
        asked = trials(rows, with_thread)
        for system, scores in {"TF-IDF": _tf_idf(rows, asked), **_rankers(test.model.ranker, asked)}.items():
            ranks = rank_of(np.zeros(len(asked), int), scores)
            yield from (figure(f"R{AMONG}@{k}", system + way, ranks <= k) for k in (1, 2, 5))


def _rankers(weights: Weights, asked: Sequence[Trial]) -> dict[str, np.ndarray]:
    rankers = [Ranker({}), *([Ranker(weights)] if weights else [])]
    found = on_every_core(lambda trial: [ranker.shortlist(*trial).evidence for ranker in rankers], asked)
    untrained, *trained = map(np.array, zip(*found, strict=True))
    systems = {"untrained": untrained @ UNTRAINED}
    for evidence in trained:
        systems["dual encoder alone"] = evidence[..., -2]
        systems["dual encoder"] = evidence[..., :-1] @ weights["fusion.retrieved"]
        systems["matcher"] = evidence @ weights["fusion.matched"]
    return systems


def _tf_idf(rows: Sequence[Row], asked: Sequence[Trial]) -> np.ndarray:
    threads = [[*(turn.body for turn in message.email.thread), message.text] for message, _ in asked]
    contexts = [" ".join(text[:READ_CHARACTERS] for text in thread) for thread in threads]
    replies = [row["reply"][:READ_CHARACTERS] for row in rows]
    vectorizer = tf_idf().fit([*contexts, *replies])
    cosines = (vectorizer.transform(contexts) @ vectorizer.transform(replies).T).toarray()
    places = {row["reply"]: place for place, row in enumerate(rows)}
    return np.take_along_axis(cosines, np.array([[places[text] for text in one.candidates] for one in asked]), axis=1)
