"""Addresses as headers and quotes spell them, which is often not as the standard does."""

import re

_BRACKETED = re.compile(r"<([^<>\s]+@[^<>\s]+)>")
_BARE = re.compile(r"""(?<![\w.+=&%'-])'?([\w.+=&%-][\w.+=&%'-]*+@[\w-]++(?:\.[\w-]++)*+)""")
_ENTRY = re.compile(r"""(?:"[^"]*+"|<[^<>]*+>|\([^()]*+\)|[^,;])++""")
_AFTER_NAME = re.compile(r"[<\[(/@]")


def address(mailbox: str) -> str:
    """The bare address in lower case: "Ann <Ann@example.com>" gives ann@example.com, and a mere name gives ""."""
    if bracketed := _BRACKETED.findall(mailbox):
        return bracketed[-1].lower().partition("<")[0].removeprefix("mailto:")
    bare = _BARE.search(mailbox)
    return bare[1].lower() if bare else ""


def display_name(mailbox: str) -> str:
    """The name in "Ann Lee <a@example.com>", "a@example.com (Ann Lee)" or Lotus Notes' "Ann Lee/HQ@Acme"."""
    mailbox = mailbox.strip()
    if _BARE.match(mailbox):
        return mailbox.partition("(")[2].partition(")")[0]
    return _AFTER_NAME.split(mailbox, maxsplit=1)[0].strip(" \t\"'*")


def split_mailboxes(header: str) -> tuple[str, ...]:
    """The entries of a To or Cc header. Outlook parts them by semicolons, and leaves "Lee, Ann" unquoted."""
    if ";" in header and ":" not in header.replace("mailto:", ""):
        entries = header.split(";")
    else:
        entries = _ENTRY.findall(header)
    return tuple(entry for entry in (" ".join(entry.split()) for entry in entries) if entry)
