"""How a reply of the user's own becomes a response."""

import re
from collections.abc import Collection, Sequence

from smartreply.model.matching import Match
from smartreply.model.responses import Polarity, Response, response_id
from smartreply.selection.slots import mentions_time
from smartreply.text.privacy import is_shareable
from smartreply.text.tokens import normalize

MOST_WORDS = 20
STANDS_IN_WORDS, STANDS_IN_STRENGTH, STANDS_IN_COSINE = 6, 0.6, 0.75
"""A reply this short and this like a response is another wording of that intent, and will replace ours."""
OWN = "own"
_YES = re.compile(r"(?:yes|yeah|yep|sure|of course|absolutely)\b")
_NO = re.compile(
    r"(?:no(?! (?:problem|worries|rush))|nope|(?:sorry|unfortunately) (?:\S+ ){0,2}(?:\w+n't|not|cannot))\b"
)


def adopt(reply: str, names: Collection[str], match: Match, responses: Sequence[Response]) -> Response | None:
    """The response that the reply would be, or None if it is too long or not fit to be offered again."""
    text, wording = " ".join(reply.split()), normalize(reply)
    if len(text.split()) > MOST_WORDS or not is_shareable(text, names):
        return None
    like, id = responses[match.numbers[0]], response_id(text)
    polarity: Polarity = "positive" if _YES.match(wording) else "negative" if _NO.match(wording) else "neutral"
    is_like = match.strength >= STANDS_IN_STRENGTH and polarity in ("neutral", like.polarity)
    is_brief = len(text.split()) <= STANDS_IN_WORDS and ("?" in text) == ("?" in like.text)
    # Two words can add no claim of their own; more must also say the same.
    says_the_same = len(text.split()) <= 2 or match.cosine >= STANDS_IN_COSINE
    if is_like and is_brief and says_the_same and not mentions_time(text):
        return Response(id, text, like.intent, like.act, like.polarity)
    return Response(id, text, f"{OWN}_{id}", OWN, like.polarity if is_like else polarity)
