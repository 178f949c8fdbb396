"""Readable names for answers and discovered intents: the phrase that says best what one is about."""

import math
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import takewhile

from smartreply.text.anonymize import anonymize
from smartreply.text.sentences import sentences
from smartreply.text.tokens import tokenize
from smartreply_graph.words import WORDS, stems

MAX_WORDS = 4
WORD_COST = 0.25
"""A word lengthens a phrase only if it weighs more than this share of the heaviest."""

_TRIED = 3
_PAUSE = re.compile(r"<\w+>|[#{]?\{[^{}]*\}\}?|[^\w\s'’-]|\d|\s-|\n\n")
_WORD = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*")


def titles(answers: Sequence[tuple[str, Sequence[str]]], everyone: Sequence[str], taken: Collection[str]) -> list[str]:
    """For each answer with its messages, the phrase of the answer whose words set those messages apart."""
    everywhere, in_answers = _shares(everyone if answers else []), _shares([text for text, _ in answers])
    used = set(map(slug, taken))
    found = []
    for text, messages in answers:
        own = _shares(messages)
        weights = {
            # The second term decides where the messages share no word with their answer.
            stem: own[stem] * math.log(1 + 1 / everywhere.get(stem, 1)) + 0.1 * math.log(1 + 1 / in_answers[stem])
            for stem in stems(text)
        }
        phrases = [phrase for phrase in key_phrases(text, weights) if " " in phrase][:_TRIED] + [_opening(text)]
        phrase = next((phrase for phrase in phrases if slug(phrase) not in used), phrases[0])
        used.add(slug(phrase))
        found.append(phrase[0].upper() + phrase[1:])
    return found


def intent_name(act: str, root: str, wordings: Sequence[str], taken: Collection[str]) -> str:
    """Such as "ask_flight_number", from the phrase of the root whose words its other wordings share."""
    phrases = key_phrases(root, _shares(wordings))[:_TRIED]
    prefix = WORDS["prefixes"].get(act, "")
    names = [slug(f"{prefix} {_with_verb(phrase, root)}") for phrase in phrases if slug(phrase) != prefix]
    names = [*takewhile(lambda name: "_" in name, names), slug(_opening(root))]
    return next((name for name in names if name not in taken), unused(names[0], taken))


def key_phrases(text: str, weights: Mapping[str, float]) -> list[str]:
    """Runs of words without name, number or punctuation; first those that weigh most for their length."""
    cost = WORD_COST * max((weights.get(stem, 0) for stem in stems(text)), default=0)
    clauses = [_WORD.findall(clause) for clause in _PAUSE.split(anonymize(text).replace("’", "'"))]
    runs = [
        words[start : start + size]
        for words in clauses
        for start in range(len(words))
        for size in range(1, min(MAX_WORDS, len(words) - start) + 1)
        if stems(words[start]) and stems(words[start + size - 1])
    ]

    def worth(run: list[str]) -> float:
        """One word alone says too little, unless it is far the heaviest."""
        gain = sum(weights.get(stem, 0) - cost for stem in sorted(stems(" ".join(run))))
        return gain - cost * (2 if len(run) == 1 else len(run) / 4)

    return [" ".join(run) for run in sorted(runs, key=worth, reverse=True)]


def slug(phrase: str) -> str:
    words = (word for word in tokenize(phrase) if word not in WORDS["articles"] + WORDS["writers"])
    return "_".join(word.replace("'", "") for word in words) or "reply"


def unused(name: str, taken: Collection[str]) -> str:
    return next(one for one in (name, *(f"{name}_{n}" for n in range(2, len(taken) + 2))) if one not in taken)


def _with_verb(phrase: str, sentence: str) -> str:
    """A promise reads badly without what is promised: "will get you on your way", and not "will way"."""
    promised = re.search(rf"(?:'ll|\bwill) (?:\w+ sure to )?((?:[\w']+ ){{,{MAX_WORDS}}}{re.escape(phrase)})", sentence)
    return promised[1] if promised else phrase


def _opening(text: str) -> str:
    first = next(iter(sentences(anonymize(text))), "")
    return " ".join(_WORD.findall(_PAUSE.sub(" ", first))[: 2 * MAX_WORDS]) or "reply"


def _shares(texts: Sequence[str]) -> Counter[str]:
    """The share of the texts that hold each stem."""
    counts = Counter(stem for text in texts for stem in stems(text[:2000]))
    return Counter({stem: count / len(texts) for stem, count in counts.items()})
