"""What the sender wrote. Each line gets a mark, and rules match the marks; in doubt, text stays."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from smartreply.mail.extraction.footers import without_footers
from smartreply.mail.extraction.greetings import split_greeting
from smartreply.mail.extraction.history import own_passages
from smartreply.mail.extraction.inline import inline_answers
from smartreply.mail.extraction.insertions import newest_comment, without_banner, without_patches, without_tracker_lines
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
    has_quote: bool = False


def extract(body: str, html: str, sender: str, recipients: Sequence[str] = ()) -> Extraction:
    """Drop quotes, footers, greeting and signature. The addresses help to tell a name from a word."""
    everything = newest_comment(without_banner(read_lines(body, html)))
    passages = own_passages(everything)
    lines = [line for passage in passages for line in (*without_footers(without_patches(passage)), "")]
    greeted, lines = split_greeting(without_tracker_lines(lines), recipients)
    lines, signed = split_signature(lines, Person(sender))
    text = _GAP.sub("\n\n", "\n".join(lines)).strip()
    # Whoever answers between the quoted lines has not typed into them.
    if text and (len(passages) == 1 or text[-20:] in "\n".join(passages[0])):
        answers = inline_answers(text, everything, html, Person(sender or signed))
        text = "\n\n".join([text, *answers])
    return Extraction(text, greeted, signed, has_quote=sum(map(len, passages)) < len(everything))
