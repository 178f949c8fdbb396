"""Addresses as headers and quotes spell them, which is often not as the standard does."""

import re
from collections.abc import Iterable

from smartreply.errors import SmartReplyError

_BRACKETED = re.compile(r"<([^<>\s]+@[^<>\s]+)>")
_BARE = re.compile(r"""(?<![\w.+=&%'-])'?([\w.+=&%-][\w.+=&%'-]*+@[\w-]++(?:\.[\w-]++){0,20})""")
_ENCLOSED = re.compile(r""" (?<!\\)"(?:[^"\\]|\\.){0,300}" | <[^<>]*+> | \([^()]*+\) """, re.VERBOSE)
_NAME_WORD = re.compile(r"[^\W\d_]{3,}")
_GROUP_NAME = re.compile(r"[^,;:@\[]*+:")
_AFTER_NAME = re.compile(r"[<\[(/@]")


def address(mailbox: str) -> str:
    """The bare address in lower case: "Ann <Ann@example.com>" gives ann@example.com, and a mere name gives ""."""
    if bracketed := _BRACKETED.findall(mailbox):
        return bracketed[-1].lower().partition("<")[0].removeprefix("mailto:")
    bare = _BARE.search(mailbox)
    return bare[1].lower() if bare else ""


def addresses(me: str | Iterable[str]) -> frozenset[str]:
    """The user's own addresses, as they give them."""
    mailboxes = list(me) if isinstance(me, Iterable) and not isinstance(me, str) else [me]
    for mailbox in mailboxes:
        if not (isinstance(mailbox, str) and address(mailbox)):
            raise SmartReplyError(f"{mailbox!r} is not an email address")
    return frozenset(map(address, mailboxes))


def display_name(mailbox: str) -> str:
    """The name in "Ann Lee <a@example.com>", "a@example.com (Ann Lee)" or Lotus Notes' "Ann Lee/HQ@Acme"."""
    mailbox = mailbox.strip()
    if _BARE.match(mailbox):
        return mailbox.partition("(")[2].partition(")")[0]
    return _AFTER_NAME.split(mailbox, maxsplit=1)[0].strip(" \t\"'*")


def split_mailboxes(header: str) -> tuple[str, ...]:
    """The entries of a To or Cc header. Outlook parts them by semicolons, and leaves "Lee, Ann" unquoted."""
    if "," not in header and ";" not in header:
        return (" ".join(header.split()),) if header.strip() else ()
    # What is quoted or bracketed parts nothing.
    masked = _ENCLOSED.sub(lambda enclosed: ("@" if "@" in enclosed[0] else "_") * len(enclosed[0]), header)
    by_semicolons = ";" in masked and not _GROUP_NAME.match(masked)
    entries, start, end = [], 0, -1
    for section in masked.split(";"):
        pieces = section.split(",")
        for piece, following in zip(pieces, [*pieces[1:], None], strict=True):
            end += len(piece) + 1
            is_word = piece.strip().isalpha() and following and "@" in following and " " in following.strip()
            is_surname = following and "@" not in piece and (by_semicolons or is_word)
            if not is_surname:
                entries.append(" ".join(header[start:end].split()).strip(", "))
                start = end + 1
    return tuple(filter(None, entries))


def is_named(quoted: str, mailbox: str) -> bool:
    """Whether a quote's "Lee, Ann" or "Ann Lee/HQ@Acme" names the owner of ann.lee@example.com."""
    written, known = address(quoted), address(mailbox)
    if known and known in quoted.lower():
        return True
    if "." in written.partition("@")[2] and quoted.count("@") == 1 and not display_name(quoted):
        return False
    words = set(_NAME_WORD.findall((display_name(mailbox) or known.partition("@")[0]).lower()))
    return bool(words) and words <= set(_NAME_WORD.findall(quoted.lower()))
