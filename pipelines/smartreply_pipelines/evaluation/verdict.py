"""Whether the user's mail helped: the model against the starter on held-out mail, in plain words."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from smartreply.errors import SmartReplyError
from smartreply.model.model import Model
from smartreply.model.responses import Response
from smartreply.results import REASONS
from smartreply.suggester import Suggester
from smartreply_pipelines.layout import HISTORY
from smartreply_pipelines.training.examples import Example

LEAST_VALIDATION = 20
"""With fewer held-out replies, no gain could be told from chance."""
ALIKE = 0.5
"""The least strength of match at which a real reply counts as being like a response."""
SURE = 1.645
"""Standard errors: one-sided 95%."""


class Comparison(NamedTuple):
    model: float
    starter: float
    is_better: bool
    thanks: float = 0.0
    """What always answering "Thanks!" would reach."""


def compare(model: Model, examples: Sequence[Example]) -> tuple[Comparison, Comparison]:
    """Of the ranking: how often the first reply does what the real one did. Of the trigger: its AUC."""
    own, starter = (Suggester(one, skip_gates=REASONS) for one in (model, replace(model, preference=None)))
    acts, answered = {one.id: one.act for one in model.responses}, [one for one in examples if one.short]
    real = np.array([like.act if (like := real_response(one, model.responses)) else "" for one in answered])

    def hits(suggester: Suggester) -> np.ndarray:
        offered = (suggester.answer(one.message, force=True).result.suggestions for one in answered)
        return real == [acts[some[0].id] if some else None for some in offered]

    def outranked(suggester: Suggester) -> np.ndarray:
        """For each message with a short reply, the share of unanswered mail that scores lower."""
        never, briefly = (
            [suggester.trigger.trigger_score(one.message) for one in examples if one.short == short] for short in (0, 1)
        )
        return np.searchsorted(np.sort(never), briefly) / max(len(never), 1)

    ranking = paired(hits(own), hits(starter))._replace(thanks=float(np.mean(real == "thanks")))
    return ranking, paired(outranked(own), outranked(starter))


def real_response(example: Example, responses: Sequence[Response]) -> Response | None:
    return responses[example.numbers[0]] if example.covered >= ALIKE else None


def read_history(work: Path) -> dict[str, Any]:
    try:
        history = json.loads((work / HISTORY).read_bytes())
    except (FileNotFoundError, NotADirectoryError, ValueError) as error:
        raise SmartReplyError(f"{work} holds no trained build; `smartreply build MAIL --out DIR` makes one") from error
    return history


def verdict(work: Path) -> str:
    history = read_history(work)
    mail = f"Your mail ({history['pairs']:,} training pairs)"
    if history["format"] == 1:
        return f"{mail} was learned by an earlier release, which did not compare with the starter. Build again to see."
    held_out, kept = history["held_out"], "The model ranks as the starter does"
    if "ranking" not in history:
        return (
            f"{mail} is too little to tell whether it beats the starter model or “Thanks!”: {held_out} replies could "
            f"be held out, and it takes {LEAST_VALIDATION}. {kept}, and adds your frequent replies."
        )
    ranking, trigger = Comparison(**history["ranking"]), Comparison(**history["trigger"])
    figures = (
        f"on {held_out:,} held-out replies, its first suggestion did what you did (a yes, a thanks, a promise) "
        f"{ranking.model:.0%} of the time, the starter's {ranking.starter:.0%} and “Thanks!” {ranking.thanks:.0%}"
    )
    timing = " It learned when you reply briefly." * trigger.is_better
    model = f"The model of your mail ({history['pairs']:,} training pairs)"
    if ranking.is_better:
        return f"{model} beats the starter model by more than chance: {figures}.{timing}"
    return f"{model} did not beat the starter model by more than chance: {figures}. {kept}.{timing}"


def paired(own: np.ndarray, starters: np.ndarray) -> Comparison:
    if len(own) < LEAST_VALIDATION:
        return Comparison(0.0, 0.0, False)
    gains = own.astype(float) - starters
    return Comparison(
        float(own.mean()), float(starters.mean()), bool(gains.mean() > SURE * gains.std() / len(gains) ** 0.5)
    )
