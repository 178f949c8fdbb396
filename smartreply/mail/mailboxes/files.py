"""The files under a path, and the pieces in which workers share them."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from smartreply.errors import SmartReplyError


@dataclass(frozen=True, slots=True)
class Piece:
    """A file, or the messages of an mbox that start in a range of its bytes."""

    path: str
    """With "/" between its parts on every system."""
    name: str
    """The path from the file or folder that the user named, on. What lies above says nothing about the mail."""
    size: int
    modified: float = 0
    start: int = 0
    end: int = sys.maxsize
    error: str | None = None
    """Why it cannot be opened."""


def list_files(path: str) -> Iterator[Piece]:
    """The file itself, or a folder's files in a stable order."""
    if not path or not Path(path).exists():
        raise SmartReplyError(f"{path}: no such file or folder")
    name = Path(path).resolve().name if Path(path).name in ("", "..") else Path(path).name
    return _walk(path.replace(os.sep, "/"), name, above=())


def _walk(path: str, name: str, above: tuple[os.stat_result, ...]) -> Iterator[Piece]:
    here = Path(path)
    try:
        status = here.stat()
        if stat.S_ISDIR(status.st_mode):
            # A link to a folder above would never end.
            if not any(os.path.samestat(status, folder) for folder in above):
                for entry in _entries(here):
                    yield from _walk(f"{path.rstrip('/')}/{entry}", f"{name}/{entry}", (*above, status))
        elif stat.S_ISREG(status.st_mode):
            # What is refused now is reported. What is refused later has changed under us, and fails the run.
            here.open("rb", buffering=0).close()
            yield Piece(path, name, status.st_size, status.st_mtime)
        elif not above:  # A pipe is read only if it is named.
            yield Piece(path, name, 0, status.st_mtime)
    except OSError as error:
        yield Piece(path, name, 0, error=f"cannot be opened: {error.strerror}")


def _entries(folder: Path) -> list[str]:
    names = {entry.name for entry in folder.iterdir()}
    # A Maildir's tmp holds messages that are still being written.
    return sorted(names - {"tmp"} if "cur" in names or "new" in names else names)


def share_out(files: Iterable[Piece], most_bytes: int, most_files: int) -> Iterator[list[Piece]]:
    """Loads of similar work, in order: small files go together, and a big one is cut into ranges."""
    load: list[Piece] = []
    size = 0
    for file in files:
        if load and (len(load) == most_files or size + file.size > most_bytes):
            yield load
            load, size = [], 0
        if file.size > most_bytes:
            for start in range(0, file.size, most_bytes):
                yield [replace(file, start=start, end=start + most_bytes)]
        else:
            load.append(file)
            size += file.size
    if load:
        yield load
