"""The JSON that `suggest --jsonl`, `batch` and the server read and write."""

import json
import math
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from smartreply.errors import SmartReplyError
from smartreply.mail.email import FieldError, email_from_json
from smartreply.mail.limits import MAX_MESSAGE_BYTES, check_limit

if TYPE_CHECKING:  # The server's worker processes read JSON, and load no model.
    from smartreply.results import Explanation, Result
    from smartreply.suggester import Suggester

MAX_JSON_MARKS = 1_000_000
"""Commas and opening brackets. Each may cost a hundred bytes once parsed."""
MAX_ID_DEPTH = 32


class JsonError(SmartReplyError):
    """A line or a request's body is not JSON."""


def read_json(content: bytes | bytearray) -> Any:
    check_limit(len(content), MAX_MESSAGE_BYTES, "bytes in a line")
    check_limit(sum(map(content.count, b",[{")), MAX_JSON_MARKS, "commas and brackets in a line")
    try:
        fields = json.loads(content, parse_constant=lambda _: None)
    except (ValueError, RecursionError) as error:
        raise JsonError(f"not valid JSON: {error}") from error
    _check_id(id_of(fields))
    return fields


def _check_id(value: object, depth: int = 0) -> None:
    """An id is sent back, so it must survive being written as JSON again."""
    if depth > MAX_ID_DEPTH:
        raise FieldError("id", f"is nested more than {MAX_ID_DEPTH} deep")
    if isinstance(value, float) and math.isinf(value):
        raise FieldError("id", "holds a number too large to send back; make it a string")
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            _check_id(part, depth + 1)


def id_of(fields: object) -> Any:
    return fields.get("id") if isinstance(fields, dict) else None


def result_line(result: "Result", id: Any = None) -> dict[str, Any]:
    return {"id": id, **asdict(result)}


def explained_line(suggester: "Suggester", fields: Any, force: bool = False) -> "Explanation":
    email = email_from_json(fields)
    return suggester.explain(email, force=force, tone=fields.get("tone"), candidates=fields.get("candidates"))


def learned_line(suggester: "Suggester", fields: Any) -> dict[str, Any]:
    suggester.learn(email_from_json(fields), sent=fields.get("sent"), id=id_of(fields))
    return {"id": id_of(fields), "status": "learned"}


def error_line(cause: object, id: Any = None) -> dict[str, Any]:
    return {"id": id, "status": "error", "trigger_score": 0.0, "suggestions": [], "error": str(cause)}
