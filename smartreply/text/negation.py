"""Whether a reply denies or refuses something. Sentence vectors hardly see it."""

import re

from smartreply.text.tokens import normalize
from smartreply.text.wordlists import word_list

NEGATING = word_list("negating", "negation")
_IDIOM = re.compile(rf"\b(?:{'|'.join(sorted(word_list('idioms', 'negation'), reverse=True)).replace('_', ' ')})\b")


def is_negated(reply: str) -> bool:
    literal = _IDIOM.sub("", normalize(reply))
    return "n't" in literal or not NEGATING.isdisjoint(literal.split())
