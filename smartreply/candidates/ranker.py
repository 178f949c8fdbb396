"""From a message and its candidates to their order."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from smartreply.candidates.encoded import conversation_of
from smartreply.candidates.esim import match_scores, side, stacked
from smartreply.candidates.evidence import USUAL_RARITY, evidence, reply_of
from smartreply.candidates.retriever import dual_scores
from smartreply.message import Message
from smartreply.model.layers import Layers, Weights, softmax
from smartreply.model.responses import Response, response_id
from smartreply.scoring.experts import Scored

SHORTLIST = 10
UNTRAINED = np.array([8.9, 0.9, 1.4, 10.3, 6.6, 5.3, 4.5, -0.1])
"""What each column of the evidence counts without a build, as fitted on 400 replies in public Enron mail."""


class Shortlist(NamedTuple):
    numbers: np.ndarray
    """Of the candidates, in the order given."""
    evidence: np.ndarray
    """A row for each. After a build, the dual encoder's score and the matcher's are the last two columns."""


class Ranker:
    def __init__(self, weights: Weights) -> None:
        """`weights` are a build's, or none."""
        self._weights, self._layers = weights, Layers(weights)

    def rank(self, message: Message, candidates: Sequence[str]) -> list[Scored]:
        """The shortlist, best first. A score is the chance that this, of them all, is the one to send."""
        numbers, found = self.shortlist(message, candidates)
        chances = softmax(found @ self._weights.get("fusion.matched", UNTRAINED)).tolist()
        scored = [Scored(_response(candidates, n), chance, chance) for n, chance in zip(numbers, chances, strict=True)]
        return sorted(scored, key=lambda one: -one.score)

    def shortlist(self, message: Message, candidates: Sequence[str]) -> Shortlist:
        conversation, replies = conversation_of(message.text, message.turns), [*map(reply_of, candidates)]
        message.once(message.text, lambda: conversation.newest.texts[0].vector)  # Spares a build's trigger its pass.
        found = evidence(conversation, message.reading.fit, replies, self._weights.get("rarity", USUAL_RARITY))
        if not self._weights:
            return Shortlist(best := _best(found @ UNTRAINED), found[best])
        heard, said = [voice.pieces for voice in conversation], [one.voice.pieces for one in replies]
        found = np.column_stack([found, dual_scores(self._weights, heard, said)])
        best = _best(found @ self._weights["fusion.retrieved"])
        asked, kept = side(conversation, self._weights), [side([replies[n].voice], self._weights) for n in best]
        matched = match_scores(self._layers, asked, stacked(kept), np.arange(len(best))[None])[0]
        return Shortlist(best, np.column_stack([found[best], matched]))


def _best(scores: np.ndarray) -> np.ndarray:
    return np.sort(np.argsort(-scores, kind="stable")[:SHORTLIST])


def _response(candidates: Sequence[str], number: int) -> Response:
    """It has no kind, so the gates that doubt only the bundled replies give way to it."""
    id = response_id(candidates[number])
    return Response(id, candidates[number], f"candidate_{id}", id, "neutral", origin="candidate")
