"""Applying the edits of a sheet, and saying what they changed."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

import numpy as np

from smartreply.errors import SmartReplyError
from smartreply.model.responses import Polarity
from smartreply_graph.canonical import stance
from smartreply_graph.curation import Curated, Reply, wording
from smartreply_graph.decisions import Status
from smartreply_graph.labelling import MIN_COSINE, infer_intent
from smartreply_graph.mining import embed
from smartreply_graph.review import actions
from smartreply_graph.review.merging import Edits, Merger
from smartreply_graph.review.sheet import Row
from smartreply_graph.review.texts import named

LONGEST_SENTENCE = 200
"""A longer text is a saved answer, even without a title."""


class RowError(SmartReplyError):
    """Its message starts with the line."""


class Import:
    """Applies rows to the decisions. `changes` and `remarks` then tell what happened, in lines."""

    def __init__(self, curated: Curated, rows: list[Row]) -> None:
        self._curated = curated
        self._replies, self._intents = dict(curated.replies), dict(curated.intents)
        self._polarities: list[tuple[Row, Reply]] = []
        self._passed_over: dict[str, list[Reply]] = defaultdict(list)
        self.remarks: list[str] = []
        for row, edits in self._distinct_edits(rows):
            with _at(row):
                self._apply(row, edits)
        self._set_polarities()
        self.changes = list(self._changes())
        self.remarks += [remark.format(named(replies)) for remark, replies in self._passed_over.items()]

    def _distinct_edits(self, rows: list[Row]) -> list[tuple[Row, Edits]]:
        merger = Merger(self._curated)
        first: dict[str, tuple[Row, Edits]] = {}
        for row in rows:
            with _at(row):
                edits = merger.edits(row)
                if edits.reply and edits.is_outdated:
                    self._passed_over["kept what was decided about {}; export again to change that"].append(edits.reply)
                if not (edits.cells or edits.is_listed):
                    continue
                other, theirs = first.setdefault(edits.reply.id if edits.reply else wording(row["text"]), (row, edits))
                compared = ("intent", "polarity", "status") if edits.is_listed else (*edits.cells, *theirs.cells)
                if any(edits.cells.get(column) != theirs.cells.get(column) for column in compared):
                    raise SmartReplyError(f"the same reply is on line {other.line}, with other values")
                if other is not row:
                    self.remarks.append(f"line {row.line} repeats the reply of line {other.line}")
        return list(first.values())

    def _apply(self, row: Row, edits: Edits) -> None:
        curated, cells = self._curated, edits.cells
        name, status = cells.get("intent", ""), cells.get("status", "")
        is_answer = _is_answer(row)
        if not (reply := edits.reply):
            name = name or ("" if is_answer else self._likely_intent(row["text"], row["polarity"]))
            id = actions.add(curated, row["text"], name, row["title"], is_answer=is_answer)
        else:
            id = reply.id
            # A listed sentence only names its reply, but an answer is wanted as it is written.
            text = row["text"] if edits.is_listed and is_answer else cells.get("text", reply.text)
            if (text, cells.get("title", reply.title)) != (reply.text, reply.title):
                actions.reword(curated, id, text, cells.get("title", reply.title))
            if edits.is_listed and not status:
                status = "blocked" if reply.status == "blocked" else "approved"
                if status == "blocked":
                    self._passed_over["left {} blocked; only a status cell lifts a block"].append(reply)
            if not name and status == "approved":
                name = self._missing_intent(reply, row, becomes_answer=edits.is_listed and is_answer)
            if name and name != reply.intent:
                actions.move(curated, [id], name)
        if status and status != curated.reply(id).status:
            actions.set_status(curated, [id], cast(Status, status))
        if "polarity" in cells and curated.reply(id).intent:
            self._polarities.append((row, curated.reply(id)))

    def _missing_intent(self, reply: Reply, row: Row, *, becomes_answer: bool) -> str:
        if becomes_answer and (not reply.intent or reply.origin in ("mined", "added")):
            return actions.own_intent(self._curated, row["title"] or reply.text)
        return "" if reply.intent else self._likely_intent(reply.text, row["polarity"])

    def _likely_intent(self, text: str, polarity: str) -> str:
        """That of the closest sentence with the same stance, or else one of its own."""
        curated = self._curated
        cosines = curated.found.vectors @ embed([text])[0]
        for index in np.argsort(-cosines)[: np.count_nonzero(cosines >= MIN_COSINE)]:
            near = curated.replies.get(curated.found.members[index].id)
            is_alike = near and near.intent and near.origin != "answer" and stance(near.text) == stance(text)
            if near and is_alike and polarity in ("", curated.intents[near.intent].polarity):
                return near.intent
        return actions.own_intent(curated, text, like=infer_intent(text))

    def _set_polarities(self) -> None:
        """A polarity belongs to an intent. Its own rows may change it, and a newcomer has to agree."""
        lines: dict[str, int] = {}
        for row, reply in sorted(self._polarities, key=lambda pair: self._is_newcomer(pair[1])):
            name, wanted = reply.intent, cast(Polarity, row["polarity"])
            present = self._curated.intent(name).polarity
            with _at(row):
                if wanted != present and name in lines:
                    raise SmartReplyError(f"{name} has one polarity: {wanted} here, {present} on line {lines[name]}")
                if wanted != present and name in self._intents and self._is_newcomer(reply):
                    raise SmartReplyError(f"{name} is {present}, so a {wanted} reply needs another intent")
            lines.setdefault(name, row.line)
            actions.set_polarity(self._curated, name, wanted)

    def _is_newcomer(self, reply: Reply) -> bool:
        return reply.id not in self._replies or self._replies[reply.id].intent != reply.intent

    def _changes(self) -> Iterator[str]:
        changed = defaultdict(list)
        for id, reply in self._curated.replies.items():
            old = self._replies.get(id)
            kinds = {
                "added": not old,
                "reworded": old and (old.text, old.title) != (reply.text, reply.title),
                "moved": old and old.intent != reply.intent,
                reply.status.replace("unreviewed", "cleared"): reply.status != (old.status if old else "approved"),
            }
            for kind in filter(kinds.get, kinds):
                changed[kind].append(reply)
        yield from (f"{kind} {len(replies):,}: {named(replies)}" for kind, replies in changed.items())
        for name, old_intent in self._intents.items():
            if (polarity := self._curated.intents[name].polarity) != old_intent.polarity:
                yield f"made {name} {polarity}"


def _is_answer(row: Row) -> bool:
    if row["origin"]:
        return row["origin"] == "answer" or bool(row["title"])
    is_table_of_answers = "title" in row.cells and "origin" not in row.cells and not row["intent"]
    return is_table_of_answers or bool(row["title"]) or "\n" in row["text"] or len(row["text"]) > LONGEST_SENTENCE


@contextmanager
def _at(row: Row) -> Iterator[None]:
    try:
        yield
    except SmartReplyError as error:
        raise RowError(f"line {row.line}: {error}") from error
