"""Which responses a real reply resembles. Few replies are in the set word for word, yet each one teaches."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from smartreply.model.layers import sigmoid, softmax
from smartreply.model.responses import SLOT, Response
from smartreply.text.sentences import sentences
from smartreply.text.tokens import tokenize

NEAREST = 8
SAME_START = (0.2, 0.1)
"""Added to the cosine for the same first word and first two: they tell what a reply does, the vector what about."""
OTHER_NEGATION = 0.3
"""Taken from it when only one of the two is negated, which sentence vectors hardly see."""
ALIKE, SOFTNESS = 0.68, 0.06
_NEGATION = re.compile(r"\b(?:no|not|nope|never|neither|cannot|unable)\b(?! (?:a )?(?:problem|worr|rush))|n't\b")
_SPELLINGS = {
    "yeah": "yes",
    "yep": "yes",
    "yup": "yes",
    "okay": "ok",
    "cheers": "thanks",
    "thx": "thanks",
    "thank": "thanks",
    "nope": "no",
}
_CONTRACTION = re.compile(r"\b(i|we) wi(ll)\b|\b(i) a(m)\b|\b(that|it|here) i(s)\b")
_PRONOUNS = ("i", "we", "it", "that", "this", "you", "the", "i'm", "it's", "that's", "we're")


class Match(NamedTuple):
    numbers: np.ndarray
    shares: np.ndarray
    """The NEAREST responses, best first, and how the reply is shared among them."""
    strength: float
    """From 0 to 1: whether the reply is like any of them at all."""


def opener(reply: str) -> str:
    """A reply's first sentence, which a suggestion stands for."""
    return next(iter(sentences(reply[:2_000])), "")


class Matcher:
    def __init__(self, responses: Sequence[Response], vectors: np.ndarray) -> None:
        self._vectors = vectors
        first, first_two, negated = zip(*(_form(response.text) for response in responses), strict=True)
        self._first, self._first_two, self._negated = np.array(first), np.array(first_two), np.array(negated)
        self._slots = np.array([SLOT in response.text for response in responses])

    def match(self, sentence: str, vector: np.ndarray) -> Match:
        first, first_two, negated = _form(sentence)
        likeness = self._vectors @ vector - OTHER_NEGATION * (self._negated != negated) - self._slots
        likeness += SAME_START[0] * (self._first == first) * (first not in _PRONOUNS)
        likeness += SAME_START[1] * (self._first_two == first_two)
        nearest = np.argsort(-likeness, kind="stable")[:NEAREST]
        strength = float(sigmoid((likeness[nearest[0]] - ALIKE) / SOFTNESS))
        return Match(nearest, softmax(likeness[nearest] / SOFTNESS), strength)


def _form(sentence: str) -> tuple[str, str, bool]:
    plain = _CONTRACTION.sub(lambda found: "'".join(filter(None, found.groups())), " ".join(tokenize(sentence)))
    words = [_SPELLINGS.get(word, word) for word in plain.split() if word != "<name>"] or [""]
    return words[0], " ".join(words[:2]), bool(_NEGATION.search(plain))
