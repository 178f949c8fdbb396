"""The starter corpus: model-written mail, each with its fitting replies or its reason for silence."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from smartreply.mail.email import Email
from smartreply.mail.names import known_names
from smartreply.model.features import Message
from smartreply.text.anonymize import anonymize

FOLDER = Path(__file__).parents[1] / "starter_corpus"
VALIDATION_PERCENT = 15


@dataclass(frozen=True)
class StarterMail:
    kind: str
    subject: str
    body: str
    replies: Sequence[str] = ()
    """Seeded replies that fit, best first."""
    silence: str | None = None

    @property
    def is_validation(self) -> bool:
        return zlib.crc32(self.body.encode()) % 100 < VALIDATION_PERCENT

    def message(self) -> Message:
        email = Email(self.body)
        return Message(email.text, anonymize(email.text, known_names(email)), self.subject)


def read_corpus() -> tuple[list[StarterMail], list[StarterMail]]:
    """The training mail and the validation mail."""
    lines = (line for file in sorted(FOLDER.glob("*.jsonl")) for line in file.read_bytes().splitlines())
    mails = [StarterMail(**json.loads(line)) for line in lines]
    return [mail for mail in mails if not mail.is_validation], [mail for mail in mails if mail.is_validation]
