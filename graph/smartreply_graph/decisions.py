"""What a reviewer decided, and its file. Nothing but a reviewer changes it, so it outlives every build."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from filelock import FileLock
from pydantic import BaseModel, ConfigDict, ValidationError

from smartreply.errors import SmartReplyError
from smartreply_graph.members import Intent

FILE = "decisions.json"

Status = Literal["approved", "blocked", "unreviewed"]


class Decision(BaseModel):
    """It carries the reply's text, so that it can be read alone and holds when the mail no longer has the reply."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    text: str
    status: Status = "unreviewed"
    intent: str = ""
    """Empty leaves it to the graph."""
    seed: bool = False


class Decisions(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format: Literal[1]
    only_approved: bool = False
    intents: dict[str, Intent] = {}
    """Intents that a reviewer made or changed."""
    merged: dict[str, str] = {}
    """From the old name of a renamed or merged intent to its present one."""
    replies: dict[str, Decision] = {}

    def present_name(self, intent: str) -> str:
        return self.merged.get(intent, intent)


@contextmanager
def locked(work: Path) -> Iterator[None]:
    """Held by whoever changes the decisions, the response set or the model's replies."""
    if not work.is_dir():
        raise SmartReplyError(f"{work} is not a folder; `smartreply build MAIL --out DIR` makes one")
    with FileLock(work / ".decisions.lock", mode=0o600):
        yield


def read_decisions(work: Path) -> Decisions:
    path = work / FILE
    if not path.exists():
        return Decisions(format=1)
    try:
        return Decisions.model_validate_json(path.read_text(encoding="utf-8-sig", errors="replace"))
    except ValidationError as error:
        fault = error.errors()[0]
        if fault["loc"] == ("format",):
            raise SmartReplyError(f"{path} is not in format 1, the one that this version reads") from error
        raise SmartReplyError(f"{path}: {'.'.join(map(str, fault['loc'])) or 'file'}: {fault['msg']}") from error


def write_decisions(decisions: Decisions, work: Path) -> None:
    """Sorted, so that a diff shows only what changed, and on disk before the old file goes."""
    tables = {name: dict(sorted(getattr(decisions, name).items())) for name in ("intents", "merged", "replies")}
    draft = work / f".{FILE}.new"
    with draft.open("w", encoding="utf-8") as file:
        print(
            decisions.model_copy(update=tables).model_dump_json(indent=2, exclude_defaults=True), file=file, flush=True
        )
        os.fsync(file.fileno())
    draft.replace(work / FILE)
