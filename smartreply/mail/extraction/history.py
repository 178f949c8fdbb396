"""Which lines are the sender's own, and which are earlier mail."""

import re
from collections.abc import Iterator

from smartreply.mail.extraction.attributions import attribution_above_quote, attribution_alone
from smartreply.mail.extraction.header_blocks import header_block, read_fields
from smartreply.mail.extraction.headings import Heading
from smartreply.mail.extraction.marks import EMPTY, FIELD, FORWARDED, LEAD_IN, ORIGINAL, QUOTED, TEXT, mark_lines

_CANDIDATE = re.compile(r"[hofa]|t(?=e{0,3}q)")
_NOT_EMPTY = re.compile(r"[^e]|$")
_LONE_QUOTED = re.compile(r"(?<!q)q(?!q)")
_BETWEEN_QUOTED = re.compile(r"(?<=q)t(?=q)")
_UNQUOTED = re.compile(r"[^q]+")
_PREFIX = re.compile(r"\s*+(?:[A-Za-z]{0,12}>|\|) ?")
_WRAP_WIDTH = 65


def own_passages(lines: list[str]) -> list[list[str]]:
    """The runs of lines above, between and below the quotes."""
    marks = read_marks(lines)
    own, top = list(marks), len(marks) - len(marks.lstrip(EMPTY))
    for heading in headings(lines, marks):
        # Without `>` nothing tells where the earlier message ends, so it runs to the bottom,
        # unless the mail opens with an attribution: then the answer must be somewhere below.
        opens = heading.start == top and marks[heading.end - 1] == LEAD_IN
        end = heading.end if opens or _is_quoted_below(marks, heading.end) else len(lines)
        own[heading.start : end] = QUOTED * (end - heading.start)
        if end == len(lines):
            break
    # The only `>` left on an own line is the one that an mbox put before "From".
    runs = (run for run in _UNQUOTED.finditer("".join(own)) if run[0].strip(EMPTY))
    return [[line.removeprefix(">") for line in lines[run.start() : run.end()]] for run in runs]


def first_quote(lines: list[str]) -> tuple[Heading | None, list[str]]:
    """The heading of the topmost quoted message if it has one, and its lines with one level of `>` taken off."""
    marks = read_marks(lines)
    heading, first = next(headings(lines, marks), None), marks.find(QUOTED)
    if heading and not _is_quoted_below(marks, heading.end):
        return heading, lines[heading.end :]
    if heading is None and first < 0:
        return None, []
    start = heading.end if heading else first
    quote = [_unquoted(line) for line, mark in zip(lines[start:], marks[start:], strict=True) if mark == QUOTED]
    if heading:
        return heading, quote
    # Apple Mail and Hotmail put the heading inside the quote.
    quote_marks = read_marks(quote)
    inner = next(headings(quote, quote_marks), None)
    if inner and not quote_marks[: inner.start].strip(EMPTY):
        if not _is_quoted_below(quote_marks, inner.end):
            return inner, quote[inner.end :]
        if inner.forwards or "subject" in inner.fields:
            return inner, [_unquoted(line) for line in quote[inner.end :]]
    return None, quote


def read_marks(lines: list[str]) -> str:
    """Each line's mark, corrected by its neighbours."""
    marks = mark_lines(lines)
    if QUOTED not in marks:
        return marks

    def lone(match: re.Match[str]) -> str:
        # An mbox writes ">From the station" for "From the station"; "x> 3" is no quote either.
        at = match.start()
        if lines[at].startswith(">From "):
            return QUOTED if lines[max(at - 1, 0)].endswith("wrote:") else TEXT
        is_announced = marks[max(at - 3, 0) : at].rstrip(EMPTY).endswith((LEAD_IN, FIELD))
        return QUOTED if is_announced or lines[at].lstrip()[0] == ">" else TEXT

    def between(match: re.Match[str]) -> str:
        # The end of a quoted line that was wrapped again, and so lost its `>`.
        above, line = lines[match.start() - 1], lines[match.start()]
        spilled = len(above) + len(line) > _WRAP_WIDTH and len(line) < 30 and above[-1] not in ".?!"
        return QUOTED if spilled else TEXT

    return _BETWEEN_QUOTED.sub(between, _LONE_QUOTED.sub(lone, marks))


def headings(lines: list[str], marks: str) -> Iterator[Heading]:
    """Attributions, dividers and header blocks outside `>` quotes, from the top."""
    at = 0
    while candidate := _CANDIDATE.search(marks, at):
        line, mark = candidate.start(), candidate[0]
        heading, at = None, line + 1
        if mark in (ORIGINAL, FORWARDED):
            heading = _below_divider(lines, marks, line)
        elif mark == FIELD:
            heading, end = header_block(lines, marks, line)
            at = max(at, end)
        elif _is_quoted_below(marks, at):
            heading = attribution_above_quote(lines, marks, line)
        elif mark == LEAD_IN:
            heading = attribution_alone(lines, marks, line)
        if heading:
            at = max(at, heading.end)
            yield heading


def _below_divider(lines: list[str], marks: str, divider: int) -> Heading:
    fields, end = read_fields(lines, marks, divider + 1)
    return Heading(divider, end, fields, forwards=marks[divider] == FORWARDED)


def _is_quoted_below(marks: str, at: int) -> bool:
    following = _NOT_EMPTY.search(marks, at)
    return following is not None and following[0] == QUOTED


def _unquoted(line: str) -> str:
    prefix = _PREFIX.match(line)
    return line[prefix.end() :] if prefix else line
