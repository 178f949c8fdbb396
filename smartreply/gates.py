"""The reasons for silence, in the order in which they are asked."""

from collections.abc import Collection, Iterable, Iterator

from smartreply.mail.addresses import address
from smartreply.mail.automated import is_automated, is_from_list
from smartreply.mail.email import Email
from smartreply.model.model import Calibration
from smartreply.model.screen import Risks
from smartreply.model.uncertainty import Doubt
from smartreply.results import Gate, Status
from smartreply.text.language import is_english

LIST_EVIDENCE = 0.7
"""Mail from a list needs only this share of the usual score to count as automated."""


class Passage:
    """The gates that a message has met. When forced, it passes closed ones too."""

    def __init__(self, force: bool) -> None:
        self._force = force
        self.gates: list[Gate] = []

    def stopped_by(self, gates: Iterable[Gate], is_familiar: bool = False) -> Status | None:
        """A message that one of the user's own replies fits is familiar: of these gates, only `sensitive` stops it."""
        for gate in gates:
            if gate.closed and is_familiar and gate.status != "sensitive":
                gate = Gate(gate.status, False, f"{gate.detail}, but one of the user's own replies fits")
            self.gates.append(gate)
            if gate.closed and not self._force:
                return gate.status
        return None


def rule_gates(email: Email, me: Collection[str]) -> Iterator[Gate]:
    """These need no model, and each is worked out only if the ones before it are open."""
    yield Gate("own_mail", address(email.sender) in me, "the sender, against the user's addresses")
    yield Gate("automated", is_automated(email), "headers and sender")
    yield Gate("empty", not any(map(str.isalnum, email.text)), "the new text")
    yield Gate("not_english", not is_english(email.text), "the language of the new text")


def screen_gates(email: Email, risks: Risks, calibration: Calibration) -> Iterator[Gate]:
    most_automated = calibration.automated * (LIST_EVIDENCE if is_from_list(email) else 1)
    # A robot's "unusual sign-in" can look grave as well; the clearer reason is the one to give.
    gates = [
        (risks.sensitive, _at_most("sensitive", "score", risks.sensitive, calibration.sensitive)),
        (risks.automated, _at_most("automated", "score", risks.automated, most_automated)),
    ]
    yield from (gate for _, gate in sorted(gates, key=lambda scored: -scored[0]))


def trigger_gates(trigger_score: float, risks: Risks, calibration: Calibration) -> Iterator[Gate]:
    yield _at_least("no_short_reply", "trigger score", trigger_score, calibration.trigger)
    yield _at_most("no_short_reply", "needs a real answer", risks.needs_answer, calibration.needs_answer)


def doubt_gates(doubt: Doubt, calibration: Calibration) -> Iterator[Gate]:
    yield _at_most("uncertain", "divergence", doubt.divergence, calibration.most_divergence)
    yield _at_least("uncertain", "best intent", doubt.confidence, calibration.least_confidence)


def _at_most(status: Status, name: str, value: float, limit: float) -> Gate:
    return Gate(status, value > limit, f"{name} {value:.3f}, at most {limit:.3f}")


def _at_least(status: Status, name: str, value: float, limit: float) -> Gate:
    return Gate(status, value < limit, f"{name} {value:.3f}, at least {limit:.3f}")
