"""Which cells of a sheet a reviewer edited, as against those that only show an earlier day's state."""

import re
from dataclasses import dataclass, field
from typing import get_args

from smartreply.errors import SmartReplyError
from smartreply.model.responses import Polarity, response_id
from smartreply_graph.curation import Curated, Reply
from smartreply_graph.decisions import Decisions, Status
from smartreply_graph.review.sheet import EDITABLE, Row, cells, digest
from smartreply_graph.review.texts import intent_name, named, quoted

_CHOICES = {"status": get_args(Status), "polarity": get_args(Polarity)}


@dataclass(frozen=True)
class Edits:
    reply: Reply | None
    """None for a reply that the set lacks."""
    cells: dict[str, str] = field(default_factory=dict)
    is_listed: bool = False
    """Whether the row was written by hand, which approves it."""
    is_outdated: bool = False
    """Whether a cell was passed over that would have undone a decision."""


class Merger:
    """Reads rows against the replies as they stood before any row was applied."""

    def __init__(self, curated: Curated) -> None:
        self._now = curated
        self._undecided = Curated(curated.found, Decisions(format=2))

    def edits(self, row: Row) -> Edits:
        filled = {column: row[column] for column in EDITABLE if row[column]}
        for column, allowed in _CHOICES.items():
            if row[column] not in ("", *allowed):
                raise SmartReplyError(f"the {column} {row[column]!r} is none of {', '.join(allowed)}")
        exported = self._exported(row)
        edited = {column: value for column, value in filled.items() if digest(value) != exported.get(column)}
        if "intent" in edited:
            edited["intent"] = self._now.decisions.present_name(intent_name(row["intent"]))
        reply = self._identify(row, exported)
        is_listed = not (exported or row["id"])
        if not reply:
            # One that has left the set since the export comes back only for a verdict.
            is_wanted = is_listed or edited.get("status", "unreviewed") != "unreviewed"
            return Edits(None, filled | edited if is_wanted else {}, is_listed)
        now = cells(self._now, reply)
        differing = {column: value for column, value in edited.items() if not _is_same(value, now[column])}
        if exported:
            self._require_unchanged(reply, {column: now[column] for column in differing}, exported)
        elif not is_listed and {"text", "intent", "status"} <= row.cells.keys():
            safe = self._undoing_nothing(reply, differing, now)
            return Edits(reply, safe, is_outdated=safe != differing)
        elif is_listed:
            return Edits(reply, {column: edited[column] for column in edited if column != "text"}, is_listed)
        return Edits(reply, differing)

    def _exported(self, row: Row) -> dict[str, str]:
        """A row that was copied to make another reply still carries the first one's record."""
        exported = row.exported
        if row["id"] in self._now.replies:
            return exported if row["id"] == exported.get("id") else {}
        is_copy = "id" in row.cells and not row["id"] and digest(row["text"]) != exported.get("text")
        return {} if is_copy else exported

    def _identify(self, row: Row, exported: dict[str, str]) -> Reply | None:
        """The text stands in for an id that is missing, or that a spreadsheet took for a number."""
        id = exported.get("id", row["id"])
        reply = self._now.replies.get(id) or self._now.worded(row["text"])
        is_exported = exported or id == response_id(row["text"]) or row["origin"] or row["status"] == "unreviewed"
        if id and not (reply or (is_exported and row["text"])):
            raise SmartReplyError(f"no reply has the id {id!r}; leave the id empty to add a reply")
        return reply

    def _require_unchanged(self, reply: Reply, now: dict[str, str], exported: dict[str, str]) -> None:
        for column, value in now.items():
            if digest(value) != exported[column] and (reply.id in self._now.decisions.replies or column == "polarity"):
                raise SmartReplyError(
                    f"the {column} of {named([reply])} was edited here, and has become {quoted(value)} since the "
                    "export; empty that cell, or export again"
                )

    def _undoing_nothing(self, reply: Reply, differing: dict[str, str], now: dict[str, str]) -> dict[str, str]:
        """An export without its `exported` column may be of any age, so it only blocks, or decides what nobody has."""
        if as_found := self._undecided.replies.get(reply.id):
            first = cells(self._undecided, as_found)
        else:
            first = now | {"status": "approved", "text": reply.text if response_id(reply.text) == reply.id else ""}
        return {
            column: value for column, value in differing.items() if now[column] == first[column] or value == "blocked"
        }


def _is_same(cell: str, value: str) -> bool:
    """Excel's plain CSV has a question mark or two for each character that Windows-1252 lacks."""
    narrowed = value.encode("cp1252", errors="replace").decode("cp1252")
    return cell == value or (narrowed != value and re.sub(r"\?+", "?", narrowed) == re.sub(r"\?+", "?", cell))
