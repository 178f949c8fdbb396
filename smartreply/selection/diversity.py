"""Three replies that differ."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from smartreply.model.responses import Polarity, Response

COUNT = 3
SAME_ACT = 0.5
"""How well a reply stands in for another intent of its act, as "Sure!" does for "Yes, I'll be there."."""
CONSIDERED = 24
PLAUSIBLE = 0.02
"""The least chance of a polarity for it to be forced in: "See you then!" after a confirmation needs no "No."."""
CONSENTING_ACTS = ("commit", "done")


class Scored(NamedTuple):
    response: Response
    probability: float


def omit_redundant(ranked: Iterable[Scored]) -> list[Scored]:
    """The best-ranked reply of each intent, with the chance of the whole intent, likeliest first."""
    best: dict[str, Response] = {}
    chances: dict[str, float] = defaultdict(float)
    for response, probability in ranked:
        best.setdefault(response.intent, response)
        chances[response.intent] += probability
    return sorted((Scored(best[intent], chances[intent]) for intent in best), key=lambda scored: -scored.probability)


def choose_together(intents: Sequence[Scored]) -> list[Scored]:
    """Each pick covers the most of what the user may want to say and the earlier picks leave unsaid."""
    act_chances: dict[str, float] = defaultdict(float)
    for response, probability in intents:
        act_chances[response.act] += probability

    def gain(scored: Scored) -> float:
        return (1 - SAME_ACT) * scored.probability + SAME_ACT * act_chances[scored.response.act]

    left, chosen = list(intents[:CONSIDERED]), list[Scored]()
    while left and len(chosen) < COUNT:
        chosen.append(max(left, key=gain))
        left.remove(chosen[-1])
        act_chances[chosen[-1].response.act] = 0.0
    return chosen


def enforce_polarity(chosen: Sequence[Scored], search: Callable[[Polarity], Sequence[Scored]]) -> list[Scored]:
    """If a yes leads and there is no no, a second search fills the third place with one; and the other way round."""
    leading = [scored.response for scored in chosen[: COUNT - 1]]
    says_yes = any(response.polarity == "positive" or response.act in CONSENTING_ACTS for response in leading)
    says_no = any(response.polarity == "negative" for response in leading)
    missing: Polarity = "negative" if says_yes else "positive"
    if says_yes == says_no or any(scored.response.polarity == missing for scored in chosen):
        return list(chosen)
    taken = {response.intent for response in leading}
    found = [scored for scored in search(missing) if scored.response.intent not in taken]
    if sum(scored.probability for scored in found) < PLAUSIBLE:
        return list(chosen)
    return [*chosen[: COUNT - 1], found[0]]
