"""The labelled mail that the shipped model learns from: model-written mail, and labels for public Enron mail."""

import hashlib
import json
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from smartreply.errors import SmartReplyError
from smartreply.mail.email import Email
from smartreply.mail.mailboxes import read_mail
from smartreply.mail.quotes import quoted_original
from smartreply.model.heads import RISKS
from smartreply_graph.seeds import seed_responses

FOLDER = Path(__file__).parents[1] / "starter_corpus"
THREADS = FOLDER / "threads"
"""Its labels hang on the earlier turns, which the reader does not see."""
VALIDATION_PERCENT = 7


@dataclass(frozen=True)
class LabelledMail:
    email: Email
    fits: Sequence[str] = ()
    """The intents that fit, best first."""
    silence: str | None = None
    replies: Sequence[str] = ()
    """The very wordings that fit, where the label gives them."""
    options: Sequence[str] | None = None
    """The days, times or things that the sender offers, in their words; None if the label does not list them."""
    kind: str = "real"

    @property
    def is_validation(self) -> bool:
        """By subject, so that a thread, or a mail and its twin, stay on one side."""
        topic = re.sub(r"^(\s*(re|fwd?):)+", "", self.email.subject.lower()).strip()
        return zlib.crc32((topic or self.email.body).encode()) % 100 < VALIDATION_PERCENT


def written_mail(folder: Path = FOLDER) -> Iterator[LabelledMail]:
    intents = {response.text: response.intent for response in seed_responses()}
    for file in sorted(folder.glob("*.jsonl")):
        for fields in map(json.loads, file.read_bytes().splitlines()):
            fields.setdefault("fits", list(dict.fromkeys(intents[reply] for reply in fields.get("replies", ()))))
            email = Email(fields.pop("body"), fields.pop("subject"), thread=fields.pop("thread", ()))
            yield LabelledMail(email, **fields)


def real_mail(enron: Iterable[Path]) -> Iterator[LabelledMail]:
    """A label's key is a hash of the Message-ID, with ">" if it is about the original that the message quotes."""
    labels = {key: names for key, *names in map(str.split, (FOLDER / "enron-labels.txt").read_text().splitlines())}
    for email in (item.email for item in read_mail(enron) if item.email):
        key = hashlib.sha256(email.header("message-id").encode()).hexdigest()[:12]
        for mark in ("", ">"):
            if (names := labels.pop(key + mark, None)) and (mail := quoted_original(email) if mark else email):
                mail = Email(mail.body, mail.subject or email.subject, mail.sender, mail.to)
                yield LabelledMail(mail, silence=names[0]) if names[0] in RISKS else LabelledMail(mail, names)
    if labels:
        raise SmartReplyError(f"{len(labels):,} labelled messages are missing; give the whole Enron maildir")
