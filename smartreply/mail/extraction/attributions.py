"""Attributions: "On Monday, Ann wrote:" in its many wordings, wrapped or not."""

import re

from smartreply.mail.extraction.headings import Heading
from smartreply.mail.extraction.marks import FIELD, LEAD_IN, TEXT
from smartreply.mail.extraction.patterns import any_of

_LONGEST = 400
_WROTE = re.compile(rf"(?<![a-z]){any_of('wrote')}(?![a-z])")
_ENDS_WITH_WROTE = re.compile(rf"\b{any_of('wrote')}\W*$")
_OPENS = re.compile(rf"[-*\s]*+(?:{any_of('opens')}\b|\d)")
_DATED = re.compile(r"\d:\d\d|\b(?:19|20)\d\d(?!\d)|\d[./-]\d\d?[./-]\d\d")
_TIME = re.compile(r"\d[:.]\d\d")
_ADDRESS = re.compile(r"\w@[\w-]+[.>]|\w at [\w.-]+>")
_ADDRESS_LAST = re.compile(r"@[\w.-]++\s?>[>)]*+\s?[:：]$")
_SENTENCE_END = re.compile(r"(?:[a-z]{4}\.|[?!:])$")
# The date ends with its last time, year or numeric day, and the name follows.
_DATE = re.compile(
    r"(?:\d\d?:\d\d(?::\d\d)?(?: ?[AP]\.?M\b\.?)?(?: ?\(?(?:GMT|UTC|[A-Z]{1,2}[SD]T)\b\)?)?(?: ?[+-]\d\d:?\d\d)?"
    r"|\b(?:19|20)\d\d\b(?![@.]\w)|\d\d?/\d\d?/\d{2,4})",
    re.IGNORECASE,
)


def attribution_above_quote(lines: list[str], marks: str, last: int) -> Heading | None:
    """The attribution that ends at line `last`, given that a quote follows."""
    start, text = _unwrap(lines, marks, last)
    lower = text.lower()
    dated, addressed, colon = _DATED.search(text), _ADDRESS.search(text), text.endswith((":", "："))
    if _WROTE.search(lower):
        found = dated or addressed or (len(text.split()) <= 8 and (colon or _ENDS_WITH_WROTE.search(lower)))
    else:
        found = (dated and addressed) or (colon and (addressed or (dated and _TIME.search(text))))
    return Heading(start, last + 1, _fields(text)) if found else None


def attribution_alone(lines: list[str], marks: str, last: int) -> Heading | None:
    """The same with no `>` below to confirm it, so it must be unmistakable: "On Monday she wrote:" is not."""
    start, text = _unwrap(lines, marks, last)
    lower = text.lower()
    dated, addressed = _DATED.search(text), _ADDRESS.search(text)
    if _WROTE.search(lower):
        stamped = dated and _OPENS.match(lower) and _TIME.search(text)
        found = bool(stamped or (addressed and (dated or _ENDS_WITH_WROTE.search(lower))))
    else:
        found = bool(text.startswith(">>>") or (dated and _ADDRESS_LAST.search(text)))
    return Heading(start, last + 1, _fields(text)) if found else None


def _unwrap(lines: list[str], marks: str, last: int) -> tuple[int, str]:
    """Take in the one or two lines above, if the attribution was wrapped from them."""
    start, text = last, lines[last].strip()
    if len(text) > _LONGEST:
        return last, ""
    joined = text
    for above in range(last - 1, max(last - 3, -1), -1):
        line = lines[above].strip()
        is_whole = _OPENS.match(text.lower()) and _DATED.search(text) and len(text) > 35
        if is_whole or marks[above] not in (TEXT, LEAD_IN, FIELD) or len(line) > 200 or _SENTENCE_END.search(line):
            break
        joined = f"{line} {joined}"
        opens = _OPENS.match(line.lower()) and _DATED.search(line)
        if opens or line.endswith("<") or (_ADDRESS.search(line) and len(line) + len(text) > 60 and " " in line):
            start, text = above, joined
    return start, text


def _fields(text: str) -> dict[str, str]:
    text = text.removeprefix(">>>").removesuffix(">>>").strip("-*:： ")
    opening = _OPENS.match(text.lower())
    dates = list(_DATE.finditer(text))
    date = ""
    if dates and opening:
        date, text = text[: dates[-1].end()], text[dates[-1].end() :]
        date = date if date[0].isdigit() else date[opening.end() :]
    elif dates:
        date, text = text[dates[0].start() : dates[-1].end()], text[: dates[0].start()]
    pieces = [piece for piece in re.split(_WROTE.pattern, text, flags=re.IGNORECASE) if piece.strip(",: ")]
    return {"from": pieces[0].strip(",: ").replace("< ", "<") if pieces else "", "date": date.strip(", ")}
