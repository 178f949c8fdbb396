"""Tables of messages and their replies, in CSV or JSON lines."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import IO, Any

from smartreply.errors import SmartReplyError
from smartreply.mail.email import Email, email_from_json
from smartreply.mail.limits import MAX_MESSAGE_BYTES
from smartreply.mail.mailboxes.item import Item

# A field, and the headings that stand for it, best first.
_HEADINGS = {
    "body": ("body", "message", "customer message", "question", "request", "text", "description"),
    "html": ("html",),
    "reply": ("reply", "agent reply", "response", "answer", "sent"),
    "subject": ("subject", "title"),
    "from": ("from", "sender", "customer", "requester"),
    "to": ("to", "recipient"),
    "cc": ("cc",),
    "agent": ("agent", "replied by", "assignee"),
    "date": ("date", "created", "created at"),
    "headers": ("headers",),
    "contact": ("contact",),
    "id": ("id",),
}
_HEADER_WITHIN_LINES = 30
_BETWEEN_WORDS = re.compile(r"[\s_-]+")


def read_csv(stream: IO[bytes], source: str) -> Iterator[Item]:
    csv.field_size_limit(MAX_MESSAGE_BYTES)
    lines = _lines(stream)
    top = list(islice(lines, _HEADER_WITHIN_LINES))
    skipped, delimiter = _find_header(top)
    rows = csv.reader(chain(top[skipped:], lines), delimiter=delimiter, skipinitialspace=True, strict=True)
    header = next(rows)
    # A cell is text, and in a spreadsheet "Sent" is a date.
    columns = _columns(name for name in header if _spelling(name) not in ("headers", "contact", "sent"))
    line = skipped + rows.line_num + 1
    try:
        for row in rows:
            if any(map(str.strip, row[len(header) :])):
                yield Item(f"{source}:{line}", error=f"the row has too many cells; quote those that hold {delimiter!r}")
            elif any(map(str.strip, row)) and row != header:
                cells = dict(zip(header, row, strict=False))
                yield _item({field: cells.get(name, "") for field, name in columns.items()}, source, line)
            line = skipped + rows.line_num + 1
    except csv.Error as error:
        raise SmartReplyError(f"the quotation marks of the row at line {line} are not paired") from error


def read_json_lines(stream: IO[bytes], source: str) -> Iterator[Item]:
    for number, line in enumerate(stream, 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line, parse_constant=lambda _: None)
        except (ValueError, RecursionError):
            record = None
        if isinstance(record, dict):
            yield _item({field: record[name] for field, name in _columns(record).items()}, source, number)
        else:
            yield Item(f"{source}:{number}", error="the line is not a JSON object in UTF-8")


def _lines(stream: IO[bytes]) -> Iterator[str]:
    try:
        yield from io.TextIOWrapper(stream, encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise SmartReplyError("the table is not UTF-8 text; save it as UTF-8") from error


def _find_header(lines: list[str]) -> tuple[int, str]:
    """The line and delimiter that name the most fields, since a title may stand above the header."""
    found = [
        (-len(columns), number, delimiter)
        for number, line in enumerate(lines)
        for delimiter in ",;\t|"
        if (columns := _columns(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)))).keys()
        & {"body", "html"}
    ]
    if not found:
        raise SmartReplyError('the table has no column "message"; name its columns "message" and "reply"')
    return min(found)[1:]


def _columns(headings: Iterable[str]) -> dict[str, str]:
    """The heading of each field that the table has."""
    spelt = {_spelling(heading): heading for heading in headings}
    return {field: spelt[name] for field, names in _HEADINGS.items() for name in reversed(names) if name in spelt}


def _spelling(heading: str) -> str:
    return _BETWEEN_WORDS.sub(" ", heading).strip().lower()


def _item(fields: Mapping[str, Any], table: str, line: int) -> Item:
    source = f"{table}:{line}"
    try:
        email = email_from_json(fields)
        return Item(source, email, folder=table, reply=_reply(fields, email), id=fields.get("id"))
    except SmartReplyError as error:
        return Item(source, error=str(error), id=fields.get("id"))


def _reply(fields: Mapping[str, Any], email: Email) -> Email | None:
    if "reply" not in fields:
        return None
    if not isinstance(fields["reply"], str | None):
        raise SmartReplyError('"reply" must be a string')
    return Email(fields["reply"] or "", sender=fields.get("agent") or next(iter(email.to), ""), to=email.sender)
