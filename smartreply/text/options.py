"""From the pointer's marks to whole options. It is surer of where one starts than of where it ends."""

import re
from collections.abc import Sequence

# Up to the end of a word, and past any word that cannot end a phrase.
_OPEN_END = r"(?:an?|the|at|on|of|in|by|to|and|after|before|next|this)"
_WORD = r"[^\s,;?!.()]+(?:[.,][^\s,;?!.()]+)*"
_OPTION = re.compile(rf"(?:{_OPEN_END} +)*{_WORD}", re.IGNORECASE)
_LAST_OPTION = re.compile(rf",? or (?!so\b|not\b)({_WORD}(?: {_WORD}){{0,2}})\?", re.IGNORECASE)


def whole_options(text: str, spans: Sequence[Sequence[int]]) -> list[str]:
    """`spans` are in order. An option is never cut short, and "X or Y?" never offers X alone."""
    whole: list[list[int]] = []
    for start, end in spans:
        last_word = text.rfind(" ", start, end) + 1 or start
        rest = _OPTION.match(text, last_word)
        end = max(end, rest.end()) if rest else end
        if whole and start < whole[-1][1]:
            whole[-1][1] = max(end, whole[-1][1])
        else:
            whole.append([start, end])
    if whole and (other := _LAST_OPTION.match(text, whole[-1][1])):
        whole.append([*other.span(1)])
    options = (" ".join(text[start:end].split()).strip(" ,;:") for start, end in whole)
    return list({option.lower(): option for option in options if option}.values())
