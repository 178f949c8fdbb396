"""A reply apart from whom it was written to, so that the same reply to two people is the same text."""

import re
from collections.abc import Collection

from smartreply.text.anonymize import anonymize
from smartreply.text.wordlists import word_list

_NAME = r"(?:(?:Mrs?|Ms|Dr)\.? )?[^\W\d_a-z][\w'’-]{1,30}"
# "Hi Ann, ", "Hello there! ", "Good morning, Ann. "
_GREETING = re.compile(
    r"\A(?i:hi|hello|hey|dear|good (?:morning|afternoon|evening))"
    rf"(?i:,? (?:there|again))?(?:,? ({_NAME}))?[,.!:]\s+(?=\S)|\Athere[.!] "
)
# "Sorry about that, Ann.", "Thanks Ann, it is done.", "Ann, it is done."
_ADDRESSED = (
    re.compile(
        rf"(?:,|(?<=\b[Tt]hanks)|(?<=hank you)|(?<=\b[Ss]orry)|(?<=\bthis)|(?<=\bthat)) ({_NAME})(?=[.!?,](?:\s|$)|$)",
        re.MULTILINE,
    ),
    re.compile(rf"\A({_NAME})[,.!] (?=\S)"),
)
# An agent's initials, or the part of a reply that was sent in pieces: "^AB", "*AB", "(1/2)"
_TAG = re.compile(r"(?:(?<=\s)[\^*~][A-Z]\w{1,10}|(?<=[.!?] )(?:-[A-Z]{2,3}|\(?[1-4]/[2-4]\)?))\Z")


def bare_reply(text: str, names: Collection[str] = frozenset()) -> str:
    """A reply's own text (`Email.text`) without what is left of a greeting, and the names that it calls people by.

    `names` are lower-case words, and common given names need not be among them. All else stays as written.
    """
    written = text = _TAG.sub("", text.strip()).rstrip()
    known = {*names}
    if greeting := _GREETING.match(text):
        known.update((greeting[1] or "").lower().split())
        text = text[greeting.end() :]

    def without_name(match: re.Match[str]) -> str:
        is_name = "<name>" in anonymize(f"to {match[1]}", known)
        return "" if is_name and not _is_listed(match) else match[0]

    for pattern in _ADDRESSED:
        text = pattern.sub(without_name, text)
    # What followed a greeting now opens the reply. A link keeps its case, and so does one who writes no capitals.
    is_cut = not written.islower() and re.match(r"[a-z'’]+(?:[\s,!?]|\.?$|\.\s)", text)
    return text[0].upper() + text[1:] if is_cut else text


def addressees(text: str) -> set[str]:
    """The words that stand where a reply calls someone by name, in lower case. Most are names, but not all."""
    matches = [*_ADDRESSED[0].finditer(text), *re.finditer(rf"\A({_NAME})[.!] \S", text)]
    words = {match[1].split()[-1].lower() for match in matches if match[1].istitle()}
    ordinary = word_list("capitalized") | word_list("also_ordinary") | word_list("answers")
    return words - (ordinary - word_list("names_when_alone"))


def _is_listed(match: re.Match[str]) -> bool:
    """ "Ask Bob, Ann or Eve" and "Ann, Bob and I" address nobody."""
    before, after = match.string[: match.start()][-40:], match.string[match.end() :][:40]
    return bool(re.search(r"\w [A-Z][a-z]+$", before) or re.match(r"(?:, )?[A-Z][a-z]+(?:,| and | or )", after))
