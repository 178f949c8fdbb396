"""The energy with which a word pulls a reply towards a tone, after Affect-LM (Ghosh et al. 2017)."""

import math
from collections import Counter
from functools import cache, lru_cache

from smartreply.model.folder import load_starter
from smartreply.text.tokens import tokenize

STRENGTH, SMOOTHING = 2.5, 2.0


@cache
def word_energies(tone: str) -> dict[str, float]:
    """STRENGTH times the log of how much commoner a word is in the bundled wordings of this tone than in all."""
    bundled = load_starter().responses if tone else ()
    everywhere = Counter(word for reply in bundled for word in tokenize(reply.text))
    here = Counter(word for reply in bundled if reply.tone == tone for word in tokenize(reply.text))
    share = here.total() / (everywhere.total() or 1)
    return {
        word: STRENGTH * math.log((here[word] / share + SMOOTHING) / (count + SMOOTHING))
        for word, count in everywhere.items()
    }


@lru_cache(4096)
def suits(tone: str, reply: str) -> bool:
    return sum(word_energies(tone).get(word, 0) for word in tokenize(reply)) >= 0
