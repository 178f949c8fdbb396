"""Review as a CSV file."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

import numpy as np

from smartreply.errors import SmartReplyError
from smartreply.model.responses import Polarity, response_id
from smartreply_graph.canonical import stance
from smartreply_graph.curation import Curated
from smartreply_graph.decisions import Status
from smartreply_graph.labelling import MIN_COSINE
from smartreply_graph.response_set import embed
from smartreply_graph.review import actions
from smartreply_graph.review.editing import editing

COLUMNS = ("id", "text", "intent", "polarity", "status")
_FORMULA = ("=", "+", "-", "@")


def export_csv(work: Path, file: Path) -> int:
    """Write every reply that has an intent or is blocked. Returns their number."""
    curated = Curated.read(work)
    replies = [reply for reply in curated.replies.values() if reply.intent or reply.status == "blocked"]
    with file.open("w", encoding="utf-8-sig", newline="") as stream:  # Excel needs the mark to read UTF-8.
        writer = csv.writer(stream)
        writer.writerow(COLUMNS)
        for reply in sorted(replies, key=lambda reply: (reply.intent, -reply.member.count)):
            polarity = curated.intents[reply.intent].polarity if reply.intent else ""
            cells = (reply.member.id, reply.text, reply.intent, polarity, reply.status)
            writer.writerow(f"'{cell}" if cell.lstrip("'").startswith(_FORMULA) else cell for cell in cells)
    return len(replies)


def import_csv(work: Path, file: Path) -> int:
    """Apply all rows or none. An empty cell changes nothing. Returns the number of rows."""
    rows = list(_read(file))
    with editing(work) as curated:
        sheet = _Sheet(curated)
        for line, row in rows:
            try:
                sheet.apply(line, row)
            except SmartReplyError as error:
                raise SmartReplyError(f"{file}, line {line}: {error}; nothing was applied") from error
    return len(rows)


class _Sheet:
    """Applies rows, and remembers them so as to catch two that contradict each other."""

    def __init__(self, curated: Curated) -> None:
        self.curated = curated
        self.rows: dict[str, tuple[int, dict[str, str]]] = {}
        self.polarities: dict[str, tuple[int, str]] = {}
        self.polarity_was = {id: curated.intents[r.intent].polarity for id, r in curated.replies.items() if r.intent}

    def apply(self, line: int, row: dict[str, str]) -> None:
        curated = self.curated
        status, polarity = _choice(row, "status", Status), _choice(row, "polarity", Polarity)
        text = actions.reply_text(row["text"]) if row["text"] or not row["id"] else ""
        id = self._identify(row["id"].lower(), text)
        first_line, first_row = self.rows.setdefault(id, (line, row))
        if any(first_row[column] != row[column] for column in ("intent", "polarity", "status")):
            raise SmartReplyError(f"the same reply is on line {first_line}, with other values")

        known = curated.replies.get(id)
        name = curated.decisions.present_name(actions.intent_name(row["intent"])) if row["intent"] else ""
        if known and text and text != known.text:
            actions.reword(curated, id, text)
        if not known or not (known.intent or "blocked" in (status, known.status)):
            actions.add(curated, text or curated.reply(id).text, name or self._likely_intent(id, text, polarity))
        elif name and name != known.intent:
            # A row that was moved takes the polarity of its new intent, unless that cell was changed too.
            polarity = "" if name in curated.intents and polarity == self.polarity_was.get(id) else polarity
            actions.move(curated, [id], name)
        # A list of saved replies approves them, but only a status cell lifts a block.
        if not (status or row["id"]) and curated.reply(id).status != "blocked":
            status = "approved"
        if status and status != curated.reply(id).status:
            actions.set_status(curated, [id], status)
        if polarity and (name := curated.reply(id).intent):
            self._set_polarity(line, name, polarity, is_newcomer=not known)

    def _identify(self, id: str, text: str) -> str:
        """The text stands in for an id that is missing, or that a spreadsheet took for a number."""
        if id in self.curated.replies:
            return id
        if found := self.curated.id_of(text):
            return found
        if id and id != response_id(text):
            raise SmartReplyError(f"no reply has the id {id!r}; leave the id empty to add a reply")
        return response_id(text)

    def _likely_intent(self, id: str, text: str, polarity: str) -> str:
        """That of the closest reply with the same stance, or else one of its own."""
        curated, text = self.curated, text or self.curated.reply(id).text
        cosines = curated.found.vectors @ embed([text])[0]
        for index in np.argsort(-cosines)[: np.count_nonzero(cosines >= MIN_COSINE)]:
            near = curated.replies[curated.found.members[index].id]
            is_alike = near.intent and stance(near.text) == stance(text)
            if is_alike and polarity in ("", curated.intents[near.intent].polarity):
                return near.intent
        return f"saved_{id[:6]}"

    def _set_polarity(self, line: int, name: str, polarity: Polarity, *, is_newcomer: bool) -> None:
        present = self.curated.intent(name).polarity
        first_line, first = self.polarities.setdefault(name, (line, polarity))
        if first != polarity:
            raise SmartReplyError(f"{name} is {polarity} here and {first} on line {first_line}, but has one polarity")
        if is_newcomer and polarity != present and len(self.curated.members_of(name)) > 1:
            raise SmartReplyError(f"{name} is {present}, so a {polarity} reply needs another intent")
        actions.set_polarity(self.curated, name, polarity)


def _choice(row: dict[str, str], column: str, allowed: Any) -> Any:
    if (value := row[column].lower()) not in ("", *get_args(allowed)):
        raise SmartReplyError(f"the {column} {row[column]!r} is none of {', '.join(get_args(allowed))}")
    return value


def _read(file: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """The rows below the header, with their lines. The header may follow a title, and shows the delimiter."""
    try:
        lines = io.StringIO(file.read_text(encoding="utf-8-sig")).readlines()
    except UnicodeDecodeError as error:
        raise SmartReplyError(f"{file} is not UTF-8 text; save it as “CSV UTF-8”") from error
    start, delimiter, header = _header(file, lines)
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=len(header) > 1, strict=True)
    line = start + 1
    try:
        for cells in reader:
            if len(header) == 1:  # A list of one column has no reason to quote its commas.
                cells = [delimiter.join(cells)]
            if any(cell.strip() for cell in cells[len(header) :]):
                raise csv.Error("more cells than the header has; put the text in double quotes")
            row = dict.fromkeys(COLUMNS, "") | dict(zip(header, map(_unescaped, cells), strict=False))
            if any(row[column] for column in COLUMNS):
                yield line, row
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise SmartReplyError(f"{file}, line {line}: {error}; nothing was applied") from error


def _header(file: Path, lines: list[str]) -> tuple[int, str, list[str]]:
    for number, line in enumerate(lines, 1):
        for delimiter in ",;\t":
            names = [name.strip().strip('"').strip().lower() for name in line.split(delimiter)]
            if "text" in names or {"id", "status"} <= set(names):
                if twice := [name for name in COLUMNS if names.count(name) > 1]:
                    raise SmartReplyError(f"{file}, line {number}: there are two columns {twice[0]!r}")
                return number, delimiter, names
    raise SmartReplyError(f"{file} has no header with a column `text`; the columns are {', '.join(COLUMNS)}")


def _unescaped(cell: str) -> str:
    cell = cell.strip()
    return cell.removeprefix("'") if cell.lstrip("'").startswith(_FORMULA) else cell
