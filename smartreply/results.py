"""What a call gives back."""

from dataclasses import dataclass, field
from typing import Literal

from smartreply.mail.email import Email
from smartreply.model.features import READ_CHARACTERS
from smartreply.model.responses import Polarity
from smartreply.text.ask import find_ask

Status = Literal["ok", "empty", "automated", "own_mail", "not_english", "sensitive", "no_short_reply", "uncertain"]


@dataclass(frozen=True)
class Suggestion:
    id: str
    text: str
    intent: str
    polarity: Polarity
    score: float
    """The estimated chance that the user answers with this intent, if they answer briefly."""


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
    scores: dict[str, float]
    """What was fused into the probability, by name."""


@dataclass(frozen=True)
class Explanation:
    """How a result came about. Its `str` is for people to read."""

    result: Result
    email: Email
    gates: list[Gate]
    candidates: list[Candidate] = field(default_factory=list)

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
            lines += ["Candidates:", "  chance" + "".join(f"{name:>10}" for name in self.candidates[0].scores)]
        for candidate in self.candidates:
            scores = "".join(f"{score:10.2f}" for score in candidate.scores.values())
            lines.append(f"  {candidate.probability:6.3f}{scores}  {candidate.text}  [{candidate.intent}]")
        return "\n".join(lines)
