"""What a sentence says, without the way it was put."""

import re
from typing import TYPE_CHECKING, Literal

from smartreply.text.negation import NEGATING, is_negated
from smartreply.text.tokens import normalize
from smartreply_graph.words import WORDS, mentions

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

Stance = Literal["question", "negated", "plain"]

_MODIFIERS = frozenset(["det", "predet", "amod", "compound", "poss", "case", "advmod", "intj"])
_SHORT_FORM = re.compile(rf"\b(?:{'|'.join(WORDS['long_forms'])})\b")


def stance(text: str) -> Stance:
    """Read from the words alone, so that a wrong parse cannot turn a no into a yes."""
    if "?" in text:
        return "question"
    return "negated" if is_negated(text) else "plain"


def mood(text: str) -> tuple[str, ...]:
    """Stance and marks. They part "Please send it" from "I'll send it", whose words and embeddings are close."""
    side, marks = stance(text), [mark for mark, phrases in WORDS["marks"].items() if mentions(text, phrases)]
    return side, *(mark for mark in marks if (side, mark) != ("question", "request"))  # With "please" or without.


def spelt_out(text: str) -> str:
    """The words without case, punctuation and contractions."""
    return _SHORT_FORM.sub(lambda short: WORDS["long_forms"][short[0]], normalize(text))


def canonical_form(sentence: "Doc") -> str:
    """The parse without its modifiers: "Thanks for your kind update" gives "thank for update".

    Negation, modality, the past tense and question form survive.
    """
    words = [token for token in sentence if not token.is_punct and not token.is_space]
    kept = [token for token in words if _carries_meaning(token)] or words
    return " ".join([*map(_base, kept), *"?"[: "?" in sentence.text]])


def _carries_meaning(token: "Token") -> bool:
    word, head = WORDS["synonyms"].get(token.norm_, token.norm_), token.head
    if word in NEGATING or word == "thank":
        return True
    if _base(head) == "thank" and word in ("you", "much", "many", "again"):
        return False
    if word in WORDS["essential"] or token.dep_ == "ROOT":
        return True
    if word in WORDS["fillers"] and (word != "well" or token.dep_ == "intj"):
        return False
    # In "Good idea" and "I'm in", the modifier is the message.
    is_predicate = (token.dep_ in ("amod", "compound") and head.dep_ == "ROOT") or (
        token.dep_ == "advmod" and head.lemma_ == "be"
    )
    return is_predicate or token.dep_ not in _MODIFIERS


def _base(token: "Token") -> str:
    as_written = token.tag_ in ("VBD", "VBN", "MD", "PRP") or token.norm_ in WORDS["synonyms"]
    word = token.norm_ if as_written else token.lemma_.lower()
    return WORDS["synonyms"].get(word, word)
