"""Tokens and n-grams."""

import re
from collections.abc import Sequence

# A placeholder such as <name> or {when}, a word with its apostrophes, or a mark that changes a sentence's force.
_TOKEN = re.compile(r"<[a-z]{1,12}>|\{(?:when|option|echo)\}|[^\W_]+(?:'[^\W_]+)*|[?!]")


def tokenize(text: str) -> list[str]:
    """Lower-case tokens: "I can’t, <name>!" gives i, can't, <name>, !"""
    return _TOKEN.findall(text.lower().replace("’", "'"))


def normalize(text: str) -> str:
    """The wording of a reply, whatever its case and punctuation. A question stays a question."""
    tokens = tokenize(text)
    words = " ".join(token for token in tokens if token not in "?!")
    return f"{words} ?" if "?" in tokens else words


def bigrams(tokens: Sequence[str]) -> list[str]:
    """Neighbouring tokens, with the start and the end marked."""
    return [f"{left} {right}" for left, right in zip(["^", *tokens], [*tokens, "$"], strict=True)]
