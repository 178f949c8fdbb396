"""The word lists of anonymization and the privacy rule."""

import tomllib
from functools import cache
from pathlib import Path


@cache
def word_list(name: str) -> frozenset[str]:
    lists = tomllib.loads((Path(__file__).parent / "words" / "en.toml").read_text(encoding="utf-8"))
    return frozenset(lists[name].split())
