"""Counting what could not be read, for a command's last line and its exit status."""

from dataclasses import dataclass

from smartreply.mail.mailboxes.item import Item

INCOMPLETE = 3
"""The exit status of a command that did its work, but could not read all of a file or folder."""


@dataclass(frozen=True)
class Unread:
    messages: int = 0
    files: int = 0

    @classmethod
    def of(cls, item: Item) -> "Unread":
        return cls(files=1) if item.is_file else cls(messages=1)

    def __add__(self, other: "Unread") -> "Unread":
        return Unread(self.messages + other.messages, self.files + other.files)

    def __bool__(self) -> bool:
        return bool(self.messages or self.files)

    def __str__(self) -> str:
        messages = f"{self.messages:,} message" + "s" * (self.messages != 1)
        files = f"{self.files:,} " + ("file or folder" if self.files == 1 else "files or folders")
        return f"Not read: {messages}" + (f", and all or part of {files}" if self.files else "")
