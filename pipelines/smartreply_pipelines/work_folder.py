"""A work folder: claiming it, and remembering which stages it holds and whom it leaves out."""

import json
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from smartreply.atomic import write_atomically
from smartreply.decoding import decode
from smartreply.errors import SmartReplyError
from smartreply_pipelines.layout import PREPROCESSED, STATE
from smartreply_pipelines.preprocessing.drops import Drop
from smartreply_pipelines.preprocessing.exclusion import addresses
from smartreply_pipelines.preprocessing.tables import SUMMARY

FORMAT = 1
LOCK = ".smartreply.lock"
EXCLUDED = "excluded.txt"


@contextmanager
def claimed(work: Path) -> Iterator[None]:
    """Make the folder ours and private, and keep other builds out. A kill releases the lock."""
    if work.exists() and not (work.is_dir() and (_is_ours(work) or {file.name for file in work.iterdir()} <= {LOCK})):
        raise SmartReplyError(f"{work} is not empty and is not a smartreply work folder; choose another --out")
    work.mkdir(mode=0o700, parents=True, exist_ok=True)
    work.chmod(0o700)
    try:
        lock = FileLock(work / LOCK, mode=0o600).acquire(timeout=0)
    except Timeout as error:
        raise SmartReplyError(f"another build is running in {work}") from error
    with lock:
        record_stages(work, finished_stages(work))
        for leftover in work.glob(".shards-*"):
            shutil.rmtree(leftover)
        yield


def finished_stages(work: Path) -> dict[str, str]:
    """Each finished stage, with the fingerprint of what it was made from."""
    try:
        state = json.loads((work / STATE).read_bytes())
        if state["smartreply_format"] > FORMAT:
            raise SmartReplyError(f"{work} was built by a newer smartreply; upgrade smartreply")
        return dict(state["stages"])
    except (FileNotFoundError, ValueError, LookupError, TypeError):
        return {}


def record_stages(work: Path, stages: dict[str, str]) -> None:
    write_atomically(work / STATE, json.dumps({"smartreply_format": FORMAT, "stages": stages}, indent=2).encode())


def excluded(work: Path, adding: Sequence[str] = ()) -> list[str]:
    """Everyone whom a build in this folder was told to leave out, so that a forgotten flag takes nobody back."""
    file, summary = work / EXCLUDED, work / PREPROCESSED / SUMMARY
    if not (adding or file.exists()) and summary.exists() and Drop.EXCLUDED.value[1].encode() in summary.read_bytes():
        raise SmartReplyError(f"the last build left people out; name them with --exclude, or create an empty {file}")
    lines = decode(file.read_bytes()).splitlines() if file.exists() else []
    listed = addresses([line for line in lines if line.strip()], f"each line of {file}")
    people = sorted({*listed, *addresses(adding, "--exclude")})
    if adding:
        write_atomically(file, "".join(f"{person}\n" for person in people).encode())
    return people


def _is_ours(work: Path) -> bool:
    """Other programs have a build.json too."""
    state = work / STATE
    return (work / LOCK).exists() or (state.is_file() and b'"smartreply_format"' in state.read_bytes())
