"""Fit says what may be offered. The experts, each weighted by how well it knows such mail, say in which order."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

from smartreply.message import Message
from smartreply.model.responses import Key, Response
from smartreply.scoring.tones import suits

CONSIDERED = 12
"""So many of the best-fitting kinds are scored."""
SAME_ACT = 0.5
"""How well a reply stands in for another of its act, as "Sure!" does for "Yes, I'll be there."."""
ANY_WORDING = 0.2
"""What a wording counts before any expert speaks for it, so that one that the user's mail has often can win."""


class Opinion(NamedTuple):
    weight: float = 0.0
    """From 0 to 1: how much the message is like the mail that the expert learned from."""
    chances: Mapping[Key, float] = {}
    """That the user would send each reply."""
    power: float = 1.0
    """How strongly those chances reorder what fits."""
    fit: Sequence[tuple[Response, float]] = ()
    """For replies that the reader does not know, on the expert's own evidence."""


class Expert(Protocol):
    def consult(self, message: Message, meanings: Collection[str]) -> Opinion:
        """`meanings` are those that fit."""


class Scored(NamedTuple):
    response: Response
    fit: float
    score: float
    """The fit, lessened where the experts prefer something else."""


def score(message: Message, by_kind: Mapping[str, Sequence[Response]], experts: Iterable[Expert]) -> list[Scored]:
    """Best first, and each meaning's wordings in order. An expert takes its weight of what those before it left."""
    meanings = {kind: (message.reading.fit[kind], [*by_kind[kind]]) for kind in best_kinds(message, by_kind)}
    liked, worded, left = defaultdict[str, float](float), defaultdict[tuple[str, str], float](float), 1.0
    for expert in experts:
        opinion = expert.consult(message, meanings)
        for response, fit in opinion.fit:
            meanings.setdefault(response.meaning, (fit, []))[1].append(response)
        weight, left = left * opinion.weight, left * (1 - opinion.weight)
        likes, totals = liking(opinion, meanings)
        for meaning, like in likes.items():
            liked[meaning] += weight * like**opinion.power
        for key, chance in opinion.chances.items():
            worded[key.meaning, key.id] += weight * chance / (totals[key.meaning] or 1)

    def wording(response: Response) -> tuple[float, ...]:
        is_in_tone = not message.tone or suits(message.tone, response.text)
        chance = worded[response.meaning, response.id] + ANY_WORDING
        return is_in_tone, response.origin in ("own", "added"), chance * (1 + response.count)

    ranked = [
        Scored(response, fit, fit * liked[meaning])
        for meaning, (fit, wordings) in meanings.items()
        for response in sorted(wordings, key=wording, reverse=True)
    ]
    return sorted(ranked, key=lambda scored: -scored.score)


def best_kinds(message: Message, served: Collection[str] | None = None) -> list[str]:
    fit = message.reading.fit
    return sorted(fit if served is None else filter(served.__contains__, fit), key=fit.__getitem__)[
        : -CONSIDERED - 1 : -1
    ]


def liking(opinion: Opinion, meanings: Collection[str]) -> tuple[dict[str, float], dict[str, float]]:
    """How the expert likes each of these meanings, with 1 for the best; and the whole chance of every meaning."""
    totals, acts, act_of = defaultdict[str, float](float), defaultdict[str, float](float), {}
    for key, chance in opinion.chances.items():
        totals[key.meaning] += chance
        acts[key.act] += chance
        act_of[key.meaning] = key.act
    near = {one: (1 - SAME_ACT) * totals[one] + SAME_ACT * acts[act_of[one]] for one in meanings if one in act_of}
    best = max(near.values(), default=0) or 1
    return {meaning: like / best for meaning, like in near.items()}, totals
