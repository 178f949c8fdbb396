"""A mined sentence, written as one would want to send it."""

import re

from smartreply_graph.words import WORDS

_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)*")
# "Yes it is", but not "No problem"
_ANSWER = re.compile(
    r"^(yes|yep|yeah|no|sorry|OK|okay|thanks|great|sure) (?=(?:I|it|we|that|you|thanks)\b)", re.IGNORECASE
)


def display_text(written: str) -> str:
    """Standard spelling, a capital, and one closing mark: "ok - i dont mind!!!" gives "OK, I don't mind!"."""
    text = " ".join(written.replace("’", "'").split())
    mark = "?" if "?" in text else "!" if text.endswith("!") else "."
    text = re.sub(r" ?(?:--+|[–—…]|\.\.+|- ) ?| , ?|,(?=\w)", ", ", text.strip(' .,;:!?…-–—"“”()'))
    text = _WORD.sub(
        lambda word: WORDS["spellings"].get(word[0].lower(), word[0]), text.lower() if text.isupper() else text
    )
    text = _ANSWER.sub(r"\1, ", text)
    return text[:1].upper() + text[1:] + mark
