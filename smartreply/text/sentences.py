"""Sentences of mail, which is often hard-wrapped and loosely punctuated."""

import re

# A line this short was ended by its writer, not wrapped by a mail program.
_SHORT_LINE = 45
_ABBREVIATIONS = frozenset(["mr", "mrs", "ms", "dr", "prof", "st", "vs", "e.g", "i.e", "approx", "dept", "fig", "cf"])
_CLOCK_AND_FIRMS = frozenset(["a.m", "p.m", "etc", "inc", "ltd", "co", "corp"])
_LIST_ITEM = re.compile(r"[-*•]\s|\d{1,2}[.)]\s")
_CLOSERS = "\"')]”’"


def sentences(text: str) -> list[str]:
    """The sentences in order, each on one line."""
    return [sentence for words in _paragraphs(text) for sentence in _split(words)]


def _paragraphs(text: str) -> list[list[str]]:
    paragraphs: list[list[str]] = []
    previous = ""
    for line in map(str.strip, text.splitlines()):
        ended = len(previous) < _SHORT_LINE and not line[:1].islower()
        if not previous or ended or _LIST_ITEM.match(line):
            paragraphs.append([])
        paragraphs[-1] += line.split()
        previous = line
    return paragraphs


def _split(words: list[str]) -> list[str]:
    found, start = [], 0
    for end, word in enumerate(words, 1):
        if end == len(words) or (word[-1] in ".?!\"')]”’" and _ends_sentence(word, words[end])):
            found.append(" ".join(words[start:end]))
            start = end
    return found


def _ends_sentence(word: str, following: str) -> bool:
    word = word.rstrip(_CLOSERS)
    if not word.endswith("."):
        return word.endswith(("?", "!"))
    stem = word[:-1].lower()
    if stem in _CLOCK_AND_FIRMS or word.endswith(".."):
        return following[0].isupper()
    is_initial = len(stem) == 1 and word[0].isupper() and stem != "i"
    return stem not in _ABBREVIATIONS and not is_initial
