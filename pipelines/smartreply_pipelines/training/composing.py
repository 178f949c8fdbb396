"""More labelled threads, put together from labelled mail."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TypeVar

import numpy as np

from smartreply.mail.email import Email, Turn
from smartreply.model.threads import STANDS_ALONE
from smartreply.text.ask import find_ask
from smartreply_graph.seeds import seed_responses
from smartreply_pipelines.training.corpus import LabelledMail

Item = TypeVar("Item")

MISTAKEN = 0.1
"""How often an ask is given as the user's, as it is when a quote names nobody."""
_REQUEST = re.compile(r"(?:(?:can|could|would|will) (?:you|u)(?: please| pls)?|please) ([^.?!\n]{8,90})[.?]?", re.I)
_OFFERS = ["Shall I {}?", "Should I {}?", "Want me to {}?", "Do you want me to {}?", "Would you like me to {}?"]
_OFFERS += ["I can {} if you like.", "I could {}, if that helps.", "Happy to {}. Let me know."]
_TURNED = {"me": "you", "us": "you", "i": "you", "my": "your", "our": "your", "your": "my", "you": "I"}
_DEEDS = ("will_", "attached", "sent", "done", "fixed", "paid", "signed", "access_given")


def composed(mails: Sequence[LabelledMail], count: int, random: np.random.Generator) -> Iterator[LabelledMail]:
    """Five threads `count` times. In four, the end of a written thread follows another ask, and takes its labels."""

    def draw(items: Sequence[Item]) -> Item:
        return items[int(random.integers(len(items)))]

    def some(items: Sequence[Item], most: int) -> list[Item]:
        return [items[row] for row in random.permutation(len(items))[:most]]

    def perhaps(chance: float, *turns: Turn) -> Sequence[Turn]:
        return turns if random.random() < chance else ()

    def exchange(mail: LabelledMail) -> tuple[Turn, Turn]:
        return Turn(mail.email.text), Turn(draw(wordings[draw(mail.fits)]), True)

    def ending(end: Email, turns: Sequence[Turn], fits: Sequence[str]) -> LabelledMail:
        turns = [*perhaps(0.25, *exchange(draw(asks))), *turns]
        return LabelledMail(Email(end.text, end.subject, thread=turns), fits)

    wordings, written = defaultdict(list), defaultdict(list)
    for response in seed_responses():
        wordings[response.kind].append(re.sub(r",? ?\{\w+\}", "", response.text))
    for mail in mails:
        written[mail.kind].append(mail.email)
    # Each text costs a pass, so few are drawn, and used several times.
    singles = [mail for mail in mails if mail.fits and mail.email.text and not mail.email.thread]
    asks = some([mail for mail in singles if "?" in mail.email.text or mail.fits[0].startswith("will_")], count // 2)
    brief = some([mail for mail in singles if len(mail.email.text.split()) <= STANDS_ALONE // 2], count // 2)
    requests = some([mail for mail in singles if _deeds(mail) and _request(mail)], count // 3)
    offers = [(Turn(draw(_OFFERS).format(_request(mail)), True), _deeds(mail)) for mail in requests]
    for _ in range(count):
        ask = draw(asks)
        turns = [Turn(ask.email.text, random.random() < MISTAKEN), *perhaps(0.15, Turn(draw(written["nudge"]).body))]
        yield ending(draw(written["nudge"]), turns, [*dict.fromkeys([*ask.fits, "sorry_delay"])])

        ask = draw(asks)
        yield ending(draw(written["again"]), exchange(ask), ask.fits)

        ask, end = draw(asks), draw(written["clarify"])
        fits = [kind for kind in ask.fits if not kind.startswith("ask_")]
        yield ending(end, [Turn(ask.email.text), end.thread[-1]], fits)

        offer, deeds = draw(offers)
        yield ending(draw(written["assent"]), [*perhaps(0.3, Turn(draw(asks).email.text)), offer], deeds)

        # The newest message leads: one that says what it wants is answered for itself.
        mail, (asked, answer) = draw(brief), exchange(draw(asks))
        turns = draw([[asked, answer], [asked, answer], [asked], [Turn(asked.body, True)]])
        yield ending(mail.email, turns, mail.fits)


def _request(mail: LabelledMail) -> str:
    """The "send you the slides" of "Could you send me the slides?"."""
    found = _REQUEST.fullmatch(find_ask(mail.email.text))
    words = found[1].removesuffix("please").strip(" ,").split() if found else []
    return " ".join(_TURNED.get(word.lower(), word) for word in words)


def _deeds(mail: LabelledMail) -> list[str]:
    """Of the replies to a request, those that still fit once the user has offered it."""
    return [kind for kind in mail.fits if kind.startswith(_DEEDS)]
