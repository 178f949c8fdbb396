"""The word lists of words.toml."""

import tomllib
from collections.abc import Iterable
from functools import lru_cache
from importlib.resources import files

from smartreply.text.tokens import normalize, tokenize

WORDS = tomllib.loads(files("smartreply_graph").joinpath("words.toml").read_text(encoding="utf-8"))
_EMPTY = frozenset(WORDS["empty"])
_LONGEST_PHRASE = 4


def mentions(text: str, phrases: Iterable[str]) -> bool:
    return not _phrases(text)[0].isdisjoint(phrases)


def opens_with(text: str, phrases: Iterable[str]) -> bool:
    return not _phrases(text)[1].isdisjoint(phrases)


def stems(text: str) -> set[str]:
    """Of the words that say something. Their first letters stand in for a stem: "charged" and "charges" agree."""
    return {word.removesuffix("s")[:5] for word in tokenize(text) if word[0].isalpha() and word not in _EMPTY}


@lru_cache(maxsize=16)  # One text is held against a dozen lists in a row.
def _phrases(text: str) -> tuple[set[str], set[str]]:
    """All of a text's phrases, and those that open it."""
    words, sizes = normalize(text).split(), range(1, _LONGEST_PHRASE + 1)
    anywhere = {" ".join(words[start : start + size]) for size in sizes for start in range(len(words))}
    return anywhere, {" ".join(words[:size]) for size in sizes}
