"""The lines and cells of a table. A bad line or a stray quotation mark costs its own row, and no other."""

import csv
import io
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from smartreply.decoding import decode
from smartreply.errors import SmartReplyError
from smartreply.mail.limits import MAX_LINES

MAX_ROW_CHARACTERS = 16 * 2**20
_TOO_LONG = f"the row is past the limit of {MAX_ROW_CHARACTERS:,} characters"
_UNPAIRED = "the row's quotation marks are not paired"


class Line(NamedTuple):
    number: int
    text: str
    error: str | None = None


class Row(NamedTuple):
    line: int
    cells: list[str]
    error: str | None = None


def read_lines(stream: io.BufferedReader) -> Iterator[Line]:
    """Each line is decoded by itself, so a table may be of any size, or joined from files in two encodings."""
    # Latin-1 keeps each byte as it is. Only UTF-16 cannot be cut into lines before it is decoded.
    is_wide = stream.peek().startswith((BOM_UTF16_LE, BOM_UTF16_BE))
    text = io.TextIOWrapper(stream, encoding="utf-16" if is_wide else "latin-1")
    for number in count(1):
        try:
            line = rest = text.readline(MAX_ROW_CHARACTERS)
            while len(rest) == MAX_ROW_CHARACTERS and not rest.endswith("\n"):
                rest = text.readline(MAX_ROW_CHARACTERS)
        except UnicodeError as error:
            raise SmartReplyError(f"the UTF-16 text is damaged at or after line {number}") from error
        if not line:
            return
        if rest is not line:
            yield Line(number, "\n", _TOO_LONG)
        else:
            yield Line(number, line) if is_wide or line.isascii() else _decoded(number, line)


def _decoded(number: int, line: str) -> Line:
    try:
        return Line(number, decode(line.encode("latin-1")))
    except SmartReplyError as error:
        return Line(number, line, str(error))


def read_rows(lines: Iterator[Line], delimiter: str) -> Iterator[Row]:
    """The header, and the rows below it."""
    width, is_adrift = 0, False
    again: Line | None = None
    while first := again or next(lines, None):
        taken, cells = _quoted_row(first, lines, delimiter)
        again = None
        if cells is not None and not _are_rows(taken, delimiter, width):
            rows = [(Row(first.number, cells, next((line.error for line in taken if line.error), None)), taken)]
        else:
            # The mark that seemed to end the cell may open a sound one, so its line gets another try.
            again = taken.pop() if len(taken) > 1 else None
            rows = [(_lone_row(line, delimiter, width), [line]) for line in taken]
        for row, source in rows:
            # After a broken cell, its further lines must not pass for rows.
            is_adrift = row.error == _UNPAIRED or (is_adrift and not _is_whole(row, source, width))
            yield row._replace(error=_UNPAIRED) if is_adrift and any(row.cells) else row
            width = width or len(row.cells)


def _quoted_row(first: Line, lines: Iterator[Line], delimiter: str) -> tuple[list[Line], list[str] | None]:
    """The lines that the row spans by the rules of CSV, and its cells if it keeps those rules."""
    taken = [first]

    def texts() -> Iterator[str]:
        yield first.text
        size = len(first.text)
        while size < MAX_ROW_CHARACTERS and len(taken) < MAX_LINES and (line := next(lines, None)):
            taken.append(line)
            size += len(line.text)
            yield line.text

    try:
        return taken, next(csv.reader(texts(), delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return taken, None


def _are_rows(lines: list[Line], delimiter: str, width: int) -> bool:
    """Many programs quote nothing between tabs, so marks in two rows may seem to enclose one cell."""
    return delimiter == "\t" and len(lines) > 1 < width and all(line.text.count("\t") == width - 1 for line in lines)


def _lone_row(line: Line, delimiter: str, width: int) -> Row:
    """A mark that does not enclose a whole cell is text, as in: "Urgent" can you call me?"""
    between = re.escape(delimiter)
    cell = re.compile(rf' *"([^"]*(?:""[^"]*)*)" *{between}| *([^{between}]*){between}')
    found = cell.findall(line.text.removesuffix("\n") + delimiter)
    cells = [plain or quoted.replace('""', '"') for quoted, plain in found]
    is_open = delimiter != "\t" and any(plain.startswith('"') and plain.count('"') % 2 for _, plain in found)
    is_broken = is_open or ('"' in line.text and len(cells) < width)
    return Row(line.number, cells, line.error or (_UNPAIRED if is_broken else None))


def _is_whole(row: Row, lines: list[Line], width: int) -> bool:
    return len(row.cells) == width and not sum(line.text.count('"') for line in lines) % 2
