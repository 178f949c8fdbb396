"""Fit says what may be offered. The experts, each weighted by how well it knows such mail, say in which order."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

from smartreply.message import Message
from smartreply.model.responses import Key, Response
from smartreply.scoring.tones import suits

CONSIDERED = 16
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
    fit: Mapping[Response, float] = {}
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
    fit = message.reading.fit
    fits = {response: fit[kind] for kind in best_kinds(message, by_kind) for response in by_kind[kind]}
    keys = {response: response.key for response in fits}
    left, opinions = 1.0, []
    for expert in experts:
        opinion = expert.consult(message, {key.meaning for key in keys.values()})
        fits |= opinion.fit
        keys |= {response: response.key for response in opinion.fit}
        opinions.append(opinion._replace(weight=left * opinion.weight))
        left *= 1 - opinion.weight
    likings = [liking(opinion, keys.values()) for opinion in opinions if opinion.weight]

    def ranked(response: Response) -> tuple[float, ...]:
        liked, worded = (sum(one[keys[response]][part] for one in likings) for part in (0, 1))
        is_in_tone, is_users = (
            not message.tone or suits(message.tone, response.text),
            response.origin in ("own", "added"),
        )
        return fits[response] * liked, is_in_tone, is_users, (worded + ANY_WORDING) * (1 + response.count)

    ranks = {response: ranked(response) for response in fits}
    return [Scored(one, fits[one], ranks[one][0]) for one in sorted(ranks, key=ranks.__getitem__, reverse=True)]


def best_kinds(message: Message, served: Collection[str] | None = None) -> list[str]:
    fit = message.reading.fit
    return sorted((kind for kind in fit if served is None or kind in served), key=lambda kind: -fit[kind])[:CONSIDERED]


def liking(opinion: Opinion, keys: Collection[Key]) -> dict[Key, tuple[float, float]]:
    """For each reply, up to the expert's weight: how it likes the meaning, and how this wording of it."""
    meanings, acts = defaultdict[str, float](float), defaultdict[str, float](float)
    for key, chance in opinion.chances.items():
        meanings[key.meaning] += chance
        acts[key.act] += chance
    said = {key: meanings[key.meaning] for key in keys}
    near = {key: own and (1 - SAME_ACT) * own + SAME_ACT * acts[key.act] for key, own in said.items()}
    best = max(near.values(), default=0) or 1
    return {
        key: (
            opinion.weight * (near[key] / best) ** opinion.power,
            opinion.weight * opinion.chances.get(key, 0) / (said[key] or 1),
        )
        for key in keys
    }
