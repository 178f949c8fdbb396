"""Tables of messages and their replies, in CSV or JSON lines."""

import csv
import io
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import chain, islice, repeat
from typing import Any

from smartreply.errors import SmartReplyError
from smartreply.lines import read_json
from smartreply.mail.email import Email, email_from_json
from smartreply.mail.mailboxes.columns import columns, csv_columns, fields_of
from smartreply.mail.mailboxes.dates import with_iso_dates
from smartreply.mail.mailboxes.item import Item
from smartreply.mail.mailboxes.rows import MAX_ROW_CHARACTERS, Line, read_lines, read_rows

_HEADER_WITHIN_LINES = 30
_LONGEST_HEADER = 2**16


def read_csv(stream: io.BufferedReader, source: str) -> Iterator[Item]:
    return with_iso_dates(_csv_items(read_lines(stream), source))


def read_json_lines(stream: io.BufferedReader, source: str) -> Iterator[Item]:
    return with_iso_dates(_json_item(line, source) for line in read_lines(stream) if line.error or line.text.strip())


def is_table(head: bytes) -> bool:
    """Whether a text file opens with two known headings, as one that Excel saved does and prose does not."""
    with suppress(SmartReplyError):
        lines = read_lines(io.BufferedReader(io.BytesIO(head)))
        return _find_header(list(islice(lines, _HEADER_WITHIN_LINES)))[0] > 1
    return False


def _csv_items(lines: Iterator[Line], source: str) -> Iterator[Item]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARACTERS))
    top = list(islice(lines, _HEADER_WITHIN_LINES))
    _, skipped, delimiter = _find_header(top)
    rows = read_rows(chain(top[skipped:], lines), delimiter)
    header = next(rows).cells
    found = csv_columns(header)
    for line, cells, error in rows:
        if not error and any(map(str.strip, cells[len(header) :])):
            error = f"the row has too many cells; quote those that hold {delimiter!r}"
        if error:
            yield Item(f"{source}:{line}", error=error)
        elif any(map(str.strip, cells)) and cells != header:
            yield _item(fields_of(dict(zip(header, chain(cells, repeat("")), strict=False)), found), source, line)


def _find_header(lines: list[Line]) -> tuple[int, int, str]:
    """The most fields that a line names, that line, and its delimiter. A title may stand above the header."""
    headers = [
        (len(found), index, delimiter)
        for index, line in enumerate(lines)
        for delimiter in ",;\t|"
        if (found := columns(_cells(line.text[:_LONGEST_HEADER], delimiter))).keys() & {"body", "html"}
    ]
    if not headers:
        raise SmartReplyError('the table has no column "message"; name its columns "message" and "reply"')
    return max(headers, key=lambda header: header[0])


def _cells(text: str, delimiter: str) -> list[str]:
    return next(csv.reader(text.splitlines()[:1], delimiter=delimiter, skipinitialspace=True), [])


def _json_item(line: Line, source: str) -> Item:
    try:
        record = None if line.error else read_json(line.text.encode())
    except SmartReplyError as error:
        return Item(f"{source}:{line.number}", error=str(error))
    if not isinstance(record, dict):
        return Item(f"{source}:{line.number}", error=line.error or "the line is not a JSON object")
    return _item(fields_of(record, columns(record)), source, line.number)


def _item(fields: Mapping[str, Any], table: str, line: int) -> Item:
    source = f"{table}:{line}"
    try:
        email = email_from_json(fields)
        head = f"Bcc: {fields['bcc']}".encode(errors="replace") if fields["bcc"] else b""
        return Item(source, email, folder=table, reply=_reply(fields, email), id=fields.get("id"), head=head)
    except SmartReplyError as error:
        return Item(source, error=str(error), id=fields.get("id"))


def _reply(fields: Mapping[str, Any], email: Email) -> Email | None:
    if "reply" not in fields:
        return None
    if not isinstance(fields["reply"], str | None):
        raise SmartReplyError('"reply" must be a string')
    return Email(fields["reply"] or "", sender=fields.get("agent") or next(iter(email.to), ""), to=email.sender)
