"""The bodies as OpenAPI describes them. `email_from_json` does the checking, as for every other caller."""

from dataclasses import dataclass
from typing import Any

from smartreply.results import Status, Suggestion

_TEXT = {"type": "string"}
_PEOPLE = {"oneOf": [_TEXT, {"type": "array", "items": _TEXT}]}
_EMAIL = {
    "id": {"description": "Anything; it is sent back."},
    **dict.fromkeys(("body", "html", "subject", "from", "date", "profile"), _TEXT),
    "to": _PEOPLE,
    "cc": _PEOPLE,
    "headers": {"type": "object", "additionalProperties": _TEXT},
    "contact": {"type": "boolean", "description": "Whether the sender is in the user's address book."},
}


def _json(more: dict[str, Any], required: list[str]) -> dict[str, Any]:
    schema = {"type": "object", "properties": _EMAIL | more, "anyOf": [{"required": ["body"]}, {"required": ["html"]}]}
    return {"application/json": {"schema": schema | ({"required": required} if required else {})}}


_RAW = {"message/rfc822": {"schema": {"type": "string", "format": "binary"}}}
SUGGEST = {"requestBody": {"required": True, "content": _json({"force": {"type": "boolean"}}, []) | _RAW}}
LEARN = {"requestBody": {"required": True, "content": _json({"sent": _TEXT}, ["sent"])}}


@dataclass
class Suggested:
    id: Any
    status: Status
    trigger_score: float
    suggestions: list[Suggestion]


@dataclass
class Problem:
    error: str
    field: str | None
