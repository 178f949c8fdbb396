"""The JSON that `suggest --jsonl`, `batch` and the server read and write."""

import json
from dataclasses import asdict
from typing import Any

from smartreply.errors import SmartReplyError
from smartreply.mail.email import email_from_json
from smartreply.mail.limits import MAX_MESSAGE_BYTES, check_limit
from smartreply.results import Result
from smartreply.suggester import Suggester


def read_json(content: bytes) -> Any:
    check_limit(len(content), MAX_MESSAGE_BYTES, "bytes in a line")
    try:
        return json.loads(content, parse_constant=lambda _: None)
    except (ValueError, RecursionError) as error:
        raise SmartReplyError(f"not valid JSON: {error}") from error


def id_of(fields: object) -> Any:
    return fields.get("id") if isinstance(fields, dict) else None


def result_line(result: Result, id: Any = None) -> dict[str, Any]:
    return {"id": id, **asdict(result)}


def learned_line(suggester: Suggester, fields: Any) -> dict[str, Any]:
    suggester.learn(email_from_json(fields), sent=fields.get("sent"))
    return {"id": id_of(fields), "status": "learned"}


def error_line(cause: object, id: Any = None) -> dict[str, Any]:
    return {"id": id, "status": "error", "trigger_score": 0.0, "suggestions": [], "error": str(cause)}
