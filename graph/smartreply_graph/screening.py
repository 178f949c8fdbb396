"""Whether a mined sentence may be shown at all, and whether it can stand alone as a reply."""

from functools import cache
from typing import TYPE_CHECKING

from smartreply.text.privacy import is_shareable
from smartreply.text.tokens import tokenize
from smartreply_graph.seeds import seed_responses
from smartreply_graph.words import WORDS, mentions, opens_with

if TYPE_CHECKING:
    from spacy.tokens import Doc

MAX_WORDS = 10
MIN_OPENING_SHARE = 0.3
"""What people mostly write further down depends on what stood before it."""


def is_private(sentence: "Doc") -> bool:
    """The privacy rule, and spaCy's NER for the names that no header gave away."""
    # The small model takes "Congrats" for a person, so the seeds' own words are exempt.
    named = [entity.text for entity in sentence.ents if entity.label_ not in ("DATE", "TIME")]
    named += [token.text for token in sentence if token.pos_ == "PROPN" and not token.ent_type_]
    return not is_shareable(sentence.text) or any(set(tokenize(name)) - _seed_words() for name in named)


def objection(sentence: "Doc", opening_share: float) -> str:
    """Why the sentence is no reply by itself, or "" if it is one."""
    text = sentence.text
    if mentions(text, WORDS["closers"]) or opens_with(text, WORDS["greetings"]):
        return "a greeting or a closing line"
    if mentions(text, WORDS["times"]):
        return "names a day or a time"
    if _is_fragment(sentence):
        return "a fragment"
    if mentions(text, WORDS["third_persons"]) or _states_fact(sentence):
        return "states a specific fact"
    if len(text.split()) > MAX_WORDS:
        return "too long"
    return "rarely opens a reply" if opening_share < MIN_OPENING_SHARE else ""


def _is_fragment(sentence: "Doc") -> bool:
    last = [token for token in sentence if not token.is_punct][-1]
    return (
        opens_with(sentence.text, WORDS["connectives"])
        or mentions(sentence.text, WORDS["pointers"])
        or last.pos_ in ("CCONJ", "SCONJ")
        or last.lower_ in ("a", "an", "the", "my", "your", "our")
        or any(mark in sentence.text for mark in ':()"“”')
    )


def _states_fact(sentence: "Doc") -> bool:
    """A statement about a particular thing is true of one mail only. Asking about one, or thanking for it, is safe."""
    is_statement = "?" not in sentence.text and any(token.dep_.startswith(("nsubj", "expl")) for token in sentence)
    things = (token for token in sentence if token.pos_ in ("NOUN", "PROPN"))
    return is_statement and any(not {token.lower_, token.lemma_} & _seed_words() for token in things)


@cache
def _seed_words() -> frozenset[str]:
    return frozenset(word for seed in seed_responses() for word in tokenize(seed.text))
