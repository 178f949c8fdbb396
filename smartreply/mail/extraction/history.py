"""Which lines are the sender's own, and which are earlier mail."""

import re
from collections.abc import Iterator

from smartreply.mail.extraction.attributions import attribution_above_quote, attribution_alone
from smartreply.mail.extraction.header_blocks import header_block, read_fields
from smartreply.mail.extraction.marks import EMPTY, FIELD, FORWARDED, LEAD_IN, QUOTED, TEXT, Heading, mark_lines

_CANDIDATE = re.compile(r"[hofa]|t(?=e{0,3}q)")
_QUOTE_NEXT = re.compile(r"e*+q")
_QUOTE = re.compile(r"(?<!q)q+")
_BELOW_QUOTED = re.compile(r"(?<=q)t{1,3}(?=(q)|e|$)")
# ">500 units", and the " >" of format=flowed
_MORE_THAN = re.compile(r" >[^\s>]| ?>[=$€£]?\d++(?![.)] )")
_LINK_END = re.compile(r"://[^\s<>]*+$")
_LINK_REST = re.compile(r"(?!\w+://)(?=\S*[=&/%_\d])(?:\S{8,}|\S+=\S+)$")
_UNQUOTED = re.compile(r"[^q]+")
_PREFIX = re.compile(r"^\s*+(?:[A-Za-z]{0,12}>|\|) ?")
_WRAP_WIDTH = 65


def own_passages(lines: list[str]) -> list[list[str]]:
    """The runs of lines above, between and below the quotes."""
    marks = read_marks(lines)
    own, top = list(marks), len(marks) - len(marks.lstrip(EMPTY))
    for heading in headings(lines, marks):
        # Without `>` nothing tells where the earlier message ends, so it runs to the bottom,
        # unless the mail opens with an attribution: then the answer must be somewhere below.
        opens = heading.start == top and marks[heading.end - 1] == LEAD_IN
        end = heading.end if opens or _QUOTE_NEXT.match(marks, heading.end) else len(lines)
        own[heading.start : end] = QUOTED * (end - heading.start)
        if end == len(lines):
            break
    runs = (run for run in _UNQUOTED.finditer("".join(own)) if run[0].strip(EMPTY))
    # An mbox puts a `>` before "From".
    return [[line[line.startswith(">From ") :] for line in lines[run.start() : run.end()]] for run in runs]


def first_quote(lines: list[str]) -> tuple[Heading | None, list[str]]:
    """The heading of the topmost quoted message if it has one, and its lines with one level of `>` taken off."""
    marks = read_marks(lines)
    heading, first = next(headings(lines, marks), None), marks.find(QUOTED)
    if heading and not _QUOTE_NEXT.match(marks, heading.end):
        return heading, lines[heading.end :]
    if heading is None and first < 0:
        return None, []
    start = heading.end if heading else first
    quote = [_PREFIX.sub("", line) for line, mark in zip(lines[start:], marks[start:], strict=True) if mark == QUOTED]
    if heading:
        return heading, quote
    # Apple Mail and Hotmail put the heading inside the quote.
    quote_marks = read_marks(quote)
    inner = next(headings(quote, quote_marks), None)
    if inner and not quote_marks[: inner.start].strip(EMPTY):
        if not _QUOTE_NEXT.match(quote_marks, inner.end):
            return inner, quote[inner.end :]
        if inner.forwards or "subject" in inner.fields:
            return inner, [_PREFIX.sub("", line) for line in quote[inner.end :]]
    return None, quote


def read_marks(lines: list[str]) -> str:
    """Each line's mark, corrected by its neighbours."""
    marks = mark_lines(lines)
    if QUOTED not in marks:
        return marks

    def quote(match: re.Match[str]) -> str:
        at, run = match.start(), match[0]
        # The `>` of a wrapped "<ann@example.com>"
        if at and lines[at] == "> wrote:" and "@" in (lines[at - 1] or lines[at - 2]):
            return LEAD_IN + run[1:]
        # An mbox writes ">From the station" for "From the station"; "x> 3" is no quote either.
        if run == QUOTED and lines[at].startswith(">From "):
            return QUOTED if lines[max(at - 1, 0)].endswith("wrote:") else TEXT
        above = marks[max(at - 3, 0) : at].rstrip(EMPTY)
        last = max(at - 3, 0) + len(above) - 1
        if len(run) < 4 and all(map(_MORE_THAN.match, lines[at : match.end()])):
            return run if above and attribution_above_quote(lines, marks, last) else TEXT * len(run)
        return run if len(run) > 1 or above.endswith((LEAD_IN, FIELD)) or lines[at].lstrip()[0] == ">" else TEXT

    def spilled(match: re.Match[str]) -> str:
        # The end of a quoted line that was wrapped again, and so lost its `>`.
        above, rest = lines[match.start() - 1], lines[match.start() : match.end()]
        is_link = _LINK_END.search(above[-300:]) and all(_LINK_REST.match(line[:300]) for line in rest)
        is_tail = len(rest[0]) < 30 or " " not in rest[0] or (rest[0][0].islower() and len(above) > _WRAP_WIDTH)
        is_words = match[1] and len(rest) == 1 and is_tail and len(above) + len(rest[0]) > _WRAP_WIDTH
        return QUOTED * len(rest) if is_link or (is_words and above[-1] not in ".?!") else match[0]

    return _BELOW_QUOTED.sub(spilled, _QUOTE.sub(quote, marks))


def headings(lines: list[str], marks: str) -> Iterator[Heading]:
    """Attributions, dividers and header blocks outside `>` quotes, from the top."""
    at = 0
    while candidate := _CANDIDATE.search(marks, at):
        line, mark = candidate.start(), candidate[0]
        heading, at = None, line + 1
        if mark == FIELD:
            heading, end = header_block(lines, marks, line)
            at = max(at, end)
        elif mark not in (TEXT, LEAD_IN):
            fields, end = read_fields(lines, marks, at)
            heading = Heading(line, end, fields, forwards=mark == FORWARDED)
        elif _QUOTE_NEXT.match(marks, at):
            heading = attribution_above_quote(lines, marks, line)
        elif mark == LEAD_IN:
            heading = attribution_alone(lines, marks, line)
        if heading:
            at = max(at, heading.end)
            yield heading
