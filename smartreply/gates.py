"""The reasons for silence: one table, asked in order."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from smartreply.errors import SmartReplyError
from smartreply.mail.addressees import asks_someone_else
from smartreply.mail.addresses import address
from smartreply.mail.automated import is_automated, is_from_list
from smartreply.mail.email import Email
from smartreply.mail.spam import is_flagged
from smartreply.message import Message, subject_and_text
from smartreply.model.model import Calibration
from smartreply.model.threads import load_thread_reader
from smartreply.results import REASONS, Gate, Status
from smartreply.scoring.experts import Scored
from smartreply.text.language import is_english

LIST_EVIDENCE = 0.7
"""Mail from a list needs only this share of the usual score to count as automated."""


class Evidence(NamedTuple):
    message: Message
    trigger_score: float
    ranked: Sequence[Scored]


class Rule(NamedTuple):
    """A gate that needs no model."""

    status: Status
    about: str
    holds: Callable[[Email, Collection[str]], bool]


class Learned(NamedTuple):
    """A gate that closes when its measure is above the fitted limit of that name."""

    status: Status
    name: str
    measure: Callable[[Evidence], float]
    yields: bool = False
    """Whether it gives way to a reply of the user's own that fits: such a gate only doubts the bundled ones."""


def _risk(name: str) -> Callable[[Evidence], float]:
    return lambda evidence: evidence.message.reading.risks[name]


def _automated(evidence: Evidence) -> float:
    return _risk("automated")(evidence) / (LIST_EVIDENCE if is_from_list(evidence.message.email) else 1)


def _misfit(evidence: Evidence) -> float:
    return 1 - max(evidence.message.reading.fit.values())


RULES = (
    Rule("own_mail", "the sender, against the user's addresses", lambda email, me: address(email.sender) in me),
    Rule("automated", "headers and sender", lambda email, _: is_automated(email)),
    Rule("suspicious", "the mail server's spam flags", lambda email, _: is_flagged(email)),
    Rule("empty", "the new text", lambda email, _: not any(map(str.isalnum, subject_and_text(email)[1]))),
    Rule("not_english", "the language of the new text", lambda email, _: not is_english(subject_and_text(email)[1])),
    Rule("not_for_me", "whom the mail asks", asks_someone_else),
)
LEARNED = (
    Learned("sensitive", "sensitive", _risk("sensitive")),
    Learned("sensitive", "grave_thread", lambda evidence: load_thread_reader().gravest(evidence.message.turns)),
    Learned("automated", "automated", _automated),
    Learned("suspicious", "suspicious", _risk("suspicious")),
    Learned("no_short_reply", "no_short_reply", _risk("no_short_reply"), yields=True),
    Learned("no_short_reply", "untriggered", lambda evidence: 1 - evidence.trigger_score, yields=True),
    Learned("uncertain", "doubt", lambda evidence: evidence.message.reading.doubt, yields=True),
    Learned("uncertain", "misfit", _misfit, yields=True),
    # Silence costs less where the sender asks nothing, so there a reply must be surer.
    Learned("uncertain", "unasked", lambda evidence: _misfit(evidence) * (not evidence.message.ask_words), yields=True),
)


@dataclass(frozen=True)
class Policy:
    limits: Mapping[str, float]
    skipped: Collection[str] = ()
    """Statuses that the user turned off."""
    by_rate: bool = False
    """The user set a trigger rate, so the trigger alone decides what the yielding gates would."""

    def on_sight(self, email: Email, me: Collection[str]) -> Iterator[Gate]:
        for rule in RULES:
            if rule.status not in self.skipped:
                yield Gate(rule.status, rule.holds(email, me), rule.about)

    def on_reading(self, evidence: Evidence) -> Iterator[Gate]:
        has_own = not self.by_rate and any(not scored.response.kind for scored in evidence.ranked[:1])
        for gate in LEARNED:
            if gate.status in self.skipped or (self.by_rate and gate.yields and gate.name != "untriggered"):
                continue
            value, limit, is_lifted = gate.measure(evidence), self.limits[gate.name], gate.yields and has_own
            detail = f"{gate.name} {value:.3f}, at most {limit:.3f}" + "; a reply of the user's own fits" * is_lifted
            yield Gate(gate.status, value > limit and not is_lifted, detail)


def policy(limits: Mapping[str, float], trigger: Calibration, rate: float | None, skipped: Iterable[str]) -> Policy:
    """`rate` is the share of mail, like the validation mail, that the trigger lets pass."""
    skipped = {skipped} if isinstance(skipped, str) else set(skipped)
    if unknown := skipped - REASONS.keys():
        raise SmartReplyError(f"there is no gate {unknown.pop()!r}; the gates are {', '.join(REASONS)}")
    if rate is None:
        return Policy({**limits, "untriggered": 1 - trigger.trigger}, skipped)
    if not (isinstance(rate, int | float) and 0 <= rate <= 1):
        raise SmartReplyError(f"the trigger rate must be a share from 0 to 1, not {rate!r}")
    percentiles = [0.0, *trigger.trigger_percentiles[1:-1], 1.0 + 1e-6]
    threshold = float(np.interp(1 - rate, np.linspace(0, 1, len(percentiles)), percentiles))
    return Policy({**limits, "untriggered": 1 - threshold}, skipped, by_rate=True)


def first_closed(gates: Iterable[Gate]) -> Status | None:
    return next((gate.status for gate in gates if gate.closed), None)
