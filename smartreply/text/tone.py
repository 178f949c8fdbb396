"""The tone of a mail."""

import re
from collections import Counter
from functools import cache
from typing import Literal, get_args

from smartreply.text.tokens import tokenize
from smartreply.text.wordlists import word_list

Tone = Literal["formal", "casual", "warm"]
TONES: tuple[Tone, ...] = get_args(Tone)


def register(greeting: str, text: str, closing: str) -> str:
    """The tone that most of the marks point to, or "" if none leads."""
    words = " ".join(tokenize(f"{greeting}\n{text[:2_000]}\n{closing}"))
    frame = " ".join(tokenize(f"{greeting}\n{closing}"))
    counts = Counter(
        {tone: len(_marks(tone).findall(words) + _marks(f"{tone}_frame").findall(frame)) for tone in TONES}
    )
    (first, most), (_, second) = counts.most_common(2)
    return first if most > second else ""


@cache
def _marks(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S)(?:{'|'.join(sorted(word_list(name, 'tones'))).replace('_', ' ')})(?!\S)")
