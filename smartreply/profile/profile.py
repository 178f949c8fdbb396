"""A user's profile, as it serves one model."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from smartreply.errors import SmartReplyError
from smartreply.mail.addresses import address
from smartreply.model.folder import load_starter
from smartreply.model.model import Model
from smartreply.profile.memory import Habits, Memory
from smartreply.profile.store import reading, salted
from smartreply.profile.voice import Voice, usual_voice
from smartreply.scoring.answers import Answers
from smartreply.scoring.experts import Expert


class Knowledge(NamedTuple):
    """What a profile has to say at one moment."""

    memory: Memory = Memory()
    experts: tuple[Expert, ...] = ()
    contacts: frozenset[str] = frozenset()
    voice: Voice = Voice()

    def has_answered(self, sender: str) -> bool | None:
        return salted(self.memory.salt, address(sender)) in self.contacts if address(sender) and self.contacts else None


class Profile:
    def __init__(self, file: Path, model: Model) -> None:
        if not file.parent.is_dir():
            raise SmartReplyError(f"cannot keep the profile {file}: there is no folder {file.parent}")
        self.file, self._model, self._known = file, model, Knowledge()
        self.current()

    def current(self) -> Knowledge:
        """Other processes may have written. Threads may race here: each gets a whole, current view."""
        known = self._known
        with reading(self.file) as store:
            memory = known.memory.caught_up(store) if store else Knowledge().memory
        if memory is not known.memory:
            known = self._known = self._knowledge(memory)
        return known

    def _knowledge(self, memory: Memory) -> Knowledge:
        bundled = load_starter().responses
        # A reviewer may have renamed a kind's intent, or blocked all of it.
        served = {response.kind: response for response in reversed(self._model.responses) if response.kind}
        own = [reply for reply in memory.own_replies() if reply.id not in self._model.blocked]
        kinds = {response.kind for response in bundled}
        wordings = [
            replace(reply, kind=reply.intent, intent=like.intent, act=like.act, polarity=like.polarity)
            for reply in own
            if (like := served.get(reply.intent))
        ]
        experts: list[Expert] = [Answers([reply for reply in own if reply.intent not in kinds])]
        if memory.examples:
            keys = {response.id: response.key for response in (*self._model.responses, *bundled)}
            experts.append(Habits(memory, keys, wordings))
        contacts = frozenset(example.contact for example in memory.examples if example.contact)
        return Knowledge(memory, tuple(experts), contacts, usual_voice(memory.examples))
