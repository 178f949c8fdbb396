"""The sentence that a reply has to answer."""

import re
from functools import lru_cache

from smartreply.text.sentences import sentences

_OPENING = r"^\W*(?:(?:also|and|so|but|oh|ok|okay|anyway|btw|hey|hi|just|quick \w+)\W+){0,3}"
# "Could you send it", "pls sign", "I was wondering if", "let me know whether"
_REQUEST = re.compile(
    rf"{_OPENING}(?:(?:can|could|would|will|do|did|are|have) (?:you|u|we)|(?:can|may|shall|should) i|is (?:it|there)"
    r"|send|call|remember|don't forget|make sure|take a look|have a look|let's|any (?:chance|update|news))\b"
    r"|\b(?:please|pls|plz|kindly|let (?:me|us) know|lmk|(?:can|could|would) (?:you|u)|if you could|wondering (?:if|wh)"
    r"|need (?:you to|your)|(?:like|love) (?:you|for you) to|rsvp)",
    re.IGNORECASE,
)
# These look like asks, and nobody answers them.
_COURTESY = re.compile(
    r"\b(?:(?:any|have|with|further|other) (?:\w+ )?(?:questions?|concerns|queries)|hesitate|feel free"
    r"|if (?:you need|there(?:'s| is)) any|please (?:find|see|note|accept)|how (?:are (?:you|things)|have you been)"
    r"|how(?:'s| is) it going|can you believe)\b",
    re.IGNORECASE,
)
# "What do you think?" and "How about noon?" do take a yes.
_OPEN = re.compile(
    rf"{_OPENING}(?:what|where|when|who|which|why|how)\b(?!.*\b(?:about|not|think|say|sounds?|looks?|feel|if)\b|.*n't)",
    re.IGNORECASE,
)
_SELF_CONTAINED_WORDS, _MANY = 4, 3


def find_ask(text: str) -> str:
    """The last question, or else the last request, or "" if the sender asks nothing."""
    found = _sentences(text)
    earnest = [place for place, sentence in enumerate(found) if not _COURTESY.search(sentence)]
    asks = [place for place in earnest if "?" in found[place][-3:]]
    asks = asks or [place for place in earnest if _REQUEST.search(found[place])]
    if not asks:
        return ""
    last = asks[-1]
    # "Thoughts?" and "Please advise." mean nothing without the sentence before.
    leans_back = last > 0 and len(found[last].split()) < _SELF_CONTAINED_WORDS
    return " ".join(found[last - leans_back : last + 1])


def questions(text: str) -> list[str]:
    """Those that are meant, and stand on their own."""
    asked = (sentence for sentence in _sentences(text) if "?" in sentence[-3:])
    return [one for one in asked if len(one.split()) >= _SELF_CONTAINED_WORDS and not _COURTESY.search(one)]


def takes_no_yes(text: str) -> bool:
    """It asks only what, where or how much; or so many things that a yes could be to any."""
    asked = questions(text)
    return len(asked) >= _MANY or (len(asked) == text.count("?") > 0 and all(map(_OPEN.match, asked)))


@lru_cache(8)
def _sentences(text: str) -> tuple[str, ...]:
    """Reading, the gates, selection and the slots all ask about one text."""
    return tuple(sentences(text.replace("’", "'")))
