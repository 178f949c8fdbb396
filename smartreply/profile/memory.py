"""A profile as it stood at one moment, and its habits as an expert: a message gets what like messages got."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from smartreply.message import Message
from smartreply.model.kinds import with_vectors
from smartreply.model.responses import Key, Response, unpacked
from smartreply.profile.store import MOST_EXAMPLES, Example, Store
from smartreply.scoring.experts import Opinion

NEIGHBOURS, ALIKE, SPREAD = 128, 0.7, 0.2
"""A neighbour counts as one at the cosine ALIKE, and e times less for each SPREAD further off."""
MOST_WEIGHT, HALF_SURE = 0.3, 3.0
"""Habits reach half their greatest weight at so many neighbours. The cap keeps them from outvoting the fit."""
SAME_ANSWER = 0.85
"""The cosine at which a sent reply is a saved answer in other words."""


@dataclass(frozen=True)
class Memory:
    edition: str = ""
    salt: bytes = b""
    replies: Mapping[str, Response] = field(default_factory=dict)
    last: int = 0
    examples: Sequence[Example] = ()
    vectors: np.ndarray = field(default_factory=lambda: unpacked(b""))

    def caught_up(self, store: Store) -> "Memory":
        known = self
        if self.edition != store.edition:
            stored = store.replies()
            replies = with_vectors([*stored.values()], [reply for reply in stored.values() if reply.vectors])
            known = Memory(store.edition, store.salt, dict(zip(stored, replies, strict=True)))
        new, last = store.examples(known.last)
        if not new:
            return known
        vectors = np.concatenate([known.vectors, unpacked(b"".join(example.vector for example in new))])
        examples = [*known.examples, *known._linked(new)]
        return replace(known, last=last, examples=examples[-MOST_EXAMPLES:], vectors=vectors[-MOST_EXAMPLES:])

    def own_replies(self) -> list[Response]:
        """With the messages that they answered. One that is a saved answer in other words has none, and is left out."""
        answered = defaultdict(list)
        for example in self.examples:
            answered[example.wording].append(example.vector)
        return [
            replace(reply, count=len(answered[wording]), answered=b"".join(sorted(answered[wording])))
            for wording, reply in self.replies.items()
            if answered[wording] or reply.origin == "answer"
        ]

    def _linked(self, examples: Sequence[Example]) -> list[Example]:
        """Linking as they are read makes it all the same whether the tickets or the answers were learned first."""
        saved = {
            wording: unpacked(reply.vectors)[0] for wording, reply in self.replies.items() if reply.origin == "answer"
        }
        wordings, vectors, linked = [*saved], np.array([*saved.values()]), []
        for example in examples:
            if saved and example.said and example.wording not in saved:
                cosines = vectors @ unpacked(example.said)[0]
                example = (
                    example._replace(wording=wordings[cosines.argmax()]) if cosines.max() >= SAME_ANSWER else example
                )
            linked.append(example._replace(said=b""))
        return linked


@dataclass(frozen=True)
class Habits:
    memory: Memory
    keys: Mapping[str, Key]
    """Of the responses that examples name, by id."""
    wordings: Sequence[Response]
    """The user's own ways to say what a bundled reply says."""

    def consult(self, message: Message, meanings: Collection[str]) -> Opinion:
        cosines = self.memory.vectors @ message.vector()
        nearest = np.argpartition(-cosines, min(NEIGHBOURS, len(cosines) - 1))[:NEIGHBOURS]
        votes = defaultdict[Key, float](float)
        for row, closeness in zip(nearest, np.exp((cosines[nearest] - ALIKE) / SPREAD).tolist(), strict=True):
            example = self.memory.examples[row]
            if key := self.keys.get(example.response):
                votes[key] += closeness * example.strength
        total = sum(vote for key, vote in votes.items() if key.meaning in meanings)
        fit = [(reply, message.reading.fit[reply.kind]) for reply in self.wordings if reply.kind in meanings]
        return Opinion(MOST_WEIGHT * total / (total + HALF_SURE), votes, fit=fit)
