"""Short, stable keys for messages, subjects and people. Shuffles move these and leave the text on disk."""

import re
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from hashlib import blake2b

from smartreply.mail.extraction.patterns import any_of

DAY = 86_400

_GIST_CHARACTERS = 120
_NOT_A_LETTER = re.compile(r"[\W_]+")
_MESSAGE_ID = re.compile(r"<([^<>\s]+)>")
_LIST_TAG = r"\s*+(?:\[[^\]]{0,40}\]\s*+)?"
_REPLY_PREFIX = r"(?:re|aw|sv|vs|odp|res|antw|rif|r|回复|答复)(?:\[\d+\]|\^\d+)? ?[:：]"
_FORWARD_PREFIX = rf"{any_of('forward_prefix')} ?[:：]"
_REPLY = re.compile(_LIST_TAG + _REPLY_PREFIX, re.IGNORECASE)
_FORWARD = re.compile(_LIST_TAG + _FORWARD_PREFIX, re.IGNORECASE)
_TWELVE_HOURS = re.compile(r"\b(\d\d?)((?::\d\d){1,2})\s?([AP])\.?M\b\.?", re.IGNORECASE)
_PREFIXES = re.compile(rf"(?:{_LIST_TAG}(?:{_REPLY_PREFIX}|{_FORWARD_PREFIX}))*{_LIST_TAG}", re.IGNORECASE)


def digest(*parts: object) -> int:
    """63 bits, the same on every machine and in every run."""
    return int.from_bytes(blake2b("\0".join(map(str, parts)).encode(errors="replace"), digest_size=8).digest()) >> 1


def gist(text: str) -> int:
    """The opening letters of a text, which survive the wrapping, clipping and footers of a quote."""
    return digest(_NOT_A_LETTER.sub("", text[: _GIST_CHARACTERS * 10].lower())[:_GIST_CHARACTERS])


def topic(subject: str) -> int:
    """The same for "Plan", "Re: plan" and "[team] AW: Fwd: Plan"."""
    return gist(_PREFIXES.sub("", subject, count=1))


def says_reply(subject: str) -> bool:
    return bool(_REPLY.match(subject))


def says_forward(subject: str) -> bool:
    return bool(_FORWARD.match(subject))


def message_ids(header: str) -> list[int]:
    """The ids in a Message-ID, In-Reply-To or References header."""
    return [digest(name) for name in _MESSAGE_ID.findall(header) or header.split() if name]


def epoch(date: str) -> int | None:
    """Seconds of a mail or ISO date, in UTC unless it names a zone. A date such as 01/02/2026 is not guessed."""
    # The mail parser ignores "PM", which a quote's date often has.
    date = _TWELVE_HOURS.sub(lambda time: f"{int(time[1]) % 12 + 12 * (time[3] in 'Pp'):02}{time[2]}", date)
    for parse in (parsedate_to_datetime, datetime.fromisoformat):
        try:
            moment = parse(date.strip())
            return int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())
        except (ValueError, OverflowError):
            continue
    return None
