"""Which responses a real reply resembles. Few replies are in the set word for word, yet each one teaches."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from smartreply.model.encoder import load_encoder
from smartreply.model.layers import sigmoid, softmax
from smartreply.model.responses import SLOTS, WHEN, Response, unpacked
from smartreply.text.negation import is_negated
from smartreply.text.sentences import sentences
from smartreply.text.tokens import tokenize

NEAREST = 8
SAME_START = 0.38
"""Added to the cosine for a telling start, such as "I'll" or "No problem": a vector says what a reply is about,
and its start what it does."""
TELLING_RESPONSES, TELLING_SHARE, LONGEST_START = 2, 0.66, 3
"""A start is telling when this many responses have it, and this share of them have one act."""
OTHER_NEGATION = 0.3
"""Taken from the cosine when only one of the two is negated, which sentence vectors hardly see."""
ALIKE, SOFTNESS = 0.62, 0.06
SAYS_THE_SAME, MOST_WORDS = 0.75, 10
"""The cosine and the length at which a reply is another wording of a response, and adds no claim of its own."""
_PLACEHOLDER = re.compile(r",? ?<[a-z]+>")
# A number, a day or a link is a claim that no bundled reply makes.
_PARTICULAR = re.compile(r"\d|://|@|day\b|\bto(?:morrow|night)\b", re.IGNORECASE)
_CONTRACTION = re.compile(r"\b(i|we) wi(ll)\b|\b(i) a(m)\b|\b(that|it) i(s)\b")
_SPELLINGS = {
    spelling: word
    for word, spellings in {"yes": "yeah yea yep yup", "no": "nope", "ok": "okay", "thanks": "thank thx cheers"}.items()
    for spelling in spellings.split()
}
_SAY_LITTLE = frozenset(["i", "we", "it", "it's", "the", "this", "that", "you", "please", "just", "is", "do", "all"])


class Match(NamedTuple):
    numbers: np.ndarray
    shares: np.ndarray
    """The NEAREST responses, best first, and how the reply is shared among them."""
    strength: float
    """From 0 to 1: whether the reply does what any of them does."""


def opener(reply: str) -> str:
    """A reply's first sentence, which a suggestion stands for."""
    return next(iter(sentences(reply[:2_000])), "")


class Matcher:
    def __init__(self, responses: Sequence[Response]) -> None:
        self.responses = responses
        self._vectors = np.array([unpacked(response.vectors)[0] for response in responses])
        self._negated = np.array([is_negated(response.text) for response in responses])
        self._slots = np.array([any(slot in response.text for slot in SLOTS) for response in responses])
        by_start = defaultdict(list)
        for number, response in enumerate(responses):
            for start in _starts(response.text):
                by_start[start].append(number)
        self._telling = {}
        for start, numbers in by_start.items():
            [(act, count)] = Counter(responses[number].act for number in numbers).most_common(1)
            if count >= max(TELLING_RESPONSES, TELLING_SHARE * len(numbers)) and start not in _SAY_LITTLE:
                self._telling[start] = [number for number in numbers if responses[number].act == act]

    def match(self, sentence: str, vector: np.ndarray | None = None) -> Match:
        """`sentence` is an anonymized opener. Its `vector`, if known, saves a pass."""
        sentence = _PLACEHOLDER.sub("", sentence).strip(" ,-")
        likeness = self._cosines(sentence, vector) - self._slots
        likeness[next(filter(None, map(self._telling.get, _starts(sentence))), [])] += SAME_START
        nearest = np.resize(np.argsort(-likeness, kind="stable"), NEAREST)
        strength = float(sigmoid((likeness[nearest[0]] - ALIKE) / SOFTNESS))
        return Match(nearest, softmax(likeness[nearest] / SOFTNESS), strength)

    def same_as(self, reply: str) -> Response | None:
        """The response that a whole reply says the same as, if any."""
        if len(reply.split()) > MOST_WORDS or _PARTICULAR.search(reply):
            return None
        text = re.sub(r"(?i)thank you|\w+", lambda word: _SPELLINGS.get(word[0].lower(), word[0]), reply)
        cosines = self._cosines(text.replace(WHEN, "that")) - self._slots
        if any(slot in reply for slot in SLOTS):
            cosines = np.where(self._slots, self._cosines(text), cosines)
        nearest = self.responses[cosines.argmax()]
        return nearest if cosines.max() >= SAYS_THE_SAME and ("?" in reply) == ("?" in nearest.text) else None

    def _cosines(self, text: str, vector: np.ndarray | None = None) -> np.ndarray:
        vector = load_encoder().encode(text) if vector is None else vector
        return self._vectors @ vector - OTHER_NEGATION * (self._negated != is_negated(text))


def _starts(sentence: str) -> list[str]:
    """The first words, however they are spelt; the longest start first."""
    contracted = _CONTRACTION.sub(lambda found: "'".join(filter(None, found.groups())), " ".join(tokenize(sentence)))
    words = [_SPELLINGS.get(word, word) for word in contracted.split() if word != "!"][:LONGEST_START]
    return [" ".join(words[:length]) for length in range(len(words), 0, -1)]
