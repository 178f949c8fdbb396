"""One letter for each line, from the line alone; and the headings that such lines make."""

import re
from typing import NamedTuple

from smartreply.mail.extraction.patterns import WORDINGS, any_of

EMPTY = "e"
TEXT = "t"
QUOTED = "q"
FIELD = "h"
"""May belong to a block of headers: "Sent: Monday"."""
LEAD_IN = "a"
"""May end an attribution: "Ann wrote:"."""
ORIGINAL = "o"
"""-----Original Message-----"""
FORWARDED = "f"
RULE = "r"
"""Nothing but dashes or the like."""

FIELD_OF_LABEL = {
    label: field for field in ("from", "to", "cc", "date", "subject", "other") for label in WORDINGS[field]
}

# Lotus Notes puts the fields in a second column: `"Lee, Ann"       To:  Bob`
COLUMN_FIELD = re.compile(r"(?:(?<=\s\s)|(?<=\t)|^)(From|To|cc|bcc|Subject):(?=\s|$)")
_RULE_CHARACTERS = "-_=*~#+—–─━ \t"
_DIVIDER = re.compile(rf"[-_=*#—< ]*+(?:({any_of('original')})|{any_of('forwarded')}) ?[-_=*#—>: ]*+")
# GroupWise: `>>> Ann Lee <ann@example.com> 03/12/01 10:14AM >>>`
_GROUPWISE = re.compile(r">>> ?[^>].{0,150}\d:\d\d.{0,12}>>>")
# Emacs and others put initials first: "  AL> Is it done?"
_PREFIXED = re.compile(r"[A-Za-z]{1,12}> |[A-Z]{2,3}>$|\|(?:$| (?!.*\|))")
MARKER = re.compile(any_of("marker"), re.IGNORECASE)
"""A help desk's "reply above this line"."""
DATED_OPENING = re.compile(rf"(?=[A-Z][a-z])(?!At)(?i:{any_of('opens')}) (?=.{{0,24}}\d)")
"""As in "On Mon, Mar 9" and "Am 09.03.2026"."""


class Heading(NamedTuple):
    """The lines above a quoted message, from `start` up to `end`, and its from, to, cc, date and subject if given."""

    start: int
    end: int
    fields: dict[str, str]
    forwards: bool = False


def mark_lines(lines: list[str]) -> str:
    # Most lines of a thread are empty or plainly quoted, and need no closer look.
    return "".join([EMPTY if not line else QUOTED if line[:2] == "> " else _mark(line.strip()) for line in lines])


def split_field(line: str) -> tuple[str, str]:
    """The field that a line's label stands for, or "", and its value: "*Von:* Ann" gives from, Ann."""
    label, colon, value = line.replace("：", ":").partition(":")
    field = FIELD_OF_LABEL.get(label.strip("* \t").lower(), "") if colon else ""
    return field, value.strip("* \t")


def _mark(line: str) -> str:
    if not line:
        return EMPTY
    first = line[0]
    if first == ">":
        return LEAD_IN if line[-1] == ">" and _GROUPWISE.fullmatch(line) else QUOTED
    if first in _RULE_CHARACTERS or line[-1] == ":":
        if len(line) > 1 and not line.strip(_RULE_CHARACTERS):
            return RULE
        if len(line) < 250 and (divider := _DIVIDER.fullmatch(line.lower())):
            return ORIGINAL if divider[1] else FORWARDED
    if (not first.isalnum() or " line" in line or " LINE" in line) and len(line) < 150 and MARKER.fullmatch(line):
        return ORIGINAL
    if DATED_OPENING.match(line.lstrip("- ")) or (line[-1] == "-" and line.rstrip("-: ").endswith("wrote")):
        return LEAD_IN
    if (first == "|" or ">" in line) and _PREFIXED.match(line):
        return QUOTED
    if ":" in line or "：" in line:
        if split_field(line)[0] or ("To:" in line and COLUMN_FIELD.search(line)):
            return FIELD
        if line[-1] in ":：":
            return LEAD_IN
    return TEXT
