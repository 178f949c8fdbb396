"""A nearest-neighbour memory: a message tends to get the replies that like messages got."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from smartreply.model.encoder import DIMENSION
from smartreply.model.features import Features
from smartreply.model.model import label_names
from smartreply.model.responses import Response
from smartreply.profile.adoption import OWN
from smartreply.profile.store import Example, Store
from smartreply.selection.diversity import Scored

MOST_EXAMPLES = 20_000
NEIGHBOURS = 128
HABIT, STOCK_ANSWER = (0.7, 0.2), (0.6, 0.07)
"""The cosine at which a neighbour counts as one, and how much further off it counts e times less. Habits show in
loosely similar mail; a stock answer is only for mail that asks the same."""
HABIT_POWER = 0.4
FAMILIAR = 0.35
"""When one of the user's own replies has this chance, it is offered even for an open question."""


def memory_vector(features: Features) -> np.ndarray:
    """From the sentence encoder alone, so that it outlives every rebuild."""
    vector = features.vectors[0, :DIMENSION] + features.vectors[0, DIMENSION:]
    return vector / np.linalg.norm(vector)


@dataclass(frozen=True)
class Recollection:
    """What a profile has to say about one message."""

    habits: Mapping[str, float] = field(default_factory=dict)
    """How many like messages got each intent and each act, by label name."""
    stock_answers: Mapping[Response, float] = field(default_factory=dict)
    """The chance of each of the user's own replies."""
    wordings: Mapping[str, Response] = field(default_factory=dict)
    """The user's own wording of each intent that has one."""

    @property
    def is_familiar(self) -> bool:
        return max(self.stock_answers.values(), default=0) >= FAMILIAR

    def blend(self, ranked: Sequence[Scored]) -> Sequence[Scored]:
        """Habits multiply the model's chances, so they reorder what fits and never bring in what does not."""
        if not (self.habits or self.wordings or self.stock_answers):
            return ranked
        habitual = [
            probability * (1 + sum(self.habits.get(label, 0) for label in label_names(response))) ** HABIT_POWER
            for response, probability in ranked
        ]
        scale = (1 - sum(self.stock_answers.values())) / (sum(habitual) or 1)
        chances = defaultdict(float, self.stock_answers)
        for (response, _), chance in zip(ranked, habitual, strict=True):
            chances[self.wordings.get(response.intent, response)] += scale * chance
        return sorted(map(Scored._make, chances.items()), key=lambda scored: -scored.probability)


@dataclass(frozen=True)
class Memory:
    """A profile as it stood at one moment."""

    edition: str = ""
    salt: bytes = b""
    last: int = 0
    examples: Sequence[Example] = ()
    vectors: np.ndarray = field(default_factory=lambda: np.zeros((0, DIMENSION), np.float32))
    contacts: frozenset[str] = frozenset()
    replies: Mapping[str, Response] = field(default_factory=dict)

    def caught_up(self, store: Store) -> "Memory":
        known = self if self.edition == store.edition else Memory(store.edition, store.salt)
        new, last = store.examples(known.last, MOST_EXAMPLES)
        if not new:
            return known
        vectors = np.frombuffer(b"".join(example.vector for example in new), "<f2").reshape(-1, DIMENSION)
        return Memory(
            store.edition,
            store.salt,
            last,
            [*known.examples, *(example._replace(vector=b"") for example in new)][-MOST_EXAMPLES:],
            np.concatenate([known.vectors, vectors])[-MOST_EXAMPLES:],
            known.contacts | {example.contact for example in new if example.contact},
            store.replies(),
        )

    def recall(self, vector: np.ndarray, own: Mapping[str, Response], by_id: Mapping[str, Response]) -> Recollection:
        """`own` holds the user's replies that may be served, by wording; `by_id` the model's."""
        cosines = self.vectors @ vector
        nearest = np.argpartition(-cosines, min(NEIGHBOURS, len(cosines) - 1))[:NEIGHBOURS]
        loose, close = (np.exp((cosines[nearest] - par) / spread).tolist() for par, spread in (HABIT, STOCK_ANSWER))
        habits, votes = defaultdict[str, float](float), defaultdict[Response, float](float)
        for row, loosely, closely in zip(nearest, loose, close, strict=True):
            example = self.examples[row]
            for label in label_names(by_id[example.response]) if example.response in by_id else ():
                habits[label] += loosely * example.strength
            if example.wording in own:
                votes[own[example.wording]] += closely
        # Squared, so that only a reply on which the neighbours agree comes through. The model has one vote.
        stock_answers = {reply: (vote / (1 + sum(close))) ** 2 for reply, vote in votes.items()}
        return Recollection(habits, stock_answers, {r.intent: r for r in reversed(list(own.values())) if r.act != OWN})
