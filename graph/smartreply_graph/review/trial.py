"""Try it: a pasted or chosen message, read as `smartreply suggest` reads it."""

import json
from contextlib import suppress
from pathlib import Path

from smartreply import Email, Suggester
from smartreply.mail.email import email_from_json
from smartreply.results import Explanation


def explain(work: Path, content: bytes, *, force: bool, me: str) -> Explanation:
    return Suggester.load(work / "model", me=me.replace(",", " ").split()).explain(_email(content), force=force)


def _email(content: bytes) -> Email:
    """A JSON object is a line of `suggest --jsonl`, and anything else the content of `suggest FILE`."""
    with suppress(ValueError, RecursionError):
        if isinstance(fields := json.loads(content), dict):
            return email_from_json(fields)
    return Email.parse(content)
