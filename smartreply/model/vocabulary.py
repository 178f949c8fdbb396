"""Words as numbers."""

from collections.abc import Iterable

from smartreply.text.tokens import tokenize

PADDING, UNKNOWN, BOUNDARY = range(3)
"""BOUNDARY starts and ends a sentence."""


class Vocabulary:
    def __init__(self, words: Iterable[str]) -> None:
        self.words = list(dict.fromkeys(words))
        self._ids = {word: number for number, word in enumerate(self.words, BOUNDARY + 1)}

    def __len__(self) -> int:
        return len(self.words) + BOUNDARY + 1

    def ids(self, tokens: Iterable[str]) -> list[int]:
        return [self._ids.get(token, UNKNOWN) for token in tokens]

    def spell(self, reply: str) -> list[int]:
        """A reply as the LSTM knows it: "Thanks." and "Thanks, <name>!" are one and the same."""
        return self.ids(token for token in tokenize(reply) if token not in ("!", "<name>"))
