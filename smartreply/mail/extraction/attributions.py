"""Attributions: "On Monday, Ann wrote:" in its many wordings, wrapped or not."""

import re

from smartreply.mail.extraction.marks import DATED_OPENING, FIELD, LEAD_IN, TEXT, Heading
from smartreply.mail.extraction.patterns import any_of, is_prose
from smartreply.mail.extraction.people import has_given_name, is_name_shaped

_LONGEST = 400
_WROTE = re.compile(rf"(?<![a-z]){any_of('wrote')}(?![a-z])")
_ENDS_WITH_WROTE = re.compile(rf"\b{any_of('wrote')}\W*$")
_OPENS = re.compile(rf"[-*\s]*+(?:{any_of('opens')}\b|\d)")
_YEAR = re.compile(r"\b(?:19|20)\d\d(?!\d)|\d[./-]\d\d?[./-]\d\d")
_DATED = re.compile(rf"\d:\d\d|{_YEAR.pattern}")
_NAME_AND_VERB = re.compile(r"(?:^|[,\d] )([A-Z]\w+(?: [A-Z][\w.'-]*){0,3}) (?:[a-z]+ed|sent|spoke)(?: \w+){0,2}:$")
_RUN_IN = re.compile(rf"{DATED_OPENING.pattern}|(?:(?<=[a-z]{{4}}\. )|(?<=[?!] ))(?=[A-Z][^:]*wrote:)")
_BROKEN_OFF = re.compile(rf"{DATED_OPENING.pattern}.*[,<>]$")
_LINK = re.compile(r"^[<>]|(?<!\w<)mailto:")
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


def on_their_own_lines(lines: list[str]) -> list[str]:
    """Part each attribution from the text that a mail program ran together with it."""
    found = [at for at, line in enumerate(lines) if ":" in line and (line[-1] == ":" or "wrote:" in line)]
    parted = {at: pieces for at in found if (pieces := _parted(lines[at], "".join(lines[at + 1 : at + 2])))}
    return [piece for at, line in enumerate(lines) for piece in parted.get(at, [line])] if parted else lines


def _parted(line: str, below: str) -> list[str]:
    end = line.find("wrote:") + len("wrote:") if "wrote:" in line else len(line)
    start = max((found.start() for found in _RUN_IN.finditer(line, max(0, end - 200), end)), default=end)
    before, text, after = line[:start].rstrip(), line[start:end], line[end:].strip()
    if ">" in line.lstrip()[:5] or not (after or any(map(str.isalpha, before))) or is_prose(text):
        return []
    # With text after it, "On 2 June at 10:30 Ann wrote: no" may be the sender's own account.
    is_clear = _is_unmistakable(text) and (_ADDRESS.search(text) or after[:1] in ("", ">"))
    is_above_quote = not after and below.startswith(">") and text.endswith("wrote:")
    return [*filter(None, [before, text, after])] if is_clear or is_above_quote else []


def attribution_above_quote(lines: list[str], marks: str, last: int) -> Heading | None:
    """The attribution that ends at line `last`, given that a quote follows."""
    start, text = _unwrap(lines, marks, last)
    lower = text.lower()
    dated, addressed, colon = _DATED.search(text), _ADDRESS.search(text), text.endswith((":", "："))
    if _WROTE.search(lower):
        found = dated or addressed or (len(text.split()) <= 8 and (colon or _ENDS_WITH_WROTE.search(lower)))
    else:
        # Any verb will do after a name: "Ann Lee opined:"
        did = (named := _NAME_AND_VERB.search(text)) and (dated or _OPENS.match(lower) or has_given_name(named[1]))
        is_stamped = dated and (_TIME.search(text) or _OPENS.match(lower))
        found = (dated and addressed) or (colon and (addressed or did or is_stamped))
    return Heading(start, last + 1, _fields(text)) if found else None


def attribution_alone(lines: list[str], marks: str, last: int) -> Heading | None:
    """The same with no `>` below to confirm it, so it must be unmistakable: "On Monday she wrote:" is not."""
    start, text = _unwrap(lines, marks, last)
    goes_on = text[-1:].isalpha() and "".join(lines[last + 1 : last + 2])[:1].islower()
    return Heading(start, last + 1, _fields(text)) if _is_unmistakable(text) and not goes_on else None


def _is_unmistakable(text: str) -> bool:
    lower, colon = text.lower(), text.endswith((":", "："))
    dated, addressed, ends = _DATED.search(text), _ADDRESS.search(text), _ENDS_WITH_WROTE.search(lower)
    if not _WROTE.search(lower):
        is_bracketed = colon and addressed and ">" in text and not is_prose(text)
        return bool(text.startswith(">>>") or (dated and (is_bracketed or _ADDRESS_LAST.search(text))))
    if not colon and (is_prose(text) or not (ends or text.endswith(">"))):
        return False
    signs = (_OPENS.match(lower), _TIME.search(text), dated and is_name_shaped(_fields(text)["from"]))
    is_ruled = text.startswith("--") and text.endswith("--")
    return bool((dated and sum(map(bool, signs)) > 1) or is_ruled or (addressed and (dated or ends)))


def _unwrap(lines: list[str], marks: str, last: int) -> tuple[int, str]:
    """Take in the few lines above, if the attribution was wrapped from them."""
    start, text = last, lines[last].strip()
    if len(text) > _LONGEST:
        return last, ""
    joined = text
    for above in range(last - 1, max(last - 6, -1), -1):
        line = lines[above].strip()
        is_whole = _OPENS.match(text.lower()) and _YEAR.search(text) and (len(text) > 35 or DATED_OPENING.match(text))
        # Only a link makes a mail program leave an empty line in the middle.
        if not line and not is_whole and (_LINK.search(joined) or _BROKEN_OFF.match(lines[above - 1][:200])):
            continue
        if is_whole or marks[above] not in (TEXT, LEAD_IN, FIELD) or len(line) > 200 or _SENTENCE_END.search(line):
            break
        if is_prose(line) and line[-1] not in ",<>":
            break
        joined = f"{line} {joined}"
        is_long = _OPENS.match(line.lower()) and _DATED.search(line) and len(line) > 30
        opening = (joined if line[-1] == "," else line).lstrip("- ")
        opens = is_long or (DATED_OPENING.match(opening) and _YEAR.search(joined))
        is_name = _ADDRESS.search(line) and len(line) + len(text) > 60 and " " in line
        if opens or line.endswith("<") or is_name:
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
