"""Whether a message was sent, or is spam, trash, a draft or a chat."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path

from smartreply.mail.email import Email

UNWANTED = ("spam", "trash", "draft", "chat")

# Maildir++ writes ".INBOX.Sent", Thunderbird "Sent.sbd/2025", an export "Sent.mbox.gz".
_BETWEEN_NAMES = re.compile(r"[/.]")
_MAILDIR_FLAGS = re.compile(r"[:;!]2,([A-Za-z]*)$")
# Thunderbird leaves a deleted or moved message in the file, with bit 8 set, until the folder is compacted.
_EXPUNGED = re.compile(r"[0-9a-f]{3}[89a-f]")


def labelled_role(email: Email) -> str:
    """What the marks of Gmail and Thunderbird say, which keep wanted and unwanted mail in one file."""
    if _EXPUNGED.fullmatch(email.header("x-mozilla-status").strip().lower()):
        return "trash"
    labels = email.header("x-gmail-labels")
    return _role(labels.split(",")) if labels else ""


def flagged_role(file_name: str) -> str:
    """What the flags in the name of a Maildir file say."""
    flags = match[1] if (match := _MAILDIR_FLAGS.search(file_name)) else ""
    return "trash" if "T" in flags else "draft" if "D" in flags else ""


@lru_cache(maxsize=1024)
def folder_role(path: str) -> str:
    return _role(_BETWEEN_NAMES.split(path))


def _role(names: Iterable[str]) -> str:
    spelt = (unicodedata.normalize("NFC", name).lower().replace("_", " ").strip(' "\t\r\n') for name in names)
    roles = {_roles().get(name) for name in spelt}
    return next((role for role in (*UNWANTED, "sent") if role in roles), "")


@cache
def _roles() -> dict[str, str]:
    lists = tomllib.loads(Path(__file__).with_name("roles.toml").read_text(encoding="utf-8"))
    return {name.strip(): role for role, names in lists.items() for name in names.split(",")}
