"""An email as the model has read it. Training and serving both come through here."""

import re
from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import numpy as np

from smartreply.mail.email import Email, Turn
from smartreply.mail.names import known_names
from smartreply.mail.turns import turns_before
from smartreply.model.encoder import load_encoder
from smartreply.model.reader import MOST_WINDOWS, Reader, Reading
from smartreply.model.short_answers import agreeing
from smartreply.model.threads import load_thread_reader
from smartreply.text.anonymize import anonymize
from smartreply.text.ask import find_ask
from smartreply.text.tokens import tokenize
from smartreply.text.tone import register

Made = TypeVar("Made")

READ_CHARACTERS = 4_000
"""How much of a text the trigger and the preference read."""
# "Running ten minutes late", "Lunch?", "Approved (EOM)"; not "Invoice", nor "Re: the plan for May"
_SAYS_IT_ALL = re.compile(r"(?!\s*(?:re|fwd?)\s*:)(?:\s*\S+\s+\S+\s+\S|.*(?:[?!]|\beom\b))", re.IGNORECASE)


class Signals(NamedTuple):
    """The social signals. None is "unknown"."""

    known_contact: bool | None = None
    answered_before: bool | None = None
    direct: bool | None = None


@dataclass(frozen=True, eq=False)
class Message:
    email: Email
    text: str
    reading: Reading
    words: list[str]
    ask_words: list[str]
    """These two are anonymized."""
    signals: Signals
    tone: str
    """That the reply should have, or ""."""
    turns: Sequence[Turn] = ()
    """The new text of the messages before it, oldest first. `reading` takes them into account."""
    _made: dict[Hashable, Any] = field(default_factory=dict)

    def vector(self, text: str | None = None) -> np.ndarray:
        """The unchanged sentence vector of the text, or of a part of it. It costs a pass, so it waits to be asked."""
        return self.once(text or self.text, lambda: load_encoder().encode(text or self.text))

    def once(self, key: Hashable, make: Callable[[], Made]) -> Made:
        if key not in self._made:
            self._made[key] = make()
        return self._made[key]


def subject_and_text(email: Email) -> tuple[str, str]:
    """A message that is all in its subject is read as if that were its text."""
    is_all_in_subject = not email.text and _SAYS_IT_ALL.match(email.subject)
    return ("", email.subject) if is_all_in_subject else (email.subject, email.text)


def read(
    email: Email,
    reader: Reader,
    signals: Signals | None = None,
    tone: str = "",
    usual_tone: str = "",
    me: Collection[str] = (),
    windows: int = MOST_WINDOWS,
) -> Message:
    """Unless a tone is asked for, the reply takes the user's usual one, or else the mail's."""
    subject, text = subject_and_text(email)
    start = text[:READ_CHARACTERS]
    anonymized = anonymize(start, known_names(email))
    words, ask_words = tokenize(anonymized), tokenize(find_ask(anonymized))
    tone = tone or usual_tone or register(email.extraction.greeting, start, email.extraction.closing)
    reading, turns = agreeing(reader.read(subject, text, windows), start), turns_before(email, me)
    if turns:
        reading = load_thread_reader().in_thread(reading, text, turns, windows)
    return Message(email, start, reading, words, ask_words, signals or Signals(), tone, turns)
