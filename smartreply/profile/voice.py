"""How a user greets, signs off and sounds."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from smartreply.mail.addressees import sender_name
from smartreply.mail.email import Email
from smartreply.profile.store import TIMES_TO_JOIN, Example
from smartreply.text.secrets import holds_secret
from smartreply.text.tone import register

NAME = "{name}"
RECENT, LONGEST = 200, 80


class Voice(NamedTuple):
    greeting: str = ""
    """Such as "Hey {name},"."""
    closing: str = ""
    tone: str = ""

    def draft(self, text: str, answering: Email) -> str:
        """The whole reply. A saved answer that greets or signs off by itself is not greeted or signed twice."""
        if not (self.greeting or self.closing):
            return text
        name, own = sender_name(answering)[:1], Email(text).extraction
        greeting = self.greeting.replace(NAME, name[0]) if name else re.sub(rf",? ?{NAME}", "", self.greeting)
        # "Dear," and a lone comma are no greetings.
        greets = re.search(r"\w", greeting) and not re.fullmatch(r"(?i)dear\W*", greeting) and not own.greeting
        return "\n\n".join(filter(None, [greeting if greets else "", text, "" if own.closing else self.closing]))


def voice_of(sent: Email) -> Voice:
    """Of one reply. Nobody's name is kept but the user's own."""
    parts = sent.extraction
    greeting = parts.greeting.replace(parts.greeted, NAME) if parts.greeted else parts.greeting
    is_general = not parts.greeted or NAME in greeting
    greeting, closing = (
        part if len(part) <= LONGEST and not holds_secret(part) else "" for part in (greeting, parts.closing)
    )
    return Voice(greeting if is_general else "", closing, register(parts.greeting, sent.text, parts.closing))


def usual_voice(examples: Sequence[Example]) -> Voice:
    """The commonest greeting, closing and tone of the latest replies, which may each be none."""

    def usual(part: str) -> str:
        counts = Counter(getattr(example, part) for example in examples[-RECENT:])
        return next((value for value, count in counts.most_common(1) if count >= TIMES_TO_JOIN), "")

    return Voice(*map(usual, Voice._fields))
