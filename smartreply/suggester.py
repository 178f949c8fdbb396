"""The whole flow for one email: read, score, decide, select."""

import email.message
from collections import defaultdict
from collections.abc import Iterable, Sequence
from copy import copy
from os import PathLike
from pathlib import Path

from smartreply.candidates.given import checked
from smartreply.candidates.ranker import Ranker
from smartreply.errors import SmartReplyError
from smartreply.gates import Evidence, Policy, first_closed, policy
from smartreply.mail.addresses import address, addresses
from smartreply.mail.email import Email, FieldError, as_email
from smartreply.message import Message, Signals, read
from smartreply.model.folder import load_model, load_starter
from smartreply.model.model import Model
from smartreply.model.reader import load_reader
from smartreply.model.threads import load_thread_reader
from smartreply.profile.lessons import NO_TEXT, Lesson, learn
from smartreply.profile.profile import Knowledge, Profile
from smartreply.results import Explanation, Gate, Result, suggestion
from smartreply.scoring.answers import Answers
from smartreply.scoring.experts import Expert, score
from smartreply.scoring.networks import Networks, starter_networks
from smartreply.selection.choice import select
from smartreply.selection.diversity import COUNT
from smartreply.text.tone import TONES

AnyEmail = str | bytes | email.message.Message | Email


class Suggester:
    """Make one with `load`. It is deterministic and thread-safe."""

    def __init__(
        self,
        model: Model,
        trigger_rate: float | None = None,
        skip_gates: Iterable[str] = (),
        only_answers: bool = False,
        tone: str | None = None,
    ) -> None:
        self.version, self._model, self._reader = model.version, model, load_reader()
        is_built = model.preference and model.preference is not load_starter().preference
        networks = [*([Networks(model.preference)] if model.preference and is_built else []), starter_networks()]
        self._experts: list[Expert] = [Answers([one for one in model.responses if not one.kind])]
        self._experts += [one for one in networks if one.preference.calibration.power]
        self.trigger = next(one for one in networks if one.preference.calibration.trigger_percentiles)
        limits = {**self._reader.limits, **load_thread_reader().limits}
        self._policy: Policy = policy(limits, self.trigger.preference.calibration, trigger_rate, skip_gates)
        self._by_kind = defaultdict(list)
        for response in () if only_answers else model.responses:
            self._by_kind[response.kind].append(response)
        self._ranker = Ranker(model.ranker)
        self._only_answers, self._tone = only_answers, _tone(tone)
        self._me: frozenset[str] = frozenset()
        self._profile: Profile | None = None

    @classmethod
    def load(
        cls,
        model: str | PathLike[str] | None = None,
        *,
        profile: str | PathLike[str] | None = None,
        me: str | Iterable[str] = (),
        trigger_rate: float | None = None,
        skip_gates: Iterable[str] = (),
        only_answers: bool = False,
        tone: str | None = None,
    ) -> "Suggester":
        """Load a model folder, by default the bundled starter model."""
        loaded = load_model(Path(model)) if model else load_starter()
        return cls(loaded, trigger_rate, skip_gates, only_answers, tone).for_user(
            Path(profile) if profile else None, me
        )

    def for_user(self, profile: Path | None, me: str | Iterable[str] = ()) -> "Suggester":
        """A suggester that shares this one's model, and its profile if that is the same file."""
        other = copy(self)
        other._me = addresses(me or ())
        if not (self._profile and self._profile.file == profile):
            other._profile = Profile(profile, self._model) if profile else None
        return other

    def suggest(
        self, email: AnyEmail, *, force: bool = False, tone: str | None = None, candidates: Sequence[str] | None = None
    ) -> Result:
        """Up to three replies, or the reason for silence.

        `force` skips every gate. `candidates` are texts to rank in place of the response set.
        """
        return self.explain(email, force=force, tone=tone, candidates=candidates).result

    def suggest_many(self, emails: Iterable[AnyEmail], *, force: bool = False) -> list[Result]:
        if isinstance(emails, AnyEmail) or not isinstance(emails, Iterable):
            raise SmartReplyError("suggest_many takes a list of emails; for one, call suggest")
        return [self.suggest(email, force=force) for email in emails]

    def explain(
        self, email: AnyEmail, *, force: bool = False, tone: str | None = None, candidates: Sequence[str] | None = None
    ) -> Explanation:
        """The result, with the text that was read, each gate and each score."""
        email, tone = as_email(email), _tone(tone) or self._tone
        candidates = () if candidates is None else checked(candidates)
        gates = [*self._policy.on_sight(email, self._me)]
        if not force and (reason := first_closed(gates)):
            return Explanation(Result(reason), email, gates)
        known = self._profile.current() if self._profile else Knowledge()
        direct = not self._me.isdisjoint(map(address, email.to)) if self._me and email.to else None
        signals = Signals(email.contact, known.has_answered(email.sender), direct)
        message = read(email, self._reader, signals, tone, known.voice.tone, self._me)
        return self.answer(message, force, known, gates, candidates)

    def answer(
        self,
        message: Message,
        force: bool = False,
        known: Knowledge | None = None,
        gates: Sequence[Gate] = (),
        candidates: Sequence[str] = (),
    ) -> Explanation:
        """The rest of the flow. Evaluation enters here, so that it reads each message once for several models."""
        known = known or Knowledge()
        experts = [*known.experts, *self._experts]
        ranked = self._ranker.rank(message, candidates) if candidates else score(message, self._by_kind, experts)
        ranked = [one for one in ranked if not (self._only_answers and one.response.kind)]
        evidence = Evidence(message, self.trigger.trigger_score(message), ranked)
        gates = [*gates, *self._policy.on_reading(evidence)]
        reason = None if force else first_closed(gates)
        chosen = [] if reason else ranked[:COUNT] if candidates else select(ranked, message, force, self._model.blocked)
        suggestions = [suggestion(one, known.voice.draft(one.response.text, message.email)) for one in chosen]
        result = Result(reason or ("ok" if chosen else "uncertain"), evidence.trigger_score, suggestions)
        return Explanation(result, message.email, gates, ranked)

    def learn(self, email: AnyEmail, sent: str | Email, id: object = None) -> None:
        """Remember, in the profile, that the user answered this email with `sent`. With an `id`, only once."""
        email = as_email(email)
        if not isinstance(sent, str | Email):
            raise FieldError("sent", "must be a string: the reply that the user sent")
        if self._profile is None:
            raise FieldError("profile", "is missing: learning needs a profile to write to")
        reply = Email(sent, to=[email.sender]) if isinstance(sent, str) else sent
        if learn(self._profile.file, [Lesson(email, reply, id)], self._model.blocked)[NO_TEXT]:
            raise FieldError("sent", "holds no new text")


def _tone(tone: str | None) -> str:
    if tone is not None and tone not in TONES:
        raise FieldError("tone", f"must be one of {', '.join(TONES)}")
    return tone or ""
