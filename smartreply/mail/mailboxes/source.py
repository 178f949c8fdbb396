"""Telling a failure of the disk or network, which may pass, from damage in a file, which will not."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, Any

from smartreply.errors import SmartReplyError
from smartreply.mail.mailboxes.files import Piece

Opener = Callable[[str], IO[bytes]]


class ReadFailure(SmartReplyError):
    """It fails the run, or on a cluster the step, which is then tried again."""


class Source(io.RawIOBase):
    """A file whose errors the readers of archives, which raise and catch OSError too, cannot take for their own."""

    def __init__(self, piece: Piece, file: IO[bytes]) -> None:
        self.piece, self.file = piece, file

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return self.file.seekable()

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self.file.seek(offset, whence)
        return self.file.tell()

    def readinto(self, buffer: Any) -> int:
        with failing(self.piece):
            block = self.file.read(len(buffer))
            if not block and self.piece.size and self.seek(0, io.SEEK_END) < self.piece.size:
                raise OSError("it has become shorter")
        buffer[: len(block)] = block
        return len(block)


@contextmanager
def failing(piece: Piece) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # The client of a bucket has errors of its own.
        cause = getattr(error, "strerror", None) or error
        raise ReadFailure(f"{piece.path}: reading failed ({cause}); run the command again") from error
