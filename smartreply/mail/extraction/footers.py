"""What programs add below a message: signatures under "-- ", and the footers of phones, lists and lawyers."""

import re
from collections.abc import Iterator

from smartreply.mail.extraction.lines import SIGNATURE_DELIMITER
from smartreply.mail.extraction.patterns import PERSONAL, WORDINGS, any_of, is_prose

RULE = re.compile(r"\s*+[-_=*~#+—–─━<][-_=*~#+—–─━<> ]++$")
POSTSCRIPT = re.compile(r"\s*+\(?p\.? ?(?:p\.? ?)?s\b", re.IGNORECASE)

_FOOTER = re.compile(rf"[-_*(\[ ]*+(?:({any_of('device')}\W*$)|{any_of('footer')})")
_LINK = re.compile(r"https?://|www\.|\w@\w")
_GADGET = re.compile(any_of("gadget"))
_SENT = re.compile(rf"(?:^\W*|[.,] ){any_of('sent')}\b|\b{any_of('sent_last')}\W*$|[\u0370-\u1dff\u3040-\ud7af]")

_TAIL = 60
"""Footers are looked for in so many of the last lines."""
_LONGEST_SIGNATURE = 25
_LONGEST_FOOTER = 12
_FOOTER_RULE_WIDTH = 40


def without_footers(lines: list[str]) -> list[str]:
    """One passage of the sender's, without what follows the message in it."""
    top = max(0, len(lines) - _TAIL)
    kept, tail = lines[:top], _above_delimiter(lines[top:])
    for start, end, is_device in _footers(tail):
        has_message = any(kept) or any(tail[:start])
        if has_message and not is_device and _is_more_footer(tail[end:]):
            end = len(tail)
        tail[start:end] = [""] * (end - start)
    return _above_advertisements(kept + tail)


def without_trailing_rules(lines: list[str]) -> list[str]:
    end = len(lines)
    while end and (not lines[end - 1] or RULE.match(lines[end - 1])):
        end -= 1
    return lines[:end]


def _above_delimiter(lines: list[str]) -> list[str]:
    for delimiter, longest in ((SIGNATURE_DELIMITER, _LONGEST_SIGNATURE), ("--", _LONGEST_FOOTER), ("- --", 8)):
        if delimiter in lines:
            at = lines.index(delimiter)
            postscript = next((n for n in range(at, len(lines)) if POSTSCRIPT.match(lines[n])), len(lines))
            below = [line for line in lines[at + 1 : postscript] if line]
            # A bare "--" also parts the sections of a message.
            goes_on = delimiter != SIGNATURE_DELIMITER and below and _reads_as_message(below[0])
            if len(below) <= longest and not goes_on:
                lines = lines[:at] + lines[postscript:]
    return lines


def _reads_as_message(line: str) -> bool:
    return line.endswith("?") or (line.endswith(".") and sum(map(str.islower, line.split())) > 3)


def _footers(lines: list[str]) -> Iterator[tuple[int, int, bool]]:
    """Where each footer starts and ends, and whether it is a phone's one line."""
    for start, end in _paragraphs(lines):
        may_start = True
        for at in range(start, end):
            line = lines[at]
            # In the middle of wrapped prose, the same words are the sender's.
            footer = _FOOTER.match(line[:200].lstrip().lower()) if may_start or line.startswith("Sent from") else None
            is_last = may_start and at == end - 1 > len(lines) - _LONGEST_FOOTER
            if (footer and footer[1]) or (is_last and _is_tag_line(line)):
                if not line.endswith("?") and (at == start or not line[0].islower() or lines[at - 1][-1] in ".!?"):
                    yield at, at + 1, True
            elif footer and not PERSONAL.search(line):
                yield at, end, False
                break
            may_start = len(line) < 50 or line[-1] in "-_=*"
        else:
            if _is_legal(" ".join(lines[start:end])):
                yield next((at for at in range(start, end) if len(lines[at]) > 50), start), end, False


def _is_tag_line(line: str) -> bool:
    """A phone's or a carrier's, in any language: it names a gadget, says that it was sent, and is no sentence."""
    lower = line.lower() if len(line) < 90 else ""
    return bool(_SENT.search(lower) and _GADGET.search(lower)) and not is_prose(line)


def _paragraphs(lines: list[str]) -> list[tuple[int, int]]:
    gaps = [-1, *(at for at, line in enumerate(lines) if not line), len(lines)]
    return [(above + 1, below) for above, below in zip(gaps, gaps[1:], strict=False) if below > above + 1]


def _is_legal(paragraph: str) -> bool:
    if len(paragraph) < 80 or not any(map(paragraph[:200].lower().__contains__, WORDINGS["itself"])):
        return False
    return sum(map(paragraph.lower().__contains__, WORDINGS["legal"])) >= 3 and " I " not in paragraph


def _is_more_footer(lines: list[str]) -> bool:
    below = [line for line in lines if line]
    return len(below) <= _LONGEST_FOOTER and not any(line.endswith("?") or " I " in f" {line}" for line in below)


def _above_advertisements(lines: list[str]) -> list[str]:
    """Lists and web mailers end a message with a long rule and a few impersonal lines that end in a link."""
    lines = without_trailing_rules(lines)
    for at in range(len(lines) - 1, max(0, len(lines) - _LONGEST_FOOTER), -1):
        if len(lines[at]) >= _FOOTER_RULE_WIDTH and RULE.match(lines[at]):
            above, below = without_trailing_rules(lines[:at]), lines[at + 1 :]
            # The sender's own sections are announced by a colon, or have an empty line under their rule.
            is_apart = len(below) > 1 and below[0] and not (above and above[-1].endswith(":"))
            if is_apart and _LINK.search(" ".join(below[-2:])) and not PERSONAL.search(" ".join(below)):
                return above
            break
    return lines
