"""Blocks of headers above a quoted message, as Outlook and Lotus Notes write them."""

import re

from smartreply.mail.extraction.marks import COLUMN_FIELD, EMPTY, FIELD, LEAD_IN, TEXT, Heading, split_field

# Lotus Notes has no labels for sender and date: "Ann Lee@ACME" and "03/12/2001 10:14 AM", on one line or two.
_STAMP = re.compile(r"\d\d?[/.]\d\d?[/.]\d{2,4}\s++\d\d?:\d\d(?::\d\d)?(?:\s?[AP]M)?(?: [A-Z]{3}\b)?")
_TIME = re.compile(r"\d:\d\d")
_MOST_LINES = 300


def read_fields(lines: list[str], marks: str, start: int) -> tuple[dict[str, str], int]:
    """The fields from line `start` on, and the line after them."""
    fields: dict[str, str] = {}
    field, end = "", start
    for at in range(start, min(start + _MOST_LINES, len(lines))):
        if marks[at] == EMPTY:
            if at - end > 2 or ("subject" in fields and len(fields) > 2):
                break
            continue
        found = _labelled(lines[at])
        if found and (found[0][0] not in fields or found[0][0] == "other"):
            fields.update(found)
            field = found[-1][0]
        elif not found and field and _continues(field, fields, lines, marks, at, end):
            fields[field] += f" {lines[at].strip()}"
        else:
            break
        end = at + 1
    fields.pop("other", None)
    return fields, end


def header_block(lines: list[str], marks: str, start: int) -> tuple[Heading | None, int]:
    """The block whose first label is at line `start`, unless these are the sender's own labels; and where it ends."""
    fields, end = read_fields(lines, marks, start)
    if "to" in fields and ("cc" in fields or "subject" in fields) and "date" not in fields:
        top, stamp = _notes_stamp(lines, marks, start, fields.get("from", ""))
        if stamp or len(fields.keys() & {"to", "cc", "subject"}) == 3:
            return Heading(top, end, fields | stamp), end
    # "From: the station / To: the airport / Date: Friday" has no address, and no subject with a time.
    sender = fields.get("from", "")
    is_full = "subject" in fields and (len(fields) > 3 or _TIME.search(fields.get("date", "")))
    # A journey gives its ends together; mail gives the time in between.
    is_sent = list(fields)[:3] == ["from", "date", "to"] or any(line[:5] == "Sent:" for line in lines[start:end])
    is_full = is_full or (is_sent and len(fields) > 2 and _TIME.search(fields.get("date", "")))
    is_mail = len(fields) > 1 if "@" in sender else is_full and sender and not sender[0].isdigit()
    return (Heading(start, end, fields) if is_mail else None), end


def _labelled(line: str) -> list[tuple[str, str]]:
    field, value = split_field(line)
    if "cc:" not in line and field:
        return [(field, value)]
    pieces = COLUMN_FIELD.split(line.strip())
    columns = [split_field(f"{label}:{value}") for label, value in zip(pieces[1::2], pieces[2::2], strict=True)]
    return columns or [(field, value)] * bool(field)


def _continues(field: str, fields: dict[str, str], lines: list[str], marks: str, at: int, end: int) -> bool:
    """Whether line `at` is the wrapped rest of a field, and not the first line of the message."""
    if marks[at] not in (TEXT, LEAD_IN):
        return False
    if at > end:
        return field in ("to", "cc") and "subject" not in fields and "@" in lines[at] and FIELD in marks[at : at + 9]
    if field == "subject":
        return len(lines[at - 1]) > 65 and len(lines[at]) < 60 and marks[at + 1 : at + 2] in (EMPTY, FIELD)
    return "subject" not in fields or FIELD in marks[at : at + 3]


def _notes_stamp(lines: list[str], marks: str, start: int, sender: str) -> tuple[int, dict[str, str]]:
    """Where a Lotus Notes block really starts, and its sender and date."""
    above = [at for at in range(start - 1, max(start - 9, -1), -1) if marks[at] != EMPTY][:4]
    first = sender or COLUMN_FIELD.split(lines[start].strip())[0]
    if stamp := _STAMP.search(first):
        # A letterhead may stand above: "\tAcme Corp."
        top = above[0] if above and lines[above[0]].startswith("\t") and len(lines[above[0]]) < 60 else start
        return top, {"from": _sender(first[: stamp.start()]), "date": stamp[0]}
    for at in above:
        if at > 1 and lines[at] == lines[at - 1] and _STAMP.fullmatch(lines[at]):
            # Some templates repeat the sender and the date.
            date, name = lines[at], lines[at - 2]
            while at and lines[at - 1] in (date, name):
                at -= 1
            return at, {"from": _sender(name), "date": date}
        wrapped = " ".join(line.strip() for line in lines[at : min(at + 2, start)])
        stamp = _STAMP.search(wrapped)
        if stamp and stamp.start() < len(lines[at].strip()):
            name = wrapped[: stamp.start()]
            if at and lines[at - 1].lstrip().startswith("Sent by:"):
                at -= 1
            if (not name or name.startswith(("<", "on "))) and at and marks[at - 1] != EMPTY:
                at, name = at - 1, f"{lines[at - 1]} {name}"
            return at, {"from": _sender(name), "date": " ".join(stamp[0].split())}
    # In two columns, the sender's name may start above the first label.
    while first and start and lines[start - 1].startswith(" " * 8):
        start -= 1
    return start, {}


def _sender(text: str) -> str:
    return " ".join(text.split()).removeprefix("From: ").removesuffix(" on")
