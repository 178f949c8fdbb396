"""The three suggestions against the first sentence of the real reply."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations

import numpy as np
from rouge_score.rouge_scorer import RougeScorer
from sacrebleu.metrics import BLEU

from smartreply.model.encoder import load_encoder
from smartreply_pipelines.evaluation.figures import Figure, figure
from smartreply_pipelines.evaluation.held_out import HeldOut
from smartreply_pipelines.training.examples import SHORT_WORDS

CONSTANT = "commonest three"
LISTED_INTENTS = 12


def coverage_figures(test: HeldOut) -> Iterator[Figure]:
    short = np.array([len(sentence.split()) <= SHORT_WORDS for sentence in test.openers], dtype=bool)
    alike = np.array([intent is not None for intent in test.real_intents], dtype=bool)
    for system, covered in (("word for word", test.pairs.labels.exact >= 0), ("in like words", alike)):
        yield figure("of all replies", system, covered)
        yield figure("of those that open briefly", system, covered[short])


def intent_hits(test: HeldOut, count: int) -> np.ndarray:
    """Whether one of the first suggestions has the real reply's intent. A reply like no response is a miss."""
    offered = ([scored.response.intent for scored in chosen[:count]] for chosen in test.suggestions)
    return np.array([real in intents for real, intents in zip(test.real_intents, offered, strict=True)], dtype=bool)


def hit_figures(test: HeldOut) -> Iterator[Figure]:
    constant = [test.model.responses[number].intent for number in _commonest(test)]
    for count in (1, 3):
        yield figure(f"hit@{count}", "suggestions", intent_hits(test, count))
        yield figure(f"hit@{count}", CONSTANT, [real in constant[:count] for real in test.real_intents])


def intent_figures(test: HeldOut) -> Iterator[Figure]:
    hits, intents = intent_hits(test, 3), np.array(test.real_intents, dtype=object)
    for intent, _ in Counter(filter(None, test.real_intents)).most_common(LISTED_INTENTS):
        yield figure("hit@3", str(intent), hits[intents == intent])


def likeness_figures(test: HeldOut) -> Iterator[Figure]:
    """Each score is that of the closest of the three. Self-ROUGE sets the three against each other: lower is better."""
    bleu, scorer = BLEU(lowercase=True, effective_order=True), RougeScorer(["rougeL"])

    def rouge(text: str, real: str) -> float:
        return scorer.score(real, text)["rougeL"].fmeasure

    measures = {
        "BLEU": lambda text, real: bleu.sentence_score(text, [real]).score / 100,
        "ROUGE-L": rouge,
        "average": lambda text, real: _cosine(_word_vectors(text).mean(axis=0), _word_vectors(real).mean(axis=0)),
        "greedy": _greedy,
        "extrema": lambda text, real: _cosine(_extrema(text), _extrema(real)),
    }
    systems = {
        "suggestions": [[scored.response.text for scored in chosen] for chosen in test.suggestions],
        CONSTANT: [[test.model.responses[number].text for number in _commonest(test)]] * len(test.rows),
    }
    for system, offered in systems.items():
        for measure, score in measures.items():
            pairs = zip(offered, test.openers, strict=True)
            yield figure(
                measure, system, [max((score(text, real) for text in three), default=0) for three, real in pairs]
            )
        likeness = [[rouge(text, other) for text, other in combinations(three, 2)] or [0] for three in offered]
        yield figure("self-ROUGE", system, [np.mean(scores) for scores in likeness])
    _word_vectors.cache_clear()


def _commonest(test: HeldOut) -> Sequence[int]:
    """The commonest wording of each of the three commonest intents in training."""
    numbers = [pair["response"] for pair in test.training_pairs if pair["response"] >= 0]
    intents = Counter(test.model.responses[number].intent for number in numbers)
    wordings = {test.model.responses[number].intent: number for number, _ in reversed(Counter(numbers).most_common())}
    return [wordings[intent] for intent, _ in intents.most_common(3)]


@cache
def _word_vectors(text: str) -> np.ndarray:
    """The sentence encoder's unit vector for each word piece."""
    encoder = load_encoder()
    states = encoder.states(encoder.pieces(text or "."))
    words = states[1:-1] if len(states) > 2 else states
    return words / np.linalg.norm(words, axis=1, keepdims=True)


def _greedy(text: str, real: str) -> float:
    cosines = _word_vectors(text) @ _word_vectors(real).T
    return float(cosines.max(axis=0).mean() + cosines.max(axis=1).mean()) / 2


def _extrema(text: str) -> np.ndarray:
    vectors = _word_vectors(text)
    return np.take_along_axis(vectors, np.abs(vectors).argmax(axis=0)[None], axis=0)[0]


def _cosine(left: np.ndarray, right: np.ndarray) -> float:
    return float(left @ right / np.linalg.norm(left) / np.linalg.norm(right))
