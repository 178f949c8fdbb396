"""What a call gives back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from smartreply.mail.email import Email
from smartreply.message import READ_CHARACTERS
from smartreply.model.responses import Origin, Polarity
from smartreply.scoring.experts import Scored
from smartreply.selection.diversity import omit_redundant
from smartreply.text.ask import find_ask

Status = Literal[
    "ok",
    "empty",
    "automated",
    "own_mail",
    "not_english",
    "not_for_me",
    "sensitive",
    "suspicious",
    "no_short_reply",
    "uncertain",
]
EXPLAINED = 12
REASONS: dict[Status, str] = {
    "empty": "the message has no new text",
    "automated": "a program seems to have sent it",
    "own_mail": "the user wrote it",
    "not_english": "it is not in English",
    "not_for_me": "it asks someone else",
    "sensitive": "it deserves the user's own words",
    "suspicious": "it may be spam or fraud",
    "no_short_reply": "a short reply is unlikely to do",
    "uncertain": "the model is unsure what would fit",
}


@dataclass(frozen=True)
class Suggestion:
    id: str
    text: str
    intent: str
    polarity: Polarity
    score: float
    """The estimated chance that it is a sensible reply."""
    origin: Origin = "bundled"
    title: str = ""
    """Of a saved answer."""
    draft: str = ""
    """The text, with the user's greeting and sign-off if their profile knows them."""


def suggestion(scored: Scored, draft: str) -> Suggestion:
    reply = scored.response
    return Suggestion(
        reply.id, reply.text, reply.intent, reply.polarity, round(scored.fit, 4), reply.origin, reply.title, draft
    )


@dataclass(frozen=True)
class Result:
    status: Status
    """"ok", or the reason for silence."""
    trigger_score: float = 0.0
    """From 0 to 1. It is 0 when headers, emptiness or language ruled the message out before the trigger ran."""
    suggestions: list[Suggestion] = field(default_factory=list)


@dataclass(frozen=True)
class Gate:
    """One reason for silence, and whether it held."""

    status: Status
    closed: bool
    detail: str


@dataclass(frozen=True)
class Candidate:
    text: str
    intent: str
    probability: float
    """That it fits."""
    scores: dict[str, float]


@dataclass(frozen=True)
class Explanation:
    """How a result came about. Its `str` is for people to read."""

    result: Result
    email: Email
    gates: list[Gate]
    ranked: Sequence[Scored] = ()

    @property
    def candidates(self) -> list[Candidate]:
        """The best wording of each of the best meanings."""
        best = omit_redundant(self.ranked)[:EXPLAINED]
        return [
            Candidate(reply.text, reply.intent, fit, {"preferred": score / (fit or 1), "score": score})
            for reply, fit, score in best
        ]

    @property
    def text(self) -> str:
        return self.email.text

    @property
    def ask(self) -> str:
        return find_ask(self.text[:READ_CHARACTERS])

    def __str__(self) -> str:
        lines = ["Text read:", *(f"  | {line}" for line in self.text.splitlines()), f"Ask: {self.ask or '(none)'}"]
        lines.append("Gates:")
        lines += [f"  {'CLOSED' if gate.closed else 'open':8}{gate.status:16}{gate.detail}" for gate in self.gates]
        if self.candidates:
            lines += ["Candidates:", "     fit" + "".join(f"{name:>10}" for name in self.candidates[0].scores)]
        for candidate in self.candidates:
            scores = "".join(f"{score:10.2f}" for score in candidate.scores.values())
            lines.append(f"  {candidate.probability:6.3f}{scores}  {candidate.text}  [{candidate.intent}]")
        return "\n".join(lines)
