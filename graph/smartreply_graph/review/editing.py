"""Changing the decisions. Each change starts from the file under its lock, so none overwrites another."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from smartreply.errors import SmartReplyError
from smartreply_graph.curation import Curated, install
from smartreply_graph.decisions import TABLES, Decisions, locked, write_decisions
from smartreply_graph.members import write_set
from smartreply_graph.response_set import relabel


@dataclass(frozen=True)
class Edit:
    before: Decisions
    after: Decisions


@dataclass(frozen=True)
class Move:
    text: str
    before: str
    after: str


@contextmanager
def editing(work: Path) -> Iterator[Curated]:
    """Save what the block decided and bring it into the model. If the block fails, nothing is applied."""
    with locked(work):
        curated = Curated.read(work)
        yield curated
        write_decisions(curated.decisions, work)
        install(curated.found, curated.decisions, work)


def undo(decisions: Decisions, edit: Edit) -> None:
    """Take back one edit, and leave alone whatever else was decided since."""
    for table in TABLES:
        before, after, now = (getattr(version, table) for version in (edit.before, edit.after, decisions))
        for key in before.keys() | after.keys():
            if before.get(key) == after.get(key):
                continue
            if now.get(key) != after.get(key):
                raise SmartReplyError("that was changed again elsewhere, so it cannot be undone")
            if key in before:
                now[key] = before[key]
            else:
                del now[key]


def propagate_again(work: Path) -> list[Move]:
    """Rerun the graph with the reviewer's seeds, and tell which replies changed their intent."""
    with locked(work):
        before = Curated.read(work)
        after = Curated(relabel(before.found, before.decisions), before.decisions)
        write_set(after.found, work / "responses")
        install(after.found, after.decisions, work)
    pairs = ((reply, after.replies[id]) for id, reply in before.replies.items() if id in after.replies)
    return [Move(old.text, old.intent, new.intent) for old, new in pairs if old.intent != new.intent]
