"""What the sender wrote. Each line gets a mark, and rules match the marks; in doubt, text stays."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from smartreply.mail.extraction.footers import without_footers
from smartreply.mail.extraction.greetings import split_greeting
from smartreply.mail.extraction.history import own_passages
from smartreply.mail.extraction.insertions import without_banner, without_patches, without_tracker_lines
from smartreply.mail.extraction.lines import read_lines
from smartreply.mail.extraction.people import Person
from smartreply.mail.extraction.signatures import split_signature

_GAP = re.compile(r"\n\n\n+")


@dataclass(frozen=True)
class Extraction:
    text: str
    greeted: str = ""
    """Whom the greeting names."""
    signed: str = ""
    """The name under the message."""


def extract(body: str, html: str, sender: str, recipients: Sequence[str] = ()) -> Extraction:
    """Drop quotes, footers, greeting and signature. The addresses help to tell a name from a word."""
    lines: list[str] = []
    for passage in own_passages(without_banner(read_lines(body, html))):
        lines += [*without_footers(without_patches(passage)), ""]
    greeted, lines = split_greeting(without_tracker_lines(lines), recipients)
    lines, signed = split_signature(lines, Person(sender))
    return Extraction(_GAP.sub("\n\n", "\n".join(lines)).strip(), greeted, signed)
