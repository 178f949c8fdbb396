"""The whole flow for one email."""

import email.message
from collections.abc import Iterable
from copy import copy
from os import PathLike
from pathlib import Path

import numpy as np

from smartreply.errors import SmartReplyError
from smartreply.gates import Passage, doubt_gates, rule_gates, screen_gates, trigger_gates
from smartreply.mail.addresses import address
from smartreply.mail.email import Email, FieldError, as_email
from smartreply.mail.names import known_names
from smartreply.model.encoder import load_encoder
from smartreply.model.features import READ_CHARACTERS, Features, Message, Signals, featurize
from smartreply.model.folder import STARTER, load_model
from smartreply.model.model import Model
from smartreply.model.screen import screen
from smartreply.model.trigger import trigger_scores
from smartreply.model.uncertainty import Doubter
from smartreply.profile.memory import Recollection
from smartreply.profile.profile import Profile
from smartreply.results import Explanation, Result, Suggestion
from smartreply.selection.choice import choose
from smartreply.selection.ranking import Ranker, Ranking
from smartreply.text.anonymize import anonymize

AnyEmail = str | bytes | email.message.Message | Email


class Suggester:
    """Make one with `load`. It is deterministic and thread-safe."""

    def __init__(self, model: Model, me: frozenset[str] = frozenset(), trigger_rate: float | None = None) -> None:
        self._model, self._me, self._encoder = model, me, load_encoder()
        self._limits = model.calibration if trigger_rate is None else model.calibration.at_rate(trigger_rate)
        self._ranker, self._doubter = Ranker(model), Doubter(model)
        self._profile: Profile | None = None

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
        suggester = cls(load_model(Path(model or STARTER)), _addresses(me or ()), trigger_rate)
        return suggester._with_profile(Path(profile)) if profile else suggester

    def suggest(self, email: AnyEmail, *, force: bool = False) -> Result:
        """Three replies, or the reason for silence. `force` skips every gate."""
        return self.explain(email, force=force).result

    def suggest_many(self, emails: Iterable[AnyEmail], *, force: bool = False) -> list[Result]:
        if isinstance(emails, AnyEmail) or not isinstance(emails, Iterable):
            raise SmartReplyError("suggest_many takes a list of emails; for one, call suggest")
        return [self.suggest(email, force=force) for email in emails]

    def explain(self, email: AnyEmail, *, force: bool = False) -> Explanation:
        """The result, with the text that was read, each gate and each score."""
        email, passage = as_email(email), Passage(force)
        if status := passage.stopped_by(rule_gates(email, self._me)):
            return Explanation(Result(status), email, passage.gates)

        risks, vector = screen(self._model.weights, self._encoder, email.subject, email.text)
        features = self._features(email, vector)
        trigger_score = float(trigger_scores(self._model.weights, features)[0])
        recalled = self._profile.recall(features) if self._profile else Recollection()
        is_familiar = recalled.is_familiar or self._ranker.topics(features)[0] > 0.5
        gates = [*screen_gates(email, risks, self._limits), *trigger_gates(trigger_score, risks, self._limits)]
        if status := passage.stopped_by(gates, is_familiar):
            return Explanation(Result(status, trigger_score), email, passage.gates)

        ranking = Ranking(self._ranker, features)
        unsure = passage.stopped_by(
            doubt_gates(self._doubter.doubt(ranking.point, ranking.dual), self._limits), is_familiar
        )
        chosen = [] if unsure else choose(lambda polarity: recalled.blend(ranking.listed(polarity)), email.text)
        suggestions = [Suggestion(r.id, r.text, r.intent, r.polarity, round(chance, 4)) for r, chance in chosen]
        result = Result("ok" if suggestions else "uncertain", trigger_score, suggestions)
        return Explanation(result, email, passage.gates, ranking.explained())

    def learn(self, email: AnyEmail, sent: str) -> None:
        """Remember, in the profile, that the user answered this email with `sent`."""
        email = as_email(email)
        if not isinstance(sent, str):
            raise FieldError("sent", "must be a string: the reply that the user sent")
        if self._profile is None:
            raise FieldError("profile", "is missing: learning needs a profile to write to")
        self._profile.learn(email, self._features(email), sent)

    def _features(self, email: Email, vector: np.ndarray | None = None) -> Features:
        text = email.text[:READ_CHARACTERS]
        direct = not self._me.isdisjoint(map(address, email.to)) if self._me and email.to else None
        signals = Signals(email.contact, self._profile.has_answered(email.sender) if self._profile else None, direct)
        message = Message(text, anonymize(text, known_names(email)), email.subject, signals)
        return featurize(message, self._model.words, self._encoder, vector)

    def _with_profile(self, file: Path) -> "Suggester":
        """A suggester that shares this one's model."""
        other = copy(self)
        other._profile = Profile(file, self._model)
        return other


def _addresses(me: str | Iterable[str]) -> frozenset[str]:
    mailboxes = list(me) if isinstance(me, Iterable) and not isinstance(me, str) else [me]
    for mailbox in mailboxes:
        if not (isinstance(mailbox, str) and address(mailbox)):
            raise SmartReplyError(f"{mailbox!r} is not an email address")
    return frozenset(map(address, mailboxes))
