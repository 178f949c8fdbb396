"""When to suggest: the trigger, and the other gates."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from sklearn.metrics import roc_auc_score, roc_curve

from smartreply.gates import first_closed
from smartreply.message import Signals
from smartreply.scoring.networks import Networks, starter_networks
from smartreply_pipelines.evaluation.figures import Figure, figure
from smartreply_pipelines.evaluation.held_out import MODEL, STARTER, HeldOut
from smartreply_pipelines.evaluation.suggestions import hits


def trigger_figures(test: HeldOut) -> Iterator[Figure]:
    """AUC sets mail answered in 10 words or fewer against mail never answered; the rest count all mail."""
    short, weights = np.array([(one.short, one.stands_for) for one in test.examples]).reshape(-1, 2).T
    judged, own = np.isin(short, (0, 1)), test.suggester.trigger
    systems = {MODEL: (own, True), "without social signals": (own, False), STARTER: (starter_networks(), True)}
    for system, (networks, with_signals) in systems.items():
        scores = _scores(test, networks, with_signals)
        fired = scores >= networks.preference.calibration.trigger
        yield figure("AUC", system, short[judged], scores[judged], statistic=_auc)
        yield figure("precision", system, short == 1, weights * fired, statistic=_share)
        yield figure("recall", system, fired[short == 1])
        yield figure("rate", system, fired, weights, statistic=_share)


def roc_points(test: HeldOut) -> list[tuple[float, float]]:
    short = np.array([one.short for one in test.examples])
    judged = np.isin(short, (0, 1))
    if len(set(short[judged])) < 2:
        return []
    return list(zip(*roc_curve(short[judged], _scores(test, test.suggester.trigger)[judged])[:2], strict=True))


def silence_figures(test: HeldOut) -> Iterator[Figure]:
    """What the gates do with mail that was answered, and how good the suggestions that they hold back would be."""
    statuses = np.array([first_closed(one.gates) or "ok" for one in test.explanations])
    found = hits(test, (some[:1] for some in test.suggestions[MODEL]), "act")
    for status in sorted(set(statuses), key=lambda status: -np.sum(statuses == status)):
        yield figure("share of answered mail", status, statuses == status)
        yield figure("same act, first", status, found[statuses == status])


def _scores(test: HeldOut, networks: Networks, with_signals: bool = True) -> np.ndarray:
    messages = (one.message if with_signals else replace(one.message, signals=Signals()) for one in test.examples)
    return np.array([*map(networks.trigger_score, messages)])


def _auc(labels: np.ndarray, scores: np.ndarray) -> float:
    return roc_auc_score(labels, scores) if labels.min() < labels.max() else np.nan


def _share(marks: np.ndarray, weights: np.ndarray) -> float:
    return np.average(marks, weights=weights) if weights.any() else np.nan
