"""Whole replies that recur, apart from greeting, name and small edits."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace
from difflib import SequenceMatcher

import numpy as np

from smartreply.model.responses import MAX_CHARACTERS, response_id
from smartreply.text.privacy import is_profane, mentions_secret
from smartreply.text.secrets import holds_secret
from smartreply.text.sentences import sentences
from smartreply.text.tokens import bigrams, normalize, tokenize
from smartreply_graph.canonical import stance
from smartreply_graph.exchanges import Exchange, Sample
from smartreply_graph.members import SEVERAL, Member
from smartreply_graph.mining import Vectors, Wording
from smartreply_graph.naming import titles
from smartreply_graph.neighbours import PARAPHRASE, neighbours
from smartreply_graph.parser import load_parser
from smartreply_graph.screening import is_private, is_small_talk
from smartreply_graph.words import WORDS, mentions

MIN_LIKENESS = 0.8
"""The share of their words that an answer and an edit of it have in common, in order."""
MAX_ADDED = 0.5
"""The share of an edit's words that may be additions, if it holds the whole answer."""
_HASHED_WORDS = 256
_EDITS_SEEN = 8

Group = tuple[str, list[Exchange]]
"""A reply, and the exchanges that hold it or an edit of it."""


def recurring_replies(exchanges: list[Exchange], earlier: Collection[str]) -> list[Group]:
    """Each wording joins a commoner one that it is an edit of. An earlier build's answers keep their wordings."""
    uses = _by_wording(exchanges)
    texts = list(uses)
    words = [normalize(text).split() for text in texts]
    near = neighbours(_word_vectors(words), _EDITS_SEEN, min_cosine=0.5)

    def rank(index: int) -> tuple[bool, int, float]:
        typicality = sum(cosine for _, cosine in near[index])
        return response_id(texts[index]) not in earlier, -len(uses[texts[index]]), -typicality

    groups: dict[int, list[Exchange]] = {}
    for index in sorted(range(len(texts)), key=rank):
        own = uses[texts[index]]
        edited = (i for i, _ in near[index] if i in groups and _is_edit(words[i], words[index], _threads(own)))
        groups.setdefault(next((i for i in edited if stance(texts[i]) == stance(texts[index])), index), []).extend(own)
    return [
        (texts[index], own)
        for index, own in groups.items()
        # Where no two uses are alike, a few may resemble each other by chance.
        if _threads(own) >= SEVERAL * (1 if len(uses[texts[index]]) > 1 else 2) and _may_be_kept(texts[index], own)
    ]


def distinctive(groups: list[Group], wordings: dict[str, Wording], seeds: list[str], vectors: Vectors) -> list[Group]:
    """Those with a sentence that other replies use less, in any wording. The rest are stock phrases strung together."""
    others = {text: len(one.uses) for text, one in outside(groups, wordings).items()} | dict.fromkeys(seeds, np.inf)
    elsewhere, counts = vectors.of(others), np.array(list(others.values()))

    def is_own(sentence: str, uses: int) -> bool:
        return counts[elsewhere @ vectors.of([sentence])[0] >= PARAPHRASE].sum() < uses

    def has_own(text: str, uses: int) -> bool:
        parts = sentences(text)
        return any(is_own(part, uses) for part in [part for part in parts if not is_small_talk(part)] or parts)

    return [(text, uses) for text, uses in groups if has_own(text, len(uses))]


def outside(groups: list[Group], wordings: dict[str, Wording]) -> dict[str, Wording]:
    """The sentences as other replies use them. An answer's own pieces would compete with it."""
    taken = {use for _, uses in groups for use in uses}
    rest = {text: [use for use in wording.uses if use not in taken] for text, wording in wordings.items()}
    return {text: replace(wording, uses=rest[text]) for text, wording in wordings.items() if rest[text]}


def as_answers(groups: list[Group], sample: Sample, earlier: Mapping[str, str]) -> list[tuple[Member, list[Exchange]]]:
    """Each answer with its uses. `earlier` has the last build's titles by id, which stay."""
    asked = [(text, [use.message for use in uses]) for text, uses in groups]
    names = titles(asked, [use.message for use in sample.exchanges], taken=earlier.values())
    return [
        (
            Member(
                response_id(text),
                text,
                form=normalize(text),
                variants=[text],
                count=len(uses),
                origin="answer",
                title=earlier.get(response_id(text)) or name,
                proposed=not all(_is_safe(sentence, sample.shared) for sentence in sentences(text)),
            ),
            uses,
        )
        for (text, uses), name in zip(groups, names, strict=True)
    ]


def _by_wording(exchanges: list[Exchange]) -> dict[str, list[Exchange]]:
    """A word that stands where a name would is no name if the reply recurs with it."""
    as_written = Counter(use.reply for use in exchanges)
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    uses: dict[str, list[Exchange]] = defaultdict(list)
    for use in exchanges:
        text = use.reply if as_written[use.reply] >= SEVERAL else use.nameless
        if len(text) <= MAX_CHARACTERS and not is_small_talk(text):
            spellings[key := normalize(text)][text] += 1
            uses[key].append(use)
    return {spellings[key].most_common(1)[0][0]: own for key, own in uses.items()}


def _is_edit(answer: list[str], other: list[str], threads: int) -> bool:
    """ "Express takes 2 days" is no edit of "Standard takes 5 days" if it recurs by itself."""
    matcher = SequenceMatcher(None, answer, other, autojunk=False)
    if sum(block.size for block in matcher.get_matching_blocks()) == len(answer):
        return len(answer) >= (1 - MAX_ADDED) * len(other) and (threads < SEVERAL or _is_framed(answer, other))
    return threads < SEVERAL and matcher.ratio() >= MIN_LIKENESS


def _is_framed(answer: list[str], other: list[str]) -> bool:
    """Whether all that was added is a courtesy before or after it."""
    before, found, after = " ".join(other).partition(" ".join(answer))
    return bool(found) and is_small_talk(before) and is_small_talk(after)


def _word_vectors(texts: list[list[str]]) -> np.ndarray:
    """Hashed words and word pairs. They find edits, at a hundredth of the encoder's cost."""
    from sklearn.feature_extraction.text import HashingVectorizer

    if not texts:
        return np.zeros((0, _HASHED_WORDS), np.float32)
    hasher = HashingVectorizer(n_features=_HASHED_WORDS, analyzer=lambda words: {*words, *bigrams(words)})
    return hasher.transform(texts).astype(np.float32).toarray()


def _may_be_kept(text: str, uses: list[Exchange]) -> bool:
    # After "What is the password?", "It is tulip" gives it away.
    is_asked = any(mentions_secret(use.message) for use in uses)
    spelt = re.sub(r"\b[Ii]t(?= is\b|['’]s\b)", "the password", text) if is_asked else text
    return not (holds_secret(spelt) or any(map(is_profane, tokenize(text))))


def _is_safe(sentence: str, shared: Collection[str]) -> bool:
    """Several people wrote it, and it is about no particular person, number or day."""
    is_particular = mentions(sentence, WORDS["times"] + WORDS["third_persons"])
    return normalize(sentence) in shared and not is_particular and not is_private(load_parser()(sentence))


def _threads(uses: list[Exchange]) -> int:
    return len({use.thread for use in uses})
