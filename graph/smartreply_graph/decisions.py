"""What a reviewer decided, and its file. Nothing but a reviewer changes it, so it outlives every build."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from filelock import FileLock
from pydantic import BaseModel, ConfigDict, ValidationError

from smartreply.atomic import write_atomically
from smartreply.decoding import decode
from smartreply.errors import SmartReplyError
from smartreply.model.responses import Origin
from smartreply_graph.members import Intent

FORMAT = 2
FILE = "decisions.json"
TABLES = ("intents", "merged", "replies")

Status = Literal["approved", "blocked", "unreviewed"]


class Decision(BaseModel):
    """It describes its reply, so that it can be read alone and holds when the mail no longer has the reply."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    text: str
    status: Status = "unreviewed"
    intent: str = ""
    """Empty leaves it to the graph."""
    seed: bool = False
    title: str = ""
    origin: Origin = "added"
    proposed: bool = False


class Decisions(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format: Literal[1, 2]
    """Format 1 has no `title`, `origin` or `proposed`."""
    only_approved: bool = False
    intents: dict[str, Intent] = {}
    """Intents that a reviewer made or changed."""
    merged: dict[str, str] = {}
    """From the old name of a renamed or merged intent to its present one."""
    replies: dict[str, Decision] = {}

    def present_name(self, intent: str) -> str:
        return self.merged.get(intent, intent)

    def snapshot(self) -> "Decisions":
        """A copy with its tables sorted, so that a diff shows only what changed."""
        tables = {table: dict(sorted(getattr(self, table).items())) for table in TABLES}
        return self.model_copy(update={"format": FORMAT, **tables})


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
        return Decisions(format=2)
    try:
        return Decisions.model_validate_json(decode(path.read_bytes()))
    except SmartReplyError as error:
        raise SmartReplyError(f"{path}: {error}") from error
    except ValidationError as error:
        fault = error.errors()[0]
        if fault["loc"] == ("format",):
            raise SmartReplyError(f"{path} is not in format 1 or {FORMAT}, which this version reads") from error
        raise SmartReplyError(f"{path}: {'.'.join(map(str, fault['loc'])) or 'file'}: {fault['msg']}") from error


def write_decisions(decisions: Decisions, work: Path) -> None:
    content = decisions.snapshot().model_dump_json(indent=2, exclude_defaults=True)
    write_atomically(work / FILE, f"{content}\n".encode(), private=True)
