"""A mined sentence, written as one would want to send it. Where a mark could change its sense, none is added."""

import re

from smartreply_graph.words import WORDS

# A word, but no part of a link, an address or a code.
_WORD = re.compile(r"(?<![^\s(\"“])[^\W\d_]+(?:'[^\W\d_]+)*(?=[,;:.!?)\"”]*(?:\s|$))")
_PAUSE = re.compile(r"(?<=[^\W\d]) ?(?:--+|[—…]|\.\.+(?!/)| [-–] ) ?(?=[^\W\d])| , ?|(?<=[^\W\d]),(?=[^\W\d])")
# "Yes it is". Not so "No problem", "No thanks needed" or "Sorry you were charged twice".
_ANSWER = re.compile(r"^((?i:yes|yep|yeah|no|nope)) (?=(?:I|it|we|you)(?:'\w+)?(?: |$))")
_QUESTION = re.compile(r"(?:can|could|would|did|are) you\b", re.IGNORECASE)


def display_text(written: str) -> str:
    """Standard spelling, a capital, and one closing mark: "ok - i dont mind!!!" gives "OK, I don't mind!"."""
    text = " ".join(written.replace("’", "'").split())
    ending = text[len(text.rstrip(" .,;:!?…-–—")) :]
    mark = "?" if "?" in ending else "!" if ending.endswith("!") else "?" if _QUESTION.match(text) else "."
    text = _PAUSE.sub(", ", text.strip(" .,;:!?…-–—"))
    is_shouted = text.isupper()
    text = _WORD.sub(lambda word: _spelt(word[0].lower() if is_shouted else word[0]), text)
    text = _ANSWER.sub(r"\1, ", text)
    opens_with_word = re.match(r"[a-z'-]+(?:[ ,]|$)", text)
    return (text[0].upper() + text[1:] if opens_with_word else text) + mark


def _spelt(word: str) -> str:
    """ "IM" and "U" among lower-case words are abbreviations, not misspellings."""
    return word if word.isupper() else WORDS["spellings"].get(word.lower(), word)
