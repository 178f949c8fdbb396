"""From scored replies to the suggestions."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from smartreply.message import Message
from smartreply.model.responses import response_id
from smartreply.scoring.experts import Scored
from smartreply.selection.diversity import COUNT, enforce_polarity, omit_redundant, spread_over_acts
from smartreply.selection.slots import filled
from smartreply.text.ask import takes_no_yes

LEAST_FIT, PLAUSIBLE = 0.25, 0.08
"""The fit that a reply needs; and that a no needs beside a yes, or the options that the sender names."""
OUTSHONE = 0.03
"""A reply that scores less than this share of the first is left out, as small talk is beside a saved answer."""


def select(
    ranked: Sequence[Scored], message: Message, force: bool = False, blocked: Collection[str] = ()
) -> list[Scored]:
    """Up to three; with `force`, three however badly the last ones fit."""
    texts: dict[str, list[str]] = {}
    best: dict[str, Scored] = {}
    for one in (one for one in ranked if one.response.meaning not in best):
        # A block holds for the words, also when a slot brings them about.
        said = [text for text in filled(one.response, message) if not blocked or response_id(text) not in blocked]
        if said:
            texts[one.response.id], best[one.response.meaning] = said, _saying(one, said[0])
    usable = omit_redundant(best.values())
    plausible = [one for one in usable if one.fit >= PLAUSIBLE and one.score >= OUTSHONE * usable[0].score]
    if not message.reading.options and takes_no_yes(message.text):
        plausible = [one for one in plausible if one.response.polarity == "neutral" or not one.response.kind]
    if offer := next((one for one in plausible if len(texts[one.response.id]) > 1), None):
        picks = [_saying(offer, text) for text in texts[offer.response.id]]
        others = [one for one in plausible if len(texts[one.response.id]) == 1]
        noes = [one for one in others if one.response.polarity == "negative"]
        chosen = [*picks[: COUNT - 1], *(noes or picks[COUNT - 1 :] or others)[:1]]
    else:
        chosen = enforce_polarity(spread_over_acts([one for one in plausible if one.fit >= LEAST_FIT]), plausible)
    return (chosen + [one for one in usable if force and one not in chosen])[:COUNT]


def _saying(scored: Scored, text: str) -> Scored:
    return scored if text == scored.response.text else scored._replace(response=replace(scored.response, text=text))
