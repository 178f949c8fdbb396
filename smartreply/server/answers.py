"""The typed bodies of answers."""

from dataclasses import dataclass
from typing import Any, Literal

from smartreply.results import Status, Suggestion


@dataclass
class Suggested:
    id: Any
    status: Status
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
