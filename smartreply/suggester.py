"""The whole flow for one email."""

import email.message
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from smartreply.errors import SmartReplyError
from smartreply.gates import Passage, doubt_gates, rule_gates, screen_gates, trigger_gates
from smartreply.mail.addresses import address
from smartreply.mail.email import Email, as_email
from smartreply.mail.names import known_names
from smartreply.model.encoder import load_encoder
from smartreply.model.features import READ_CHARACTERS, Message, Signals, featurize
from smartreply.model.folder import STARTER, load_model
from smartreply.model.model import Model
from smartreply.model.screen import screen
from smartreply.model.trigger import trigger_scores
from smartreply.model.uncertainty import Doubter
from smartreply.results import Explanation, Result, Suggestion
from smartreply.selection.choice import choose
from smartreply.selection.ranking import Ranker, Ranking
from smartreply.text.anonymize import anonymize

AnyEmail = str | bytes | email.message.Message | Email


class Suggester:
    """Make one with `load`. It is deterministic and thread-safe."""

    def __init__(self, model: Model, me: frozenset[str] = frozenset(), trigger_rate: float | None = None) -> None:
        self._model, self._me, self._encoder = model, me, load_encoder()
        self._calibration = model.calibration if trigger_rate is None else model.calibration.at_rate(trigger_rate)
        self._ranker, self._doubter = Ranker(model), Doubter(model)

    @classmethod
    def load(
        cls,
        model: str | PathLike[str] | None = None,
        *,
        profile: str | PathLike[str] | None = None,
        me: str | Iterable[str] = (),
        trigger_rate: float | None = None,
    ) -> "Suggester":
        """Load a model folder, by default the bundled starter model."""
        return cls(load_model(Path(model or STARTER)), _addresses(me), trigger_rate)

    def suggest(self, email: AnyEmail, *, force: bool = False) -> Result:
        """Three replies, or the reason for silence. `force` skips every gate."""
        return self.explain(email, force=force).result

    def suggest_many(self, emails: Iterable[AnyEmail], *, force: bool = False) -> list[Result]:
        return [self.suggest(email, force=force) for email in emails]

    def explain(self, email: AnyEmail, *, force: bool = False) -> Explanation:
        """The result, with the text that was read, each gate and each score."""
        email, passage = as_email(email), Passage(force)
        if status := passage.stopped_by(rule_gates(email, self._me)):
            return Explanation(Result(status), email, passage.gates)

        risks, vector = screen(self._model.weights, self._encoder, email.subject, email.text)
        features = featurize(self._message(email), self._model.words, self._encoder, vector)
        trigger_score = float(trigger_scores(self._model.weights, features)[0])
        gates = [
            *screen_gates(email, risks, self._calibration),
            *trigger_gates(trigger_score, risks, self._calibration),
        ]
        if status := passage.stopped_by(gates):
            return Explanation(Result(status, trigger_score), email, passage.gates)

        ranking = Ranking(self._ranker, features)
        status = passage.stopped_by(doubt_gates(self._doubter.doubt(ranking.point), self._calibration))
        chosen = [] if status else choose(ranking.listed, email.text[:READ_CHARACTERS])
        suggestions = [Suggestion(r.id, r.text, r.intent, r.polarity, round(chance, 4)) for r, chance in chosen]
        result = Result("ok" if suggestions else "uncertain", trigger_score, suggestions)
        return Explanation(result, email, passage.gates, ranking.explained())

    def _message(self, email: Email) -> Message:
        text = email.text[:READ_CHARACTERS]
        direct = not self._me.isdisjoint(map(address, email.to)) if self._me and email.to else None
        return Message(text, anonymize(text, known_names(email)), email.subject, Signals(email.contact, None, direct))


def _addresses(me: str | Iterable[str]) -> frozenset[str]:
    mailboxes = [me] if isinstance(me, str) else list(me)
    for mailbox in mailboxes:
        if not (isinstance(mailbox, str) and address(mailbox)):
            raise SmartReplyError(f"{mailbox!r} is not an email address")
    return frozenset(map(address, mailboxes))
