"""The three suggestions against the first sentence of the real reply."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations, product

import numpy as np
from rouge_score.rouge_scorer import RougeScorer
from sacrebleu.metrics import BLEU

from smartreply.model.encoder import load_encoder
from smartreply.model.folder import load_starter
from smartreply.model.responses import Response
from smartreply.results import Suggestion
from smartreply.text.replies import bare_reply
from smartreply.text.tokens import normalize
from smartreply_pipelines.evaluation.figures import Figure, figure
from smartreply_pipelines.evaluation.held_out import MODEL, HeldOut
from smartreply_pipelines.training.examples import SHORT_WORDS, on_every_core

CONSTANT = "commonest three"
LISTED_INTENTS = 12


def coverage_figures(test: HeldOut) -> Iterator[Figure]:
    short = np.array([len(sentence.split()) <= SHORT_WORDS for sentence in test.openers], dtype=bool)
    exact, alike = np.array([pair.is_exact for pair in test.pairs], bool), np.array([*map(bool, test.real)], bool)
    for system, covered in (("word for word", exact), ("in like words", alike)):
        yield figure("of all replies", system, covered)
        yield figure("of those that open briefly", system, covered[short])


def hits(test: HeldOut, offered: Iterable[Sequence[Suggestion | Response]], level: str) -> np.ndarray:
    """Whether a suggestion has the real reply's "act" or "intent". A reply like no response is a miss."""
    known = {response.id: getattr(response, level) for response in (*load_starter().responses, *test.model.responses)}
    pairs = zip(test.real, offered, strict=True)
    return np.array(
        [bool(real) and getattr(real, level) in [known[one.id] for one in some] for real, some in pairs], bool
    )


def hit_figures(test: HeldOut) -> Iterator[Figure]:
    thanks = [response for response in load_starter().responses if response.text == "Thanks!"]
    constants = {"“Thanks!”": thanks, CONSTANT: [test.model.responses[number] for number in _commonest(test)]}
    systems: dict[str, Sequence[Sequence[Suggestion | Response]]] = {
        **test.suggestions,
        **{system: [replies] * len(test.rows) for system, replies in constants.items()},
    }
    for system, offered in systems.items():
        for level, (name, count) in product(("act", "intent"), (("first", 1), ("among three", 3))):
            yield figure(f"same {level}, {name}", system, hits(test, (some[:count] for some in offered), level))


def answer_figures(test: HeldOut) -> Iterator[Figure]:
    """For the tickets that got a reply which is now served as a saved answer. The gates are on."""
    answers = {response.id for response in test.model.responses if response.origin == "answer"}
    sent = [test.wordings.get(normalize(bare_reply(row["reply"]))) for row in test.rows]
    tickets = [
        (id, test.suggester.answer(pair.message)) for id, pair in zip(sent, test.pairs, strict=True) if id in answers
    ]
    offered = [(id, [one.id for one in explanation.result.suggestions]) for id, explanation in tickets]
    if offered:
        yield figure("first", MODEL, [id in ids[:1] for id, ids in offered])
        yield figure("among three", MODEL, [id in ids for id, ids in offered])
        yield figure("silent", MODEL, [not ids for _, ids in offered])


def intent_figures(test: HeldOut) -> Iterator[Figure]:
    found, intents = hits(test, test.suggestions[MODEL], "intent"), [real.intent if real else "" for real in test.real]
    for intent, _ in Counter(filter(None, intents)).most_common(LISTED_INTENTS):
        yield figure("among three", intent, found[np.array(intents) == intent])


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
        MODEL: [[one.text for one in chosen] for chosen in test.suggestions[MODEL]],
        CONSTANT: [[test.model.responses[number].text for number in _commonest(test)]] * len(test.rows),
    }
    on_every_core(_word_vectors, {*test.openers})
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
