"""The fusion weights and the thresholds, fitted on validation mail."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import scipy.optimize
import scipy.special

from smartreply.model.encoder import load_encoder
from smartreply.model.model import Calibration, Model
from smartreply.model.screen import Risks, screen
from smartreply.model.trigger import trigger_scores
from smartreply.model.uncertainty import Doubter
from smartreply.selection.ranking import SCORES, Ranker, Ranking
from smartreply_pipelines.training.corpus import StarterMail
from smartreply_pipelines.training.examples import Examples

SCREENED_OUT = Risks(sensitive=0.05, automated=0.015, needs_answer=0.025)
UNTRIGGERED, HELD_BACK = 0.01, 0.015
"""The share of answerable starter mail that each gate may silence. Grave mail is worth the most false alarms."""
OWN_UNTRIGGERED, OWN_HELD_BACK = 0.2, 0.2
"""The most of the user's answered mail that the trigger and the doubt may silence."""
MOST_RANKED = 1_000


def calibrate_screen(model: Model, validation: Sequence[StarterMail]) -> Calibration:
    answerable = [mail for mail in validation if not mail.silence]
    risks = np.array(
        [screen(model.weights, load_encoder(), mail.subject, mail.message().text)[0] for mail in answerable]
    )
    limits = [float(np.quantile(column, 1 - share)) for column, share in zip(risks.T, SCREENED_OUT, strict=True)]
    return replace(model.calibration, sensitive=limits[0], automated=limits[1], needs_answer=limits[2])


def calibrate(model: Model, starter: Examples, own: Examples) -> Calibration:
    """`own` is the user's validation mail, and may be empty."""
    ranker = Ranker(model)
    starter_replied, own_replied = (
        part.take(np.flatnonzero(part.labels.shares.any(axis=1))) for part in (starter, own)
    )
    replied = Examples.join([starter_replied, own_replied.take(slice(MOST_RANKED))])
    rankings = [Ranking(ranker, replied.features.take(slice(row, row + 1))) for row in range(len(replied))]
    first_own = len(starter_replied)
    candidates = [ranking.candidates() for ranking in rankings]
    fusion = fit_fusion(starter_replied, candidates[:first_own])
    divergence, confidence = _doubt_limits(model, replied, rankings, np.arange(len(replied)) >= first_own)
    typical = own if len(own) >= 100 else Examples.join([starter, own])
    percentiles = np.quantile(
        trigger_scores(model.weights, typical.features),
        np.linspace(0, 1, 101),
        weights=typical.labels.stands_for,
        method="inverted_cdf",
    )
    return replace(
        model.calibration,
        trigger=min(_trigger_limit(model, starter, UNTRIGGERED), _trigger_limit(model, own, OWN_UNTRIGGERED)),
        trigger_percentiles=percentiles.tolist(),
        fusion=fusion,
        own_fusion=fit_fusion(own_replied, candidates[first_own:], start=fusion) if len(own_replied) else fusion,
        most_divergence=divergence,
        least_confidence=confidence,
    )


def fit_fusion(
    examples: Examples, candidates: Sequence[tuple[np.ndarray, np.ndarray]], start: Sequence[float] = Calibration.fusion
) -> list[float]:
    """The weights under which the fitting replies are likeliest among the candidates. Few examples leave `start`."""
    width = max(len(numbers) for numbers, _ in candidates)
    scores, targets = np.zeros((len(candidates), width, len(SCORES))), np.zeros((len(candidates), width))
    absent = np.full_like(targets, -1e4)
    for row, (numbers, scored) in enumerate(candidates):
        scores[row, : len(numbers)], absent[row, : len(numbers)] = scored, 0
        shares = examples.labels.shares[row] * examples.labels.covered[row]
        targets[row, : len(numbers)] = (numbers[:, None] == examples.labels.numbers[row]) @ shares

    def loss(weights: np.ndarray) -> float:
        misfit = -(targets * scipy.special.log_softmax(scores @ weights + absent, axis=1)).sum()
        return float(misfit + np.square(weights - start).sum()) / len(candidates)

    return scipy.optimize.minimize(loss, np.array(start)).x.tolist()


def _trigger_limit(model: Model, examples: Examples, share: float) -> float:
    scores = trigger_scores(model.weights, examples.features)[examples.labels.short == 1]
    return float(np.quantile(scores, share)) if len(scores) else 1.0


def _doubt_limits(
    model: Model, examples: Examples, rankings: Sequence[Ranking], own: np.ndarray
) -> tuple[float, float]:
    """Of the limits that hold back few enough messages, those that leave the best hit@1."""
    doubter = Doubter(model)
    divergence, confidence = np.array([doubter.doubt(ranking.point, ranking.dual) for ranking in rankings]).T
    intents = np.array([response.intent for response in model.responses])
    first = intents[[ranking.probabilities().argmax() for ranking in rankings]]
    fitting = (intents[examples.labels.numbers] == first[:, None]) & (examples.labels.shares > 0.1)
    hits = fitting.any(axis=1) * examples.labels.covered
    shares = np.geomspace(0.002, OWN_HELD_BACK, 24)
    best = (hits.mean(), 1.0, 0.0)
    for most in (1.0, *np.quantile(divergence, 1 - shares)):
        for least in (0.0, *np.quantile(confidence, shares)):
            held = (divergence > most) | (confidence < least)
            if held[~own].mean() <= HELD_BACK and held[own].sum() <= OWN_HELD_BACK * own.sum():
                best = max(best, (hits[~held].mean(), float(most), float(least)))
    return best[1], best[2]
