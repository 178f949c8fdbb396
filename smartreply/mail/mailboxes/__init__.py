"""Mail as people keep it: mailboxes, folders, archives and tables."""

import mailbox
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from smartreply.errors import SmartReplyError
from smartreply.mail.email import Email


@dataclass(frozen=True)
class Item:
    """A message and where it lies, or why it could not be read."""

    source: str
    email: Email | None = None
    error: str | None = None


def read_mail(paths: Iterable[str | PathLike[str]]) -> Iterator[Item]:
    """Every message under the paths, in order."""
    for path in map(Path, paths):
        if not path.exists():
            raise SmartReplyError(f"{path}: no such file or folder")
        for file in sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]:
            box = mailbox.mbox(file, create=False)
            is_mbox = file.read_bytes().startswith(b"From ")
            for raw in map(box.get_bytes, box.keys()) if is_mbox else [file.read_bytes()]:
                try:
                    yield Item(str(file), Email.parse(raw))
                except SmartReplyError as error:
                    yield Item(str(file), error=str(error))
