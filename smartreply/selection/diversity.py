"""Three replies that differ."""

from collections.abc import Iterable, Sequence

from smartreply.model.responses import Polarity
from smartreply.scoring.experts import Scored

COUNT = 3
REPEATED_ACT = 0.6
"""What is left of a reply's score for each earlier suggestion with its act."""
CONSENTING_ACTS = ("commit", "done")


def omit_redundant(ranked: Iterable[Scored]) -> list[Scored]:
    """Keep the best-scored reply of each intent, in rank order. Nor is one thing said twice under two intents."""
    best, taken = [], set[tuple[str, str]]()
    for scored in ranked:
        marks = {
            ("intent", scored.response.intent),
            ("kind", scored.response.meaning),
            ("text", scored.response.text),
        }
        if taken.isdisjoint(marks):
            best.append(scored)
            taken |= marks
    return best


def spread_over_acts(ranked: Sequence[Scored]) -> list[Scored]:
    left, chosen = list(ranked), list[Scored]()
    while left and len(chosen) < COUNT:
        acts = [scored.response.act for scored in chosen]
        chosen.append(max(left, key=lambda scored: scored.score * REPEATED_ACT ** acts.count(scored.response.act)))
        left.remove(chosen[-1])
    return chosen


def enforce_polarity(chosen: Sequence[Scored], plausible: Sequence[Scored]) -> list[Scored]:
    """If a yes leads and there is no no, a no takes the last place; and the other way round."""
    leading = [scored.response for scored in chosen[: COUNT - 1]]
    says_yes = any(response.polarity == "positive" or response.act in CONSENTING_ACTS for response in leading)
    says_no = any(response.polarity == "negative" for response in leading)
    missing: Polarity = "negative" if says_yes else "positive"
    found = [scored for scored in plausible if scored.response.polarity == missing]
    if says_yes == says_no or not found or any(scored.response.polarity == missing for scored in chosen):
        return list(chosen)
    return [*chosen[: COUNT - 1], found[0]]
