"""Which column of a table holds what, under the headings that mail programs and help desks export."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

# A field, and the headings that stand for it, best first.
_HEADINGS = {
    "body": ("body", "message", "customer message", "question", "request", "text", "description"),
    "html": ("html",),
    "reply": ("reply", "agent reply", "response", "answer", "sent"),
    "subject": ("subject", "title"),
    "from": ("from", "sender", "customer", "requester"),
    "to": ("to", "recipient"),
    "cc": ("cc",),
    "bcc": ("bcc",),
    "agent": ("agent", "replied by", "assignee"),
    "date": ("date", "created", "created at"),
    "headers": ("headers",),
    "contact": ("contact",),
    "comments": ("comments",),
    "id": ("id",),
}
_PEOPLE = ("from", "to", "cc", "bcc", "agent")
# Outlook heads its columns "From: (Name)" and "From: (Address)", a help desk "Requester" and "Requester email".
_HEADINGS |= {
    f"{field} {part}": tuple(f"{heading} {word}" for heading in _HEADINGS[field] for word in words)
    for field in _PEOPLE
    for part, words in (("name", ["name"]), ("address", ["address", "email", "e mail", "email address"]))
}
_BETWEEN_WORDS = re.compile(r"[\s_:()-]+")


def columns(headings: Iterable[str]) -> dict[str, str]:
    """The heading of each field that the table has."""
    spelt = {_spelling(heading): heading for heading in headings}
    return {field: spelt[name] for field, names in _HEADINGS.items() for name in reversed(names) if name in spelt}


def csv_columns(headings: Iterable[str]) -> dict[str, str]:
    """A cell is text, and in a spreadsheet "Sent" is a date."""
    return columns(name for name in headings if _spelling(name) not in ("headers", "contact", "comments", "sent"))


def fields_of(record: Mapping[str, Any], found: Mapping[str, str]) -> dict[str, Any]:
    """The row as the JSON of an email, with its `reply`, `agent` and `id`."""
    cells = {field: record[heading] for field, heading in found.items()}
    fields = {field: value for field, value in cells.items() if field.partition(" ")[0] not in (*_PEOPLE, "comments")}
    if "reply" not in fields and isinstance(cells.get("comments"), list):
        fields |= _first_answer(cells["comments"])
    return fields | {field: _people(cells, field) for field in _PEOPLE}


def _spelling(heading: str) -> str:
    return _BETWEEN_WORDS.sub(" ", heading).strip().lower()


def _people(cells: Mapping[str, Any], field: str) -> Any:
    name, address = cells.get(field) or cells.get(f"{field} name"), cells.get(f"{field} address")
    if isinstance(name, dict):
        name, address = map(name.get, ("name", "email"))
    if not (isinstance(name, str) and isinstance(address, str) and "@" in address):
        return name or address
    # Outlook parts several people by semicolons, in both columns.
    names, addresses = name.replace('"', "").split(";"), address.split(";")
    if len(names) != len(addresses):
        return address
    return ", ".join(f'"{name.strip()}" <{address.strip()}>' for name, address in zip(names, addresses, strict=True))


def _first_answer(comments: list[Any]) -> dict[str, Any]:
    """A Zendesk ticket's first comment is its text. Private comments are the agents' notes to each other."""
    if not comments or not all(isinstance(comment, dict) and "author_id" in comment for comment in comments):
        return {}
    answers = (each for each in comments if each.get("public") and each["author_id"] != comments[0]["author_id"])
    return {"reply": next((answer.get("body") for answer in answers), None)}
