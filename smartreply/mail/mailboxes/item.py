"""A message as a mailbox yields it."""

from dataclasses import dataclass, field
from typing import Any

from smartreply.mail.email import Email


@dataclass(frozen=True)
class Item:
    """A message and where it lies, or why it could not be read."""

    source: str
    email: Email | None = None
    error: str | None = None
    folder: str = ""
    """The mbox file, table or directory that holds the message."""
    role: str = ""
    """What its label or folder says: sent, spam, trash, draft or chat; "" for any other mail."""
    reply: Email | None = None
    """The answer in the same row of a table. It is empty if the row says that there was none."""
    id: Any = None
    """What the row of a table calls itself."""
    is_file: bool = False
    """Whether the error is that of a file or folder, and so stands for any number of messages."""
    head: bytes = field(default=b"", repr=False)
    """The headers as written, with those that repeat."""

    def __post_init__(self) -> None:
        # A file's name may be any bytes, but JSON and Parquet take only Unicode.
        for name in ("source", "error", "folder"):
            if (text := getattr(self, name)) and not text.isascii():
                object.__setattr__(self, name, text.encode(errors="backslashreplace").decode())
