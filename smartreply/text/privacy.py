"""Whether a sentence that one person wrote may be offered as a reply."""

import re
from collections.abc import Collection

from smartreply.text.anonymize import anonymize
from smartreply.text.wordlists import word_list

# Letters and everyday punctuation only: no digit, placeholder, path, markup or control character.
_PLAIN = re.compile(r"(?:[^\W\d_]|[ .,;:!?'’\"“”()…–—-])+")
_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)*")
# "The door code is tulip", "key: tulip"
_HANDS_OVER = re.compile(r"\b(?:code|key|pass|word|phrase|wi-?fi|id)(?: is\b| was\b|'s\b| ?:)", re.IGNORECASE)
# "the login page", "reset your password": these speak of a secret without any room for one.
_HARMLESS = re.compile(
    r"\b(?:login|password) (?:page|screen|form|reset|link|button)\b"
    r"|\b(?:reset|change) (?:your|the) password(?=[.!]|$| (?:on|from|in|under|at) the\b)",
    re.IGNORECASE,
)
_SPELT_DIGITS = re.compile(r"(?:\b(?:zero|oh|one|two|three|four|five|six|seven|eight|nine)\b[ ,-]*){3}", re.IGNORECASE)
# "example.io", "ann at example dot com"
_ADDRESS = re.compile(r"[a-z]{2}\.[a-z]{2}|\bdot (?:com|org|net)\b")


def is_shareable(sentence: str, names: Collection[str] = frozenset()) -> bool:
    """True when the sentence holds no name, number, address, secret or profanity. In doubt, False."""
    sentence = " ".join(sentence.split()).replace("’", "'")
    words = list(_WORD.finditer(sentence))
    return (
        bool(words and _PLAIN.fullmatch(sentence))
        and not any(map(str.isnumeric, sentence))
        and anonymize(sentence, names) == sentence
        and not (mentions_secret(sentence) or _SPELT_DIGITS.search(sentence) or _ADDRESS.search(sentence))
        and not any(
            is_profane(word[0]) or _is_proper(word) or word[0].lower() in word_list("streets") for word in words
        )
    )


def mentions_secret(sentence: str) -> bool:
    """Whether the sentence speaks of a password or the like, so that any word of it may be one."""
    sentence = _HARMLESS.sub("it", sentence)
    return bool(_HANDS_OVER.search(sentence)) or not word_list("secrets").isdisjoint(_WORD.findall(sentence.lower()))


def is_profane(word: str) -> bool:
    word = word.lower()
    return word in word_list("profanity") or any(stem in word for stem in word_list("profane_stems"))


def _is_proper(word: re.Match[str]) -> bool:
    """A capital that neither the start of a sentence nor English spelling explains."""
    if word[0].islower() or word[0].lower() in word_list("capitalized"):
        return False
    before = word.string[: word.start()].rstrip(' "“(')
    starts_sentence = not before or (before[-1] in ".?!" and not before.lower().endswith(("mr.", "mrs.", "ms.", "dr.")))
    return not (starts_sentence and word[0][1:] == word[0][1:].lower())
