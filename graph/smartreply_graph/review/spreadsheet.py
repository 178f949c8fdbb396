"""Review as a CSV file."""

from contextlib import suppress
from pathlib import Path

from smartreply.atomic import write_atomically
from smartreply.errors import SmartReplyError
from smartreply_graph.review.editing import current, editing
from smartreply_graph.review.importing import Import, RowError
from smartreply_graph.review.sheet import COLUMNS, read_rows, write_rows


def export_csv(work: Path, file: Path) -> int:
    """Write every reply that has an intent or is blocked, first those that wait. Returns their number."""
    if file.exists() and not _is_spent(work, file):
        raise SmartReplyError(f"{file} is no export, or holds edits that are not imported; choose another name")
    curated = current(work)
    replies = [reply for reply in curated.replies.values() if reply.intent or reply.status == "blocked"]
    replies.sort(key=lambda reply: (not reply.waits, reply.intent, -reply.member.count))
    try:
        write_atomically(file.resolve(), write_rows(curated, replies), private=True)
    except OSError as error:
        raise SmartReplyError(f"cannot write {file} ({error.strerror})") from error
    return len(replies)


def import_csv(work: Path, file: Path) -> list[str]:
    """Apply all edits or none. Returns what changed, in lines."""
    rows = read_rows(file)
    try:
        with editing(work) as curated:
            done = Import(curated, rows)
    except RowError as error:
        raise SmartReplyError(f"{file}, {error}; nothing was applied") from error
    return [*(done.changes or ["nothing changed"]), *done.remarks]


def _is_spent(work: Path, file: Path) -> bool:
    """Whether the file holds nothing that a new export would lose."""
    if not (file.is_file() and file.stat().st_size):
        return file.is_file()
    with suppress(SmartReplyError):
        rows = read_rows(file)
        if rows and {"id", "text", "intent", "polarity", "status"} <= rows[0].cells.keys() <= {*COLUMNS}:
            return not Import(current(work), rows).changes
    return False
