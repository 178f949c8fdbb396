"""The typed bodies of answers."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field

from smartreply.results import REASONS, Status, Suggestion

_SILENCES = "; ".join(f"`{status}`, {reason}" for status, reason in REASONS.items())


@dataclass
class Suggested:
    id: Any
    status: Annotated[Status, Field(description=f"`ok`, or the reason for silence: {_SILENCES}.")]
    trigger_score: float
    suggestions: list[Suggestion]


@dataclass
class Learned:
    id: Any
    status: Literal["learned"] = "learned"


@dataclass
class Problem:
    error: str
    field: str | None = None
