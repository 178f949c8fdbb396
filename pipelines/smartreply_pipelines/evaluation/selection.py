"""How well a caller's candidates are ranked, with the thread and without."""

from collections.abc import Iterator, Sequence

import numpy as np

from smartreply.candidates.ranker import UNTRAINED, Ranker
from smartreply.mail.email import Email
from smartreply.message import READ_CHARACTERS, read
from smartreply.model.layers import Weights
from smartreply.model.reader import load_reader
from smartreply_pipelines.evaluation.baselines import tf_idf
from smartreply_pipelines.evaluation.figures import Figure, figure
from smartreply_pipelines.evaluation.held_out import HeldOut
from smartreply_pipelines.evaluation.ranking import rank_of
from smartreply_pipelines.training.examples import on_every_core
from smartreply_pipelines.training.trials import AMONG, Trial, trials

MOST_TRIALS = 300


def selection_figures(test: HeldOut) -> Iterator[Figure]:
    """Of the mail that has a thread, if there is enough of it, since only there can the thread matter."""
    every = trials(test.rows, (pair.message for pair in test.pairs))
    threaded = [trial for trial in every if trial.message.turns][:MOST_TRIALS]
    ways = {"": every[:MOST_TRIALS]} if every else {}
    if len(threaded) >= 2 * AMONG:
        ways = {", with the thread": threaded, ", last message only": on_every_core(_without_thread, threaded)}
    for way, asked in ways.items():
        for system, scores in {"TF-IDF": _tf_idf(asked), **_rankers(test.model.ranker, asked)}.items():
            ranks = rank_of(np.zeros(len(asked), int), scores)
            yield from (figure(f"R{AMONG}@{k}", system + way, ranks <= k) for k in (1, 2, 5))


def _without_thread(trial: Trial) -> Trial:
    return trial._replace(message=read(Email(trial.message.text, trial.message.email.subject), load_reader()))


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


def _tf_idf(asked: Sequence[Trial]) -> np.ndarray:
    threads = [[*(turn.body for turn in message.turns), message.text] for message, _ in asked]
    contexts = [" ".join(text[:READ_CHARACTERS] for text in thread) for thread in threads]
    replies = [text[:READ_CHARACTERS] for trial in asked for text in trial.candidates]
    vectorizer = tf_idf().fit([*contexts, *dict.fromkeys(replies)])
    products = vectorizer.transform(contexts)[np.arange(len(replies)) // AMONG].multiply(vectorizer.transform(replies))
    return np.asarray(products.sum(axis=1)).reshape(-1, AMONG)
