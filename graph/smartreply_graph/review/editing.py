"""Changing the decisions. Each change starts from the file under its lock, and is saved whole or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from smartreply.errors import SmartReplyError
from smartreply_graph.curation import Curated, save
from smartreply_graph.decisions import TABLES, Decisions, locked, read_decisions
from smartreply_graph.members import ResponseSet, read_set, require_set
from smartreply_graph.response_set import relabel
from smartreply_graph.seeds import seed_descriptions

Edit = dict[tuple[str, str], tuple[object, object]]
"""By table and key, each entry that changed: before and after, with None for absent."""


class StaleError(SmartReplyError):
    """What an action was made on has changed since."""


@dataclass(frozen=True)
class Move:
    text: str
    before: str
    after: str


def current(work: Path) -> Curated:
    """The set is kept until a build or a propagation replaces its file. The decisions are always read anew."""
    file = require_set(work / "responses").stat()
    return Curated(_found(work, (file.st_ino, file.st_mtime_ns)), read_decisions(work))


@contextmanager
def editing(work: Path) -> Iterator[Curated]:
    """Save what the block decided and bring it into the model. If either fails, nothing is applied."""
    with locked(work):
        curated = current(work)
        before = curated.decisions.snapshot()
        yield curated
        if curated.decisions.snapshot() != before:
            _record_intents(curated)
            _save(curated, work)


def difference(before: Decisions, after: Decisions) -> Edit:
    tables = ((table, getattr(before, table), getattr(after, table)) for table in TABLES)
    entries = {(table, key): (old.get(key), new.get(key)) for table, old, new in tables for key in old | new}
    return {place: (old, new) for place, (old, new) in entries.items() if old != new}


def undo(curated: Curated, edit: Edit) -> None:
    """Take back one edit, and leave alone whatever else was decided since."""
    for (table, key), (before, after) in edit.items():
        entries = getattr(curated.decisions, table)
        if entries.get(key) not in (before, after):
            raise StaleError("that was changed again elsewhere, so it cannot be undone")
        if before is not None:
            entries[key] = before
        elif table != "intents" or key in curated.found.intents:  # Others may have put replies in a new intent.
            entries.pop(key, None)
    curated.refresh()


def propagate_again(work: Path) -> list[Move]:
    """Rerun the graph with the reviewer's seeds, and tell which replies changed their intent."""
    with locked(work):
        before = current(work)
        after = Curated(relabel(before.found, before.decisions), before.decisions)
        _save(after, work, relabelled=True)
    pairs = ((reply, after.replies[id]) for id, reply in before.replies.items() if id in after.replies)
    return [Move(old.text, old.intent, new.intent) for old, new in pairs if old.intent != new.intent]


@lru_cache(maxsize=1)
def _found(work: Path, _version: object) -> ResponseSet:
    return read_set(work / "responses")


def _record_intents(curated: Curated) -> None:
    """The decisions define the intents that they name, as no later build need find those, and no others."""
    decisions, bundled = curated.decisions, seed_descriptions()
    named = {decided.intent for decided in decisions.replies.values()} | set(decisions.merged.values())
    known = curated.found.intents | curated.intents | decisions.intents
    decisions.intents = {
        name: intent
        for name, intent in known.items()
        if (intent != curated.found.intents.get(name) if name in bundled else name in named)
    }


def _save(curated: Curated, work: Path, *, relabelled: bool = False) -> None:
    try:
        save(curated, work, relabelled=relabelled)
    except OSError as error:
        raise SmartReplyError(f"cannot write in {work} ({error.strerror}), so nothing was saved") from error
