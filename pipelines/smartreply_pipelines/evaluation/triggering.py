"""When to suggest: the trigger, and holding back when unsure."""

from collections.abc import Iterator

import numpy as np
from sklearn.metrics import roc_auc_score, roc_curve

from smartreply.model.trigger import trigger_scores
from smartreply.model.uncertainty import Doubter
from smartreply_pipelines.evaluation.figures import Figure, figure
from smartreply_pipelines.evaluation.held_out import HeldOut
from smartreply_pipelines.evaluation.suggestions import intent_hits


def trigger_figures(test: HeldOut) -> Iterator[Figure]:
    """AUC sets mail answered in 10 words or fewer against mail never answered; the rest count all mail."""
    features, short, weights = test.examples.features, test.examples.labels.short, test.examples.labels.stands_for
    blind = trigger_scores(test.model.weights, features._replace(signals=np.zeros_like(features.signals)))
    judged = np.isin(short, (0, 1))
    for system, scores in (("with social signals", test.trigger_scores), ("without", blind)):
        fired = scores >= test.model.calibration.trigger
        yield figure("AUC", system, short[judged], scores[judged], statistic=_auc)
        yield figure("precision", system, short == 1, weights * fired, statistic=_share)
        yield figure("recall", system, fired[short == 1])
        yield figure("rate", system, fired, weights, statistic=_share)


def roc_points(test: HeldOut) -> list[tuple[float, float]]:
    short = test.examples.labels.short
    judged = np.isin(short, (0, 1))
    if len(set(short[judged])) < 2:
        return []
    return list(zip(*roc_curve(short[judged], test.trigger_scores[judged])[:2], strict=True))


def holding_back_figures(test: HeldOut) -> Iterator[Figure]:
    """hit@1 on the messages that each rule would answer, when all answer equally many."""
    if not test.rows:
        return
    doubter, limits = Doubter(test.model), test.model.calibration
    divergence, confidence = np.array([doubter.doubt(ranking.point, ranking.dual) for ranking in test.rankings]).T
    hits, triggers = intent_hits(test, 1), test.trigger_scores[test.answered]
    sure = (divergence <= limits.most_divergence) & (confidence >= limits.least_confidence)
    shipped = f"as shipped, {sure.mean():.0%} answered"
    yield figure(shipped, "uncertainty", hits[sure])
    yield figure(shipped, "trigger score", hits[np.argsort(-triggers)[: sure.sum()]])
    for share in (0.5, 0.25):
        for system, scores in (("trigger score", triggers), ("best intent", confidence), ("divergence", -divergence)):
            yield figure(f"{share:.0%} answered", system, hits[np.argsort(-scores)[: round(share * len(hits))]])


def _auc(labels: np.ndarray, scores: np.ndarray) -> float:
    return roc_auc_score(labels, scores) if labels.min() < labels.max() else np.nan


def _share(marks: np.ndarray, weights: np.ndarray) -> float:
    return np.average(marks, weights=weights) if weights.any() else np.nan
