"""The sentences and words that so many people wrote that they give nobody away."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from smartreply.text.privacy import is_profane, is_shareable, mentions_secret
from smartreply.text.replies import bare_reply
from smartreply.text.sentences import sentences
from smartreply.text.tokens import normalize, tokenize
from smartreply.text.wordlists import word_list
from smartreply_pipelines.preprocessing.shards import Row

SEVERAL = 3
MAX_WORDS = 25

_VARIANTS_KEPT = 10
_LOWER_CASE_WORD = re.compile(r"(?<![\w'])[a-z]++(?>(?:'[a-z]++)*)(?!\w)")
_NO_WORD = re.compile(r"<[a-z]+>|[?!]|\d\d?(?:[ap]m|st|nd|rd|th)?")


class Use(NamedTuple):
    """A sentence in one reply."""

    text: str
    is_opening: bool
    sender: int
    thread: str


class Usage(NamedTuple):
    """A token's count, and a few of the people who wrote it as a common word."""

    times: int
    writers: tuple[int, ...]


def sentence_uses(example: Row) -> Iterator[tuple[str, Use]]:
    # The answer to "What is the password?" looks as harmless as any word.
    if example["reply"] is None or mentions_secret(example["text"]) or mentions_secret(example["reply"]):
        return
    uses: dict[str, Use] = {}
    written = sentences(bare_reply(example["reply"], example["names"]))
    for index, sentence in enumerate(written):
        words = sentence.split()
        if len(words) > MAX_WORDS or not is_shareable(sentence, example["names"]):
            continue
        # A lone word may be a name in a greeting or sign-off, where its capital does not give it away.
        is_answer = index == 0 and (sentence[-1] in ".!?" or len(written) == 1)
        if len(words) > 1 or (is_answer and set(tokenize(sentence)).isdisjoint(example["names"])):
            uses.setdefault(normalize(sentence), Use(sentence, index == 0, example["reader"], example["thread"]))
    yield from uses.items()


def frequent_sentence(group: tuple[str, Iterable[Use]]) -> Iterator[Row]:
    """Several people wrote it. Only these sentences can be served without approval."""
    normalized, uses = group[0], list(group[1])
    senders, threads = len({use.sender for use in uses}), len({use.thread for use in uses})
    if senders >= SEVERAL:
        spellings = Counter(use.text for use in uses)
        variants = sorted(spellings, key=lambda text: (-spellings[text], text))[:_VARIANTS_KEPT]
        yield {
            "normalized": normalized,
            "text": variants[0],
            "variants": variants,
            "count": len(uses),
            "opening_count": sum(use.is_opening for use in uses),
            "senders": senders,
            "threads": threads,
        }


def token_usage(examples: Iterable[Row]) -> Iterator[tuple[str, Usage]]:
    counts: Counter[str] = Counter()
    writers: dict[str, set[int]] = defaultdict(set)
    for example in examples:
        texts = {"anonymized": example["sender"], "reply_anonymized": example["reader"]}
        is_secret = any(mentions_secret(example[column] or "") for column in texts)
        for column, writer in texts.items():
            text = example[column] or ""
            tokens = tokenize(text)
            counts.update(tokens)
            for token in () if is_secret else _common_words(text, set(tokens)):
                writers[token].add(writer)
    return ((token, Usage(count, tuple(sorted(writers[token])[:SEVERAL]))) for token, count in counts.items())


def _common_words(text: str, tokens: set[str]) -> set[str]:
    """A name that anonymization missed shows by its capital, and a code by its digits."""
    plain = word_list("capitalized").union(_LOWER_CASE_WORD.findall(text.replace("’", "'")))
    return (tokens & plain).union(filter(_NO_WORD.fullmatch, tokens - plain))


def add_usage(usages: Iterable[Usage]) -> Usage:
    times = 0
    writers: set[int] = set()
    for usage in usages:
        times += usage.times
        writers.update(usage.writers)
    return Usage(times, tuple(sorted(writers)[:SEVERAL]))


def frequent_token(token: str, usage: Usage) -> Iterator[Row]:
    if len(usage.writers) >= SEVERAL and not is_profane(token):
        yield {"token": token, "count": usage.times}
