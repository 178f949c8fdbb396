"""The dates of a table, as spreadsheets write them."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from email.utils import parsedate_tz

from smartreply.mail.mailboxes.item import Item

_NUMERIC = re.compile(r"\s*(\d\d?)([/.-]) ?(\d\d?)\2 ?(?:\d{4}|\d\d)\b")
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?!.*[AP]M)", re.IGNORECASE)
_HELD_CHARACTERS = 32 * 2**20
_CHARACTERS_PER_ITEM = 1_000
_LONGEST_DATE = 100


def with_iso_dates(items: Iterable[Item]) -> Iterator[Item]:
    """One 1/13/2026 tells what 1/2/2026 means in the same column, so rows wait for it, as many as fit in memory."""
    day_first: bool | None = None
    held: list[Item] = []
    size = 0
    for item in items:
        date = item.email.date if item.email else ""
        if day_first is None:
            day_first = _is_day_first(date)
        held.append(item)
        size += _size(item)
        if day_first is not None or size > _HELD_CHARACTERS or (len(held) == 1 and not _NUMERIC.match(date)):
            yield from (_dated(each, day_first) for each in held)
            held, size = [], 0
    yield from (_dated(each, day_first) for each in held)


def _size(item: Item) -> int:
    emails = filter(None, (item.email, item.reply))
    return _CHARACTERS_PER_ITEM + sum(len(email.body) + len(email.html) + len(email.subject) for email in emails)


def _is_day_first(date: str) -> bool | None:
    if not (match := _NUMERIC.match(date)):
        return None
    return False if int(match[3]) > 12 >= int(match[1]) else True if int(match[1]) > 12 or match[2] == "." else None


def _dated(item: Item, day_first: bool | None) -> Item:
    if item.email is None or not (iso := _iso(item.email.date.strip(), day_first)):
        return item
    return replace(item, email=replace(item.email, date=iso))


def _iso(date: str, day_first: bool | None) -> str | None:
    """None for a date that is standard already, or in doubt."""
    is_standard = _ISO.match(date) or (date[-2:].upper() not in ("AM", "PM") and parsedate_tz(date))
    if not date or len(date) > _LONGEST_DATE or is_standard:
        return None
    from dateutil.parser import parse

    orders = [False] if not _NUMERIC.match(date) else [True, False] if day_first is None else [day_first]
    with suppress(ValueError, ArithmeticError):
        # What a date leaves out comes from the default, so it is whole if two defaults give the same.
        readings = {
            parse(date, default=default, dayfirst=order, tzinfos=lambda _, offset: offset).isoformat()
            for order in orders
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
        }
        return readings.pop() if len(readings) == 1 else None
    return None
