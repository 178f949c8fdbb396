"""Mending typos towards the words of some known texts. One wrong letter moves a short text's vector a long way."""

import re
from collections.abc import Callable, Iterable

_WORD = re.compile(r"\b[a-z]{5,24}\b", re.IGNORECASE)


class Speller:
    def __init__(self, texts: Iterable[str]) -> None:
        self._words = {word.lower() for text in texts for word in _WORD.findall(text)}
        self._words |= {word.removesuffix("s") for word in self._words}
        self._by_stub = {stub: word for word in sorted(self._words) for stub in _stubs(word)}

    def mended(self, text: str, is_word: Callable[[str], bool]) -> str:
        """A non-word becomes a known word if the two are the same with a letter taken from either or both."""

        def mend(found: re.Match[str]) -> str:
            word = found[0].lower()
            near = None if word in self._words else next(filter(None, map(self._by_stub.get, _stubs(word))), None)
            return near if near and not is_word(word) else found[0]

        return _WORD.sub(mend, text)


def _stubs(word: str) -> list[str]:
    return [word, *(word[:at] + word[at + 1 :] for at in range(1, len(word)))]
