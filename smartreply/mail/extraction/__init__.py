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
    greeting: str = ""
    closing: str = ""
    """As they were written. The closing is the sign-off and the name, without the rest of a signature."""


def extract(body: str, html: str, sender: str, recipients: Sequence[str] = ()) -> Extraction:
    """Drop quotes, footers, greeting and signature. The addresses help to tell a name from a word."""
    everything = newest_comment(without_banner(read_lines(body, html)))
    passages = own_passages(everything)
    lines = [line for passage in passages for line in (*without_footers(without_patches(passage)), "")]
    whole = without_tracker_lines(lines)
    greeted, rest = split_greeting(whole, recipients)
    lines, signed = split_signature(rest, Person(sender))
    text = _GAP.sub("\n\n", "\n".join(lines)).strip()
    # Whoever answers between the quoted lines has not typed into them.
    if text and (len(passages) == 1 or text[-20:] in "\n".join(passages[0])):
        answers = inline_answers(text, everything, html, Person(sender or signed))
        text = "\n\n".join([text, *answers])
    return Extraction(text, greeted, signed, sum(map(len, passages)) < len(everything), *_frame(whole, rest, lines))


def _frame(*stages: list[str]) -> tuple[str, str]:
    """The greeting and the closing, from the lines with both, without the first, and without either."""
    whole, rest, bare = ("\n".join(lines).strip() for lines in stages)
    below = rest.removeprefix(bare).strip().split("\n", 4) if rest.startswith(bare) else []
    closing = "\n".join([line.strip() for line in below if line.strip()][:2])
    return whole.removesuffix(rest).strip(), closing.partition("--")[0].strip()
