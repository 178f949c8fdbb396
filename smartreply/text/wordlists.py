"""The word lists, by name."""

import tomllib
from functools import cache
from pathlib import Path


@cache
def word_list(name: str, file: str = "en") -> frozenset[str]:
    lists = tomllib.loads((Path(__file__).parent / "words" / f"{file}.toml").read_text(encoding="utf-8"))
    return frozenset(lists[name].split())


@cache
def people() -> frozenset[str]:
    return word_list("nouns", "people") | word_list("he", "people") | word_list("she", "people")
