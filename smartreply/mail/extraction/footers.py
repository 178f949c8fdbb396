"""What programs add to a message: banners, signatures below "-- ", and the footers of phones, lists and lawyers."""

import re

from smartreply.mail.extraction.lines import SIGNATURE_DELIMITER
from smartreply.mail.extraction.patterns import WORDINGS, any_of

_DEVICE = re.compile(rf"[-_*(\[ ]*+{any_of('device')}\W*")
_FOOTER = re.compile(any_of("footer"))
_BANNER = re.compile(any_of("banner"))
_PGP = re.compile(r"-----BEGIN PGP SIGNED MESSAGE-----|Hash: \w+$")
RULE = re.compile(r"\s*+[-_=*~#+—–─━][-_=*~#+—–─━<> ]++$")
POSTSCRIPT = re.compile(r"\s*+\(?p\.? ?(?:p\.? ?)?s\b", re.IGNORECASE)

_LONGEST_SIGNATURE = 25
_LONGEST_FOOTER = 12
_TAIL = 60
"""Footers are looked for in so many of the last lines."""


def without_banner(lines: list[str]) -> list[str]:
    start = 0
    for at, line in enumerate(lines[:12]):
        line = line.strip()
        wrapped = at == start > 0 and len(lines[at - 1]) > 55 and not lines[at - 1].endswith((".", "!", "]", ">", "*"))
        if line and (wrapped or _PGP.match(line) or _BANNER.match(line[:300].lower())):
            start = at + 1
        elif line and not RULE.match(line):
            break
        elif line:
            start = at + 1
    return lines[start:]


def without_footers(lines: list[str]) -> list[str]:
    """One passage of the sender's, without what follows the message."""
    lines = _above_delimiter(lines)
    top = max(0, len(lines) - _TAIL)
    kept, tail = lines[:top], lines[top:]
    for paragraph in _paragraphs(tail):
        start = _footer_start(paragraph)
        kept += paragraph[:start]
        top += len(paragraph)
        if start is None:
            continue
        if sum(map(bool, lines[top:])) <= _LONGEST_FOOTER and not _DEVICE.fullmatch(paragraph[start].strip().lower()):
            # What follows a footer is more of it, provided that the message came first.
            if any(kept):
                break
        elif _DEVICE.fullmatch(paragraph[start].strip().lower()):
            kept += paragraph[start + 1 :]
    while kept and (not kept[-1] or RULE.match(kept[-1])):
        kept.pop()
    return kept


def _above_delimiter(lines: list[str]) -> list[str]:
    for delimiter, longest in ((SIGNATURE_DELIMITER, _LONGEST_SIGNATURE), ("--", _LONGEST_FOOTER), ("- --", 8)):
        top = max(0, len(lines) - _TAIL)
        if delimiter in lines[top:]:
            at = lines.index(delimiter, top)
            below = [line for line in lines[at + 1 :] if line]
            # A bare "--" also parts the sections of a message.
            asks = delimiter != SIGNATURE_DELIMITER and below and below[0].endswith("?")
            if len(below) <= longest and not asks:
                postscript = next((n for n in range(at, len(lines)) if POSTSCRIPT.match(lines[n])), len(lines))
                lines = lines[:at] + lines[postscript:]
    return lines


def _paragraphs(lines: list[str]) -> list[list[str]]:
    """Runs of lines, each with the empty line that ends it."""
    paragraphs: list[list[str]] = [[]]
    for line in lines:
        paragraphs[-1].append(line)
        if not line:
            paragraphs.append([])
    return paragraphs


def _footer_start(paragraph: list[str]) -> int | None:
    """The first line of a paragraph that a program added. Such a line opens the paragraph, or follows a short one."""
    may_start = True
    for at, line in enumerate(paragraph):
        if line and may_start:
            lower = line[:200].strip().lower()
            if _DEVICE.fullmatch(lower) or _FOOTER.match(lower):
                return at
        may_start = len(line) < 50 or RULE.match(line) is not None
    text = " ".join(paragraph).lower()
    if len(text) > 80 and _is_legal(text):
        return next((at for at, line in enumerate(paragraph) if len(line) > 50), 0)
    return None


def _is_legal(text: str) -> bool:
    opening = text[:160]
    if not any(phrase in opening for phrase in WORDINGS["itself"]) or " i " in text:
        return False
    return sum(phrase in text for phrase in WORDINGS["legal"]) >= 3
