"""From the pointer's marks to whole options. It is surer of where one starts than of where it ends."""

import re
from collections.abc import Sequence

from smartreply.text.negation import is_negated

# Up to the end of a word, and past any word that cannot end a phrase.
_OPEN_END = r"(?:an?|the|at|on|of|in|by|to|and|after|before|next|this)"
_WORD = r"[^\s,;?!.()]+(?:[.,][^\s,;?!.()]+)*(?:(?<=[ap]\.m)\.)?"
_OPTION = re.compile(rf"(?:{_OPEN_END} +)*{_WORD}", re.IGNORECASE)
_LAST_OPTION = re.compile(rf",? or (?!so\b|not\b)({_WORD}(?: {_WORD}){{0,2}})\?", re.IGNORECASE)
_EXCEPT = re.compile(r"\b(?:(?:any|every)\w*(?: \w+){0,3},? but|except|other than|apart from|besides)\b", re.IGNORECASE)
_CLAUSE_END = re.compile(r"[.?!;](?:\s|$)|\n\n| but | so ", re.IGNORECASE)
_ZONE = re.compile(r"\d(?: ?[ap]m)? \(?(\w+ time|(?-i:[A-Z]{1,3}T|UTC))\b", re.IGNORECASE)
AROUND = 200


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
    # One time in two zones is no choice.
    if len({zone.lower() for start, end in whole for zone in _ZONE.findall(text[start : end + 20])[:1]}) > 1:
        return []
    offered = (text[start:end] for start, end in whole if not _is_ruled_out(text, start))
    bare = (" ".join(option.split()).strip(" ,;:-*•") for option in offered)
    options = (option + ")" * (option.count("(") - option.count(")")) for option in bare)
    return list({option.lower(): option for option in options if option}.values())


def _is_ruled_out(text: str, at: int) -> bool:
    sentence, after = re.split(r"[.?!]\s", text[max(at - AROUND, 0) : at])[-1], text[at : at + AROUND]
    end = _CLAUSE_END.search(after)
    before, rest = _CLAUSE_END.split(sentence)[-1], after[: end.start()] if end else after
    # In "Monday's no good, how about Friday?", the no is not about what is asked.
    clause = before.rpartition(",")[2] + rest.partition(",")[0] if end and "?" in end[0] else before + rest
    return bool(_EXCEPT.search(sentence)) or is_negated(clause)
