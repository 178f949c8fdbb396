"""The file that `batch` writes, and the parts from which it is joined."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from filelock import FileLock, Timeout

from smartreply.errors import SmartReplyError
from smartreply_pipelines.storage import exists, is_remote, open_file, remove, scratch_folder, starting_with

_LOCK = "lock"
_LONGEST_LINE = 2**25


def check_out(out: str, inputs: Iterable[str]) -> None:
    """Only an empty file or the output of an earlier batch is replaced."""
    target = Path(out).resolve()
    if not is_remote(out) and target.exists() and not target.is_file():
        raise SmartReplyError(f"{out}: --out must name a file")
    if any(Path(path).resolve() == target for path in inputs):
        raise SmartReplyError(f"{out}: --out would overwrite a file that is being read")
    if exists(out) and not _is_output(out):
        raise SmartReplyError(f"{out}: --out would overwrite a file that batch did not write; choose another name")


def _is_output(path: str) -> bool:
    with open_file(path) as file:
        line = file.readline(_LONGEST_LINE)
    try:
        return not line or json.loads(line).keys() >= {"status", "suggestions", "source"}
    except (ValueError, RecursionError, AttributeError):
        return False


@contextmanager
def parts_folder(out: str, run: str) -> Iterator[str]:
    """A folder beside the output, in place of those that killed runs left there."""
    for leftover in _leftovers(out):
        try:
            if not is_remote(leftover) and Path(leftover).is_dir():
                FileLock(Path(leftover, _LOCK)).acquire(timeout=0).lock.release()
        except Timeout as error:
            raise SmartReplyError(f"another batch is writing {out}") from error
        remove(leftover)
    parts = f"{out}.{run}.parts"
    with scratch_folder(parts), nullcontext() if is_remote(out) else FileLock(Path(parts, _LOCK)):
        yield parts


def _leftovers(out: str) -> set[str]:
    if is_remote(out):
        beside = [file.path for file in starting_with(f"{out}.")]
    else:
        out = str(Path(out).absolute())
        beside = [str(path) for path in Path(out).parent.glob("*.part*")]
    ours = re.compile(rf"{re.escape(out)}\.[0-9a-f]{{32}}\.parts?(?=/|$)")
    return {match[0] for path in beside if (match := ours.match(path))}
