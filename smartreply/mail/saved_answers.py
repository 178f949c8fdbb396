"""A help desk's saved answers: a table of titles and texts, or Chatwoot's or Zammad's JSON."""

import csv
import json
import re
from collections.abc import Iterable, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from selectolax.lexbor import LexborHTMLParser

from smartreply.decoding import decode
from smartreply.errors import SmartReplyError
from smartreply.mail.extraction.html import html_to_text
from smartreply.mail.extraction.html_limits import check_html_limits
from smartreply.mail.limits import MAX_MESSAGE_BYTES, check_limit
from smartreply.mail.mailboxes.columns import columns
from smartreply.mail.mailboxes.rows import Row, read_lines, read_rows

TITLES = ("title", "name", "short code", "shortcut")
TEXTS = ("text", "content", "answer", "reply", "response", "body")
_HEADER_WITHIN_LINES = 30
_MARKUP = re.compile(r"</(?:p|div|a|b|i|strong|em|span|li)>|<br ?/?>", re.IGNORECASE)


class SavedAnswer(NamedTuple):
    title: str
    text: str


def read_saved_answers(file: Path) -> list[SavedAnswer] | None:
    """None if the file is of another kind, such as a mailbox or a table of messages and replies."""
    reader = {".json": _from_json, ".csv": _from_table, ".tsv": _from_table, ".txt": _from_table}.get(
        file.suffix.lower()
    )
    try:
        records = reader(file) if reader and file.is_file() else None
        if records is None:
            return None
        return [SavedAnswer(_field(one, TITLES), _plain(_field(one, TEXTS))) for one in records if _is_active(one)]
    except SmartReplyError as error:
        raise SmartReplyError(f"{file}: {error}") from error


def _from_json(file: Path) -> list[Mapping[str, Any]] | None:
    check_limit(file.stat().st_size, MAX_MESSAGE_BYTES, "bytes")
    try:
        content = json.loads(decode(file.read_bytes()))
    except (ValueError, RecursionError):
        return None
    records = content.get("payload") if isinstance(content, dict) else content
    if not (isinstance(records, list) and records and all(isinstance(one, dict) for one in records)):
        return None
    return records if _names_answers(records[0]) else None


def _from_table(file: Path) -> list[Mapping[str, Any]] | None:
    with file.open("rb") as stream:
        lines = read_lines(stream)
        for line in islice(lines, _HEADER_WITHIN_LINES):
            for delimiter in ",;\t|":
                header = next(
                    csv.reader(line.text[:2_000].splitlines()[:1], delimiter=delimiter, skipinitialspace=True), []
                )
                if _names_answers(header):
                    _, *rows = read_rows(chain([line], lines), delimiter)
                    return [_record(header, row) for row in rows if row.error or any(map(str.strip, row.cells))]
                if {"body", "reply"} <= columns(header).keys():
                    return None
    return None


def _record(header: list[str], row: Row) -> dict[str, str]:
    if row.error or any(map(str.strip, row.cells[len(header) :])):
        raise SmartReplyError(f"line {row.line}: {row.error or 'the row has too many cells; put its text in quotes'}")
    return dict(zip(header, row.cells, strict=False))


def _names_answers(names: Iterable[str]) -> bool:
    known = {*map(_spelt, names)}
    fields = columns(known).keys()
    is_mail = {"body", "reply"} <= fields or any(field.startswith(("from", "to")) for field in fields)
    return bool(known & {*TITLES} and known & {*TEXTS}) and not is_mail


def _field(record: Mapping[str, Any], names: Iterable[str]) -> str:
    fields = {_spelt(name): value for name, value in record.items() if value is not None}
    found = next((str(fields[name]) for name in names if name in fields), "")
    return found.encode(errors="replace").decode().replace("\r\n", "\n").strip()


def _is_active(record: Mapping[str, Any]) -> bool:
    return _field(record, ["active"]).lower() != "false"


def _spelt(name: str) -> str:
    return name.strip().lower().replace("_", " ")


def _plain(text: str) -> str:
    """HTML as text, with each link's address beside its words."""
    if not _MARKUP.search(text):
        return text
    check_html_limits(text)
    page = LexborHTMLParser(text)
    for link in page.css("a[href]"):
        if (target := (link.attributes["href"] or "").removeprefix("mailto:")) not in link.text():
            link.insert_after(f" ({target})")
    return html_to_text(page.html or "").strip()
