"""What is fitted on validation mail once the networks are trained."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import scipy.optimize
import scipy.special

from smartreply.model.model import Calibration, Preference
from smartreply.scoring.experts import best_kinds, liking
from smartreply.scoring.networks import SCORES, Networks
from smartreply_pipelines.training.examples import Example

UNTRIGGERED = 0.01
"""The share of the mail that got a short reply which the trigger may silence."""
POWERS = np.geomspace(0.02, 2, 25)
MOST_RANKED = 1_000


def calibrated(preference: Preference, validation: Sequence[Example], fit_to_lose: float) -> Preference:
    """`fit_to_lose` is how much the preference may lower the first reply's chance to fit, on average."""
    networks = Networks(preference)
    scores = np.array([networks.trigger_score(one.message) for one in validation])
    is_short, weights = np.array([(one.short == 1, one.stands_for) for one in validation]).T
    percentiles = np.quantile(scores, np.linspace(0, 1, 101), weights=weights, method="inverted_cdf")
    trigger = float(np.quantile(scores[is_short > 0], UNTRIGGERED, method="lower")) if is_short.any() else 0.0
    replied = [one for one in validation if one.short][:MOST_RANKED]
    found = replace(preference.calibration, trigger=trigger, trigger_percentiles=percentiles.tolist())
    found = replace(found, fusion=fit_fusion(networks, replied))
    power = _power(Networks(replace(preference, calibration=found)), replied, fit_to_lose)
    return replace(preference, calibration=replace(found, power=power))


def fit_fusion(networks: Networks, examples: Sequence[Example], used: Sequence[str] = SCORES) -> list[float]:
    """The weights under which the real replies are likeliest among those that the search reaches."""
    searched = [networks.search(networks.features(one.message), best_kinds(one.message))[1:] for one in examples]
    width = max(len(numbers) for numbers, _ in searched)
    scores, targets = np.zeros((len(examples), width, len(SCORES))), np.zeros((len(examples), width))
    absent, mask, start = np.full_like(targets, -1e4), np.isin(SCORES, used), np.array(Calibration.fusion)
    for row, (one, (numbers, scored)) in enumerate(zip(examples, searched, strict=True)):
        scores[row, : len(numbers)], absent[row, : len(numbers)] = scored * mask, 0
        targets[row, : len(numbers)] = (numbers[:, None] == one.numbers) @ one.shares * one.covered

    def loss(weights: np.ndarray) -> float:
        misfit = -(targets * scipy.special.log_softmax(scores @ weights + absent, axis=1)).sum()
        return float(misfit + np.square(weights - start).sum()) / len(examples)

    return (scipy.optimize.minimize(loss, start).x * mask).tolist()


def _power(networks: Networks, examples: Sequence[Example], fit_to_lose: float) -> float:
    """The strongest say that the preference can have within that loss."""
    losses = []
    for message in (one.message for one in examples):
        kinds = best_kinds(message)
        if liked := liking(networks.consult(message, kinds), kinds)[0]:
            fits, likes = np.array([(message.reading.fit[kind], like) for kind, like in liked.items()]).T
            losses.append(fits.max() - fits[(fits * likes ** POWERS[:, None]).argmax(axis=1)])
    return float(POWERS[max(int(np.searchsorted(np.mean(losses, axis=0), fit_to_lose)) - 1, 0)]) if losses else 0.0
