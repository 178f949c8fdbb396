"""Whether a message was sent, or is spam, trash, a draft or a chat."""

import re
import tomllib
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

from smartreply.mail.email import Email

UNWANTED = ("spam", "trash", "draft", "chat")

# A dot parts the names of folders in ".INBOX.Sent" and "[Gmail].Sent Mail", but not in "li.bin" or "chat.example.com".
_DOTTED = re.compile(r"(?:inbox|\[[^]]*\])?\.", re.IGNORECASE)
# "Sent.sbd/2025", "Sent.mbox.gz", "Sent.2025".
_SUFFIXES = re.compile(r"(?:\.(?:mbox|mbx|mbs|sbd|txt|bak|old|zip|tar|t?gz|t?bz2|t?xz|\d+))+$", re.IGNORECASE)
_MAILDIR_FLAGS = re.compile(r"[:;!]2,([A-Za-z]*)$")
# Thunderbird leaves a deleted or moved message in the file, with bit 8 set, until the folder is compacted.
_EXPUNGED = re.compile(r"[0-9a-f]{3}[89a-f]")


def labelled_role(email: Email) -> str:
    """What the marks of Gmail and Thunderbird say, which keep wanted and unwanted mail in one file."""
    if _EXPUNGED.fullmatch(email.header("x-mozilla-status").strip().lower()):
        return "trash"
    labels = set(map(_spelling, email.header("x-gmail-labels").split(",")))
    # Users make labels too. In an English account "Concept" is theirs, and what was sent or received is no draft.
    if labels & _names()["english_only"]:
        labels &= _names()["english_roles"] | _names()["inbox"]
    if labels & (_names()["sent"] | _names()["inbox"]):
        labels -= _names()["draft"]
    return _role(labels)


def flagged_role(file_name: str) -> str:
    """What the flags in the name of a Maildir file say."""
    flags = match[1] if (match := _MAILDIR_FLAGS.search(file_name)) else ""
    return "trash" if "T" in flags else "draft" if "D" in flags else ""


@lru_cache(maxsize=1024)
def folder_role(path: str) -> str:
    folders = (_SUFFIXES.sub("", folder) for folder in path.split("/"))
    names = (name for folder in folders for name in (folder.split(".") if _DOTTED.match(folder) else [folder]))
    return _role(set(map(_spelling, names)))


def _spelling(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower().replace("_", " ").strip(' "\t\r\n')


def _role(names: set[str]) -> str:
    return next((role for role in (*UNWANTED, "sent") if names & _names()[role]), "")


@cache
def _names() -> dict[str, set[str]]:
    lists = tomllib.loads(Path(__file__).with_name("roles.toml").read_text(encoding="utf-8"))
    return {kind: {name.strip() for name in names.split(",")} for kind, names in lists.items()}
