"""From a ranking to the three suggestions."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from smartreply.model.features import READ_CHARACTERS
from smartreply.model.responses import SLOT, Polarity
from smartreply.selection.diversity import COUNT, Scored, choose_together, enforce_polarity, omit_redundant
from smartreply.selection.slots import offered_times

ANSWER_A_CHOICE = ("either_works", "neither_works")
IS_AN_OFFER = 0.02
"""The least chance of picking a time at which days in the text are taken as offered, not merely mentioned."""
_CHOICE = re.compile(r"\b(?:or|either|which(?:ever)?|both)\b", re.IGNORECASE)

Search = Callable[[Polarity | None], Sequence[Scored]]
"""Gives the ranked replies; with a polarity, after a second search among the replies that have it."""


def choose(search: Search, text: str) -> list[Scored]:
    ranked, text = search(None), text[:READ_CHARACTERS]
    if picks := _pick_a_time(ranked, text):
        return picks
    has_choice = bool(_CHOICE.search(text))

    def grounded(replies: Sequence[Scored]) -> list[Scored]:
        return omit_redundant(
            scored
            for scored in replies
            if SLOT not in scored.response.text and (has_choice or scored.response.intent not in ANSWER_A_CHOICE)
        )

    def second_pass(polarity: Polarity) -> list[Scored]:
        return grounded([scored for scored in search(polarity) if scored.response.polarity == polarity])

    return enforce_polarity(choose_together(grounded(ranked)), second_pass)


def _pick_a_time(ranked: Sequence[Scored], text: str) -> list[Scored]:
    """The first two options and a no."""
    templates = [scored for scored in ranked if SLOT in scored.response.text]
    chance = sum(scored.probability for scored in templates)
    if chance < IS_AN_OFFER or not (options := offered_times(text)):
        return []
    template = templates[0].response
    others = omit_redundant(scored for scored in ranked if SLOT not in scored.response.text)
    # "Neither" is wrong for three options.
    noes = [
        scored
        for scored in others
        if scored.response.polarity == "negative" and (len(options) == 2 or scored.response.intent != "neither_works")
    ]
    filled = [Scored(replace(template, text=_fill(template.text, option)), chance / len(options)) for option in options]
    return [*filled[: COUNT - 1], *(noes or others)[:1]]


def _fill(template: str, option: str) -> str:
    option = re.sub(r"(?i)^(?:the|this|next|today|tomorrow|tonight)\b", lambda word: word[0].lower(), option)
    text = template.replace(SLOT, option).replace("..", ".")
    return text[0].upper() + text[1:]
