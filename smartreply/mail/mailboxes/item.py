"""A message as a mailbox yields it."""

from dataclasses import dataclass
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
