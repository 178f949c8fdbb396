"""Mail as people keep it: mailboxes, folders, archives and tables."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO

from smartreply.errors import SmartReplyError
from smartreply.mail.mailboxes.files import Piece, list_files
from smartreply.mail.mailboxes.formats import advice, read_piece
from smartreply.mail.mailboxes.item import Item
from smartreply.mail.mailboxes.roles import UNWANTED, labelled_role
from smartreply.mail.mailboxes.unread import INCOMPLETE, Unread

__all__ = ["INCOMPLETE", "Item", "Unread", "find_files", "is_wanted", "no_mail", "read_mail"]


def read_mail(paths: Iterable[str | os.PathLike[str]]) -> Iterator[Item]:
    """Every message under the paths, in order, but for what a label marks as unwanted."""
    names = [os.fspath(path) for path in paths]
    found = False
    for file in find_files(names):
        for item in filter(is_wanted, read_piece(file, _open)):
            found = True
            yield item
    if not found:
        raise no_mail(names)


def find_files(paths: Iterable[str], lister: Callable[[str], Iterable[Piece]] = list_files) -> list[Piece]:
    """The files to read. A path that is missing or needs converting is refused before any work is done."""
    files = [file for path in paths for file in lister(path)]
    for file in files:
        if "/" not in file.name and (how := advice(file.name)):
            raise SmartReplyError(f"{file.path}: {how}")
    return files


def is_wanted(item: Item) -> bool:
    """Folders can be left out by not naming them, but labelled spam, trash, drafts and chats cannot."""
    return item.email is None or labelled_role(item.email) not in UNWANTED


def no_mail(paths: Sequence[str], cause: str | None = None) -> SmartReplyError:
    more = f" and {len(paths) - 3:,} more" if len(paths) > 3 else ""
    return SmartReplyError(f"no mail found in {', '.join(paths[:3])}{more}" + (f" ({cause})" if cause else ""))


def _open(path: str) -> IO[bytes]:
    return Path(path).open("rb")
