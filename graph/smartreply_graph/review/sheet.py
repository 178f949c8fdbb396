"""The CSV file of a review: writing its rows, and reading them back as spreadsheets save them."""

import csv
import hashlib
import io
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from smartreply.decoding import decode
from smartreply.errors import SmartReplyError
from smartreply_graph.curation import Curated, Reply
from smartreply_graph.review.texts import as_written

EDITABLE = ("text", "intent", "polarity", "status", "title")
COLUMNS = ("id", "text", "intent", "polarity", "status", "origin", "title", "count", "exported")
MAX_BYTES = 64 * 2**20
_FORMULA = ("=", "+", "-", "@")


@dataclass(frozen=True)
class Row:
    line: int
    cells: dict[str, str]
    """Only those that the header names."""

    def __getitem__(self, column: str) -> str:
        value = self.cells.get(column, "")
        return value if column in ("text", "title") else value.lower()

    @property
    def exported(self) -> dict[str, str]:
        """The id, and a digest of each editable cell, as they were exported. Empty for a row that was not."""
        parts = self["exported"].split(":")
        return dict(zip(("id", *EDITABLE), parts, strict=True)) if len(parts) == 1 + len(EDITABLE) else {}


def cells(curated: Curated, reply: Reply) -> dict[str, str]:
    polarity = curated.intents[reply.intent].polarity if reply.intent else ""
    return dict(zip(EDITABLE, (reply.text, reply.intent, polarity, reply.status, reply.title), strict=True))


def digest(cell: str) -> str:
    return hashlib.sha256(as_written(cell).encode()).hexdigest()[:6]


def write_rows(curated: Curated, replies: Iterable[Reply]) -> bytes:
    content = io.StringIO()
    writer = csv.DictWriter(content, COLUMNS)
    writer.writeheader()
    for reply in replies:
        row = cells(curated, reply)
        exported = ":".join([reply.id, *map(digest, row.values())])
        row |= {"id": reply.id, "origin": reply.origin, "count": str(reply.member.count), "exported": exported}
        writer.writerow({name: f"'{cell}" if _is_formula(cell) else cell for name, cell in row.items()})
    return content.getvalue().encode("utf-8-sig")  # Excel needs the mark to read UTF-8.


def read_rows(file: Path) -> list[Row]:
    """The rows below the header. The header may follow a title, and shows the delimiter."""
    with file.open("rb") as stream:
        content = stream.read(MAX_BYTES + 1)
    try:
        if len(content) > MAX_BYTES:
            raise SmartReplyError(f"a spreadsheet has at most {MAX_BYTES // 2**20} MB")
        if content.startswith(b"PK\x03\x04"):
            raise SmartReplyError("this is a workbook; save it as CSV")
        lines = io.StringIO(decode(content), newline=None).readlines()
    except SmartReplyError as error:
        raise SmartReplyError(f"{file}: {error}") from error
    start, delimiter, header = _header(file, lines)
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=len(header) > 1, strict=True)
    rows, line = [], start + 1
    try:
        for values in reader:
            if len(header) == 1:  # A list of one column has no reason to quote its commas.
                values = [delimiter.join(values)]
            if any(value.strip() for value in values[len(header) :]):
                raise csv.Error("more cells than the header has; put the text in double quotes")
            row = Row(line, dict.fromkeys(header, "") | dict(zip(header, map(_unescaped, values), strict=False)))
            if any(row[column] for column in ("id", *EDITABLE)) and [row[name].lower() for name in header] != header:
                rows.append(row)
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise SmartReplyError(f"{file}, line {line}: {error}; nothing was applied") from error
    return rows


def _header(file: Path, lines: list[str]) -> tuple[int, str, list[str]]:
    for number, line in enumerate(lines, 1):
        for delimiter in ",;\t":
            names = [name.strip().strip('"').strip().lower() for name in line.split(delimiter)]
            if "text" in names or {"id", "status"} <= set(names):
                if twice := [name for name in COLUMNS if names.count(name) > 1]:
                    raise SmartReplyError(f"{file}, line {number}: there are two columns {twice[0]!r}")
                return number, delimiter, names
    raise SmartReplyError(f"{file} has no header with a column `text`; the others are id, {', '.join(EDITABLE[1:])}")


def _is_formula(cell: str) -> bool:
    return cell.lstrip("'").startswith(_FORMULA)


def _unescaped(cell: str) -> str:
    cell = as_written(cell)
    return cell.removeprefix("'") if _is_formula(cell) else cell
