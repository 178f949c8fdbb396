"""Whether a mined sentence may be shown at all, and whether it can stand alone as a reply."""

import re
from functools import cache
from typing import TYPE_CHECKING

from smartreply.text.privacy import is_shareable
from smartreply.text.tokens import normalize, tokenize
from smartreply_graph.canonical import mood
from smartreply_graph.seeds import seed_responses
from smartreply_graph.words import WORDS, mentions, opens_with

if TYPE_CHECKING:
    from spacy.tokens import Doc

MAX_WORDS = 25
MIN_ANSWER_WORDS = 5
MIN_OPENING_SHARE = 0.3
"""What people mostly write further down depends on what stood before it."""
_ASIDE = re.compile(r'[()"“”]|:(?!//|\d)')


def is_private(sentence: "Doc") -> bool:
    """The privacy rule, and spaCy's NER for the names that no header gave away."""
    # The small model takes "Congrats" for a person, so the seeds' own words are exempt.
    named = [entity.text for entity in sentence.ents if entity.label_ not in ("DATE", "TIME")]
    named += [token.text for token in sentence if token.pos_ == "PROPN" and not token.ent_type_]
    return not is_shareable(sentence.text) or any(set(tokenize(name)) - _seed_words() for name in named)


def is_small_talk(text: str) -> bool:
    """Short; or hardly longer, and a closing line or in the seeds' own words. It is no answer, but a sentence."""
    words = normalize(text).removesuffix("?").split()
    if len(words) > 2 * MIN_ANSWER_WORDS:
        return False
    is_stock = _seed_words().issuperset(word for word in words if word not in WORDS["fillers"])
    return len(words) < MIN_ANSWER_WORDS or is_stock or mentions(text, WORDS["closers"])


def objection(sentence: "Doc") -> str:
    """Why the sentence is no reply by itself, wherever it stands, or "" if it is one."""
    last = [token for token in sentence if not token.is_punct][-1:]
    if fault := plain_objection(sentence.text, opening_share=1):
        return fault
    if not last or last[0].pos_ in ("CCONJ", "SCONJ") or last[0].lower_ in WORDS["articles"]:
        return "a fragment"
    return "states a specific fact" if _states_fact(sentence) else ""


def plain_objection(text: str, opening_share: float) -> str:
    """The objections that need no parse."""
    if mentions(text, WORDS["closers"]) or opens_with(text, WORDS["greetings"]):
        return "a greeting or a closing line"
    if mentions(text, WORDS["times"]):
        return "names a day or a time"
    if opens_with(text, WORDS["connectives"]) or mentions(text, WORDS["pointers"]) or _ASIDE.search(text):
        return "a fragment"
    if mentions(text, WORDS["third_persons"]):
        return "states a specific fact"
    # A question, request or promise stands alone, even if it mostly follows a courtesy.
    is_move = not {"question", "request", "promise"}.isdisjoint(mood(text))
    return "rarely opens a reply" if opening_share < MIN_OPENING_SHARE and not is_move else ""


def _states_fact(sentence: "Doc") -> bool:
    """A statement about a particular thing is true of one mail only. Asking about one, or being sorry, is safe."""
    subjects = (token for token in sentence if token.dep_.startswith("nsubj") and token.head.dep_ == "ROOT")
    things = (token for token in subjects if token.pos_ in ("NOUN", "PROPN"))
    return "?" not in sentence.text and any(not {token.lower_, token.lemma_} & _seed_words() for token in things)


@cache
def _seed_words() -> frozenset[str]:
    return frozenset(word for seed in seed_responses() for word in tokenize(seed.text))
