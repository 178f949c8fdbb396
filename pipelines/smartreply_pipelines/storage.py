"""Files through Beam's FileSystems, so that a path may be local, s3:// or gs://.

Local files are listed, written and deleted without Beam, which takes a name such as "[Gmail]" for a pattern, lets
other users read what it writes, and cannot replace a file on Windows.
"""

import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from apache_beam.io.filesystem import BeamIOError, CompressionTypes, FileMetadata
from apache_beam.io.filesystems import FileSystems

from smartreply.atomic import replacing
from smartreply.errors import SmartReplyError
from smartreply.mail.mailboxes.files import Piece, list_files

_WILDCARD = re.compile(r"[\[*?]")


def open_file(path: str) -> IO[bytes]:
    return FileSystems.open(path, compression_type=CompressionTypes.UNCOMPRESSED)


@contextmanager
def create_file(path: str) -> Iterator[IO[bytes]]:
    """A file that appears whole or not at all, so that a step may be run again after its worker died."""
    unfinished = f"{path}.{uuid.uuid4().hex}.part"
    if not is_remote(path):
        Path(path).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with replacing(Path(path), Path(unfinished), private=True) as file:
            yield file
        return
    try:
        with FileSystems.create(unfinished, compression_type=CompressionTypes.UNCOMPRESSED) as file:
            yield file
        FileSystems.rename([unfinished], [path])
    except BaseException:
        remove(unfinished)
        raise


@contextmanager
def scratch_folder(path: str) -> Iterator[str]:
    """An empty folder that all workers reach and no other local user does, gone when the block ends."""
    if path.startswith("gs://") and _WILDCARD.search(path):
        raise SmartReplyError(f"{path}: Beam would delete by this name as by a pattern; choose one without [, * and ?")
    remove(path)
    if not is_remote(path):
        Path(path).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        Path(path).mkdir(mode=0o700)
    try:
        yield path
    finally:
        remove(path)


def remove(path: str) -> None:
    """Delete a file or a folder, if it is there."""
    if is_remote(path):
        FileSystems.delete([path] if FileSystems.exists(path) else [file.path for file in starting_with(f"{path}/")])
    elif Path(path).is_dir():
        shutil.rmtree(path)
    else:
        Path(path).unlink(missing_ok=True)


def exists(path: str) -> bool:
    return FileSystems.exists(path)


def is_remote(path: str) -> bool:
    return FileSystems.get_scheme(path) is not None


def list_anywhere(path: str) -> list[Piece]:
    """The file itself, or the files below it in a stable order."""
    if not is_remote(path):
        return list(list_files(path))
    path = path.rstrip("/")
    files = starting_with(f"{path}/") or [file for file in starting_with(path) if file.path == path]
    if not files:
        raise SmartReplyError(f"{path}: no such file or folder")
    above = path.rindex("/") + 1
    return [
        Piece(file.path, file.path[above:], file.size_in_bytes, file.last_updated_in_seconds)
        for file in sorted(files, key=lambda file: file.path.split("/"))
    ]


def starting_with(prefix: str) -> list[FileMetadata]:
    """The files of a bucket whose path starts so. Beam's patterns have no escapes, so a wider one is asked for."""
    try:
        found = FileSystems.match([_WILDCARD.sub("?", prefix) + "**"])[0].metadata_list
    except (ValueError, BeamIOError) as error:
        raise SmartReplyError(f"{prefix}: {error}") from error
    return [file for file in found if file.path.startswith(prefix)]
