"""A nearest-neighbour memory: a message tends to get the replies that like messages got."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from smartreply.model.encoder import DIMENSION
from smartreply.model.features import Features
from smartreply.model.responses import Response
from smartreply.profile.store import Example, Store
from smartreply.selection.diversity import Scored

MOST_EXAMPLES = 20_000
NEIGHBOURS = 64
PAR, SPREAD = 0.7, 0.12
"""A neighbour at cosine PAR has as much say as the model, and e times less for each SPREAD further off."""
FAMILIAR = 0.35
"""When one of the user's own replies has this chance, it is offered even for an open question."""


def memory_vector(features: Features) -> np.ndarray:
    """From the sentence encoder alone, so that it outlives every rebuild."""
    vector = features.vectors[0, :DIMENSION] + features.vectors[0, DIMENSION:]
    return vector / np.linalg.norm(vector)


@dataclass(frozen=True)
class Recollection:
    """What a profile has to say about one message."""

    votes: Mapping[Response, float] = field(default_factory=dict)
    """The model's ranking has one vote."""
    wordings: Mapping[str, Response] = field(default_factory=dict)
    """The user's own wording of each intent that has one."""
    is_familiar: bool = False

    def blend(self, ranked: Sequence[Scored]) -> Sequence[Scored]:
        if not (self.votes or self.wordings):
            return ranked
        total, chances = 1 + sum(self.votes.values()), defaultdict[Response, float](float)
        for response, share in (*ranked, *self.votes.items()):
            chances[self.wordings.get(response.intent, response)] += share / total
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

    def votes(
        self, vector: np.ndarray, own: Mapping[str, Response], by_id: Mapping[str, Response]
    ) -> dict[Response, float]:
        cosines = self.vectors @ vector
        nearest = (
            np.argpartition(-cosines, NEIGHBOURS)[:NEIGHBOURS] if len(cosines) > NEIGHBOURS else range(len(cosines))
        )
        votes = defaultdict[Response, float](float)
        for row in nearest:
            example, say = self.examples[row], float(np.exp((cosines[row] - PAR) / SPREAD))
            if example.wording in own:
                votes[own[example.wording]] += say
            elif example.response in by_id:
                votes[by_id[example.response]] += say * example.strength
        return votes
