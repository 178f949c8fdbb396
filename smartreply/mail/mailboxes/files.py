"""The files under a path, and the pieces in which workers share them."""

import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from smartreply.errors import SmartReplyError


@dataclass(frozen=True, slots=True)
class Piece:
    """A file, or the messages of an mbox that start in a range of its bytes."""

    path: str
    name: str
    """The path from the file or folder that the user named, on. What lies above says nothing about the mail."""
    size: int
    modified: float = 0
    start: int = 0
    end: int = sys.maxsize


def list_files(path: str) -> Iterator[Piece]:
    """The file itself, or a folder's files in a stable order."""
    if not path or not Path(path).exists():
        raise SmartReplyError(f"{path}: no such file or folder")
    name = Path(path).resolve().name if Path(path).name in ("", "..") else Path(path).name
    if Path(path).is_dir():
        yield from _walk(path, name)
    else:
        status = Path(path).stat()
        yield Piece(path, name, status.st_size, status.st_mtime)


def _walk(folder: str, name: str, above: frozenset[Path] = frozenset()) -> Iterator[Piece]:
    real = Path(folder).resolve()
    if real in above:  # A link to a folder above would never end.
        return
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.is_dir():
            yield from _walk(entry.path, f"{name}/{entry.name}", above | {real})
        elif entry.is_file():
            status = entry.stat()
            yield Piece(entry.path, f"{name}/{entry.name}", status.st_size, status.st_mtime)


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
