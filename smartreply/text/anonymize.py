"""Placeholders for names, addresses, links, phone numbers and long numbers.

Every pattern starts only at the start of a word and never gives back what it took, so time is linear.
Only single characters are repeated possessively: before Python 3.11.5, that goes wrong on a group.
"""

import re
from collections.abc import Collection

from smartreply.text.wordlists import word_list

# "https://example.com/a?b=1", "www.example.com", "example.com/docs"
_URL = re.compile(
    r"(?<![\w.@/-])(?:(?:https?|ftp|file)://|www\.|(?:[a-z0-9-]++\.){1,6}(?:com|org|net|edu|gov|io|co\.uk)\b(?!@))"
    r"(?:[^\s<>\"]*[^\s<>\".,;:!?)\]'])?",
    re.IGNORECASE,
)
# "ann@example.com", "<mailto:ann@example.com>", and Lotus Notes' "Lee/SALES/ACME@ACME"
_EMAIL = re.compile(r"(?<![\w.+'/=%-])<?(?:mailto:)?[\w.+'/=%-]++@[\w-]++(?:\.[\w-]++)*>?")
# Digits with what people put between them: "+1 (555) 010-4477", "12,500.00", "10:30"
_DIGITS = re.compile(r"(?<![\d])\+?\(?\d++(?:(?:[,./-]|\) ?|[ ]\(?(?=\d\d))\d++)*")
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[./-]\d\d?[./-]\d\d(?:\d\d)?")
_SHORT_NUMBER = re.compile(r"\(?\d\d?(?:[ ./-]\d\d?)?")
_PHONE_DIGITS = range(7, 16)
_WORD = re.compile(r"<[a-z]{1,12}>|[^\W\d_]++(?:['’](?![sS]\b|ll\b|d\b)[^\W\d_]++)*")
_NAME_RUN = re.compile(r"<name>(?:(?:[ -]| [A-Z]\.? )<name>)+")


def anonymize(text: str, names: Collection[str] = frozenset()) -> str:
    """Replace what identifies someone; `names` are lower-case words. Lines and punctuation stay."""
    if "@" in text:
        text = _EMAIL.sub("<email>", text)
    text = _DIGITS.sub(_number, _URL.sub("<url>", text))
    given, ordinary = word_list("given_names"), word_list("also_ordinary")

    def name(match: re.Match[str]) -> str:
        word = match[0].lower().replace("’", "'")
        if (word not in names and word not in given) or len(word) < 2:
            return match[0]
        return "<name>" if word not in ordinary or _is_written_as_name(match) else match[0]

    return _NAME_RUN.sub("<name>", _WORD.sub(name, text))


def _number(match: re.Match[str]) -> str:
    """Hours and days of the month stay: they tell what is being asked, and identify nobody."""
    written = match[0]
    if _SHORT_NUMBER.fullmatch(written):
        return written
    is_phone = sum(map(str.isdigit, written)) in _PHONE_DIGITS and "," not in written and not _DATE.fullmatch(written)
    bracket = "(" if written[0] == "(" and ")" not in written else ""
    return bracket + ("<phone>" if is_phone else "<number>")


def _is_written_as_name(match: re.Match[str]) -> bool:
    """ "Ask Will" and "Will, can you?" name someone; "Will do" and "I will" do not."""
    if not match[0].istitle():
        return False
    before = match.string[max(0, match.start() - 4) : match.start()].rstrip(" \t\"'(")
    starts_sentence = not before or before[-1] in ".?!:\n"
    return not starts_sentence or match.string.startswith((",", "'s", "’s"), match.end())
