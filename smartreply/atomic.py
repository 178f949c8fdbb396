"""Writing a file whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO


def write_atomically(file: Path, content: bytes, *, private: bool = False) -> None:
    """For one writer at a time. A kill or a full disk leaves the old file as it was."""
    with replacing(file, file.with_name(f".{file.name}.partial"), private=private) as stream:
        stream.write(content)


@contextmanager
def replacing(file: Path, partial: Path, *, private: bool) -> Iterator[IO[bytes]]:
    """Write to `partial`, which then takes the place of `file`. Only its owner can ever open a private file."""
    mode = 0o600 if private else 0o666
    partial.unlink(missing_ok=True)
    try:
        with open(partial, "xb", opener=lambda path, flags: os.open(path, flags, mode)) as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)
