"""Whether a reply denies or refuses something. Sentence vectors hardly see it."""

import re

from smartreply.text.tokens import tokenize

# "No problem", "not a worry", "don't mention it" and "can't wait" only look like it.
_IDIOM = re.compile(r"(?:no|not(?: an?| to)?|don't) (?:problem|worr|rush|hurry|trouble|harm|mention)|can't wait")
_NEGATION = re.compile(r"\b(?:no|not|nope|nah|never|neither|cannot|unable)\b|n't\b")


def is_negated(reply: str) -> bool:
    return bool(_NEGATION.search(_IDIOM.sub("", " ".join(tokenize(reply)))))
