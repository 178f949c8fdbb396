"""What the networks have to beat."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from smartreply.model.vocabulary import BOUNDARY
from smartreply.text.tokens import tokenize


def tf_idf(longest_gram: int = 1, most_grams: int = 20_000) -> TfidfVectorizer:
    return TfidfVectorizer(
        tokenizer=lambda text: tokenize(text) or ["<nothing>"],
        token_pattern=None,
        ngram_range=(1, longest_gram),
        sublinear_tf=True,
        max_features=most_grams,
    )


def bag_of_words(messages: Sequence[str], responses: Sequence[int], tests: Sequence[str], size: int) -> np.ndarray:
    """Chances [tests, size] from a multiclass logistic regression on the commonest unigrams and bigrams."""
    chances = np.zeros((len(tests), size))
    if len(set(responses)) > 1 and tests:
        classifier = make_pipeline(tf_idf(2, 4_000), LogisticRegression(C=10, max_iter=500)).fit(messages, responses)
        chances[:, classifier.classes_] = classifier.predict_proba(tests)
    return chances


class Trigram:
    """A language model with Witten-Bell interpolation. It never sees the message."""

    def __init__(self, sentences: Iterable[Sequence[int]], vocabulary_size: int) -> None:
        self._uniform = 1 / vocabulary_size
        self._followers: dict[tuple[int, ...], Counter[int]] = defaultdict(Counter)
        for sentence in sentences:
            words = (BOUNDARY, BOUNDARY, *sentence)
            for place in range(2, len(words)):
                for length in range(3):
                    self._followers[words[place - length : place]][words[place]] += 1

    def log_probability(self, sentence: Sequence[int]) -> float:
        """`sentence` ends in BOUNDARY, unless it was cut."""
        words, total = (BOUNDARY, BOUNDARY, *sentence), 0.0
        for place in range(2, len(words)):
            chance = self._uniform
            for length in range(3):
                if followers := self._followers.get(words[place - length : place]):
                    chance = (followers[words[place]] + len(followers) * chance) / (followers.total() + len(followers))
            total += np.log(chance)
        return total
