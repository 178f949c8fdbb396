"""The word lists of words.toml."""

import tomllib
from collections.abc import Iterable
from importlib.resources import files

from smartreply.text.tokens import normalize

WORDS = tomllib.loads(files("smartreply_graph").joinpath("words.toml").read_text(encoding="utf-8"))


def mentions(text: str, phrases: Iterable[str]) -> bool:
    padded = f" {normalize(text)} "
    return any(f" {phrase} " in padded for phrase in phrases)


def opens_with(text: str, phrases: Iterable[str]) -> bool:
    return f"{normalize(text)} ".startswith(tuple(f"{phrase} " for phrase in phrases))
