"""Answers that the sender typed into the quoted message, where no `>` sets them apart."""

import re
from contextlib import suppress

from smartreply.mail.extraction.footers import without_footers
from smartreply.mail.extraction.greetings import split_greeting
from smartreply.mail.extraction.history import first_quote, headings, read_marks
from smartreply.mail.extraction.html import emphasized
from smartreply.mail.extraction.people import Person
from smartreply.mail.extraction.signatures import split_signature
from smartreply.mail.limits import LimitError
from smartreply.text.sentences import sentences

_WHERE = r"(?:below|in-?\s?line|in\s(?:red|blue|green|bold|caps|capitals|(?:the|your)\s(?:text|body|e?mail)))\b"
_POINTS_BELOW = re.compile(rf"\b{_WHERE}")
# "My answers are below", "see inline"; not "see below" or "Bob's comments below", which point to someone else's words.
_ANNOUNCES = re.compile(
    r"(?:\b(?:my|our)\s(?:\w+\s)?(?:comment|note|thought|remark|feedback|answer|response|repl)\w*"
    r"|(?<!['’]s\s)(?<!\bhis\s)(?<!\bher\s)(?<!their\s)(?<!your\s)(?<!the\s)\b(?:answer(?:s|ed)|respon(?:ses|ded)|replie[sd])\b"
    rf"|\b(?:see|comments?)(?=\s(?:below\s)?in))[^.?!]{{0,40}}?\b{_WHERE}(?!:\s*\w)"
)
# "[AL] Yes", "Ann: yes", "Is it free? --> Yes"
_TAG = re.compile(r"[\[(<]([^\W\d][\w .]{0,30})[\])>]:? *|(?:^|(?<=[.?!] ))(?:([^\W\d]\w{1,20}) ?[:>-]|[-=>]+>) *")
_SHOUTED = re.compile(r"(?:^|(?<=[.?!] ))[A-Z][^a-z]{9,300}$|(?<=\? )[A-Z]{2}[^a-z]{0,300}$")
_MOST_LINES = 300


def inline_answers(note: str, lines: list[str], html: str, sender: Person) -> list[str]:
    """The answers that a short note points to. Unless a name or a style marks them, all but the questions stays."""
    note = note[-300:].lower()
    heading, quote = first_quote(lines) if _POINTS_BELOW.search(note) else (None, [])
    author = Person(heading.fields.get("from", "") if heading else "")
    is_own = len(sender.words) > 1 and {*sender.words} <= {*author.words}
    if not quote or is_own or (heading and heading.forwards):
        return []
    older = next(headings(quote, read_marks(quote)), None)
    _, quote = split_greeting(without_footers(quote[: older.start if older else None][:_MOST_LINES]), [])
    quote = _unwrapped(split_signature(quote, author)[0])
    tagged = [answer for line in quote if (answer := _tagged(line, sender))]
    if tagged or not _ANNOUNCES.search(note):
        return tagged
    shouted = [found[0] for line in quote if (found := _SHOUTED.search(line[-400:]))]
    said = sentences("\n\n".join(quote))
    first = next((at for at, sentence in enumerate(said) if sentence.endswith("?")), 0)
    unmarked = [sentence for sentence in said[first:] if not sentence.endswith("?")]
    return _styled(quote, html) or (shouted if re.search(r"\bcap(?:s|itals)\b", note) else []) or unmarked


def _unwrapped(lines: list[str]) -> list[str]:
    joined: list[str] = []
    for above, line in zip(["", *lines], lines, strict=False):
        is_rest = 60 < len(above) < 80 and above[-1] not in "?:" and not _TAG.match(line)
        joined.append(" ".join(f"{joined.pop() if is_rest else ''} {line}".split()))
    return [line for line in joined if line]


def _tagged(line: str, sender: Person) -> str:
    tags = (tag for tag in _TAG.finditer(line[:2_000]) if not tag.lastindex or sender.is_called(tag[tag.lastindex]))
    return next((line[tag.end() :] for tag in tags), "")


def _styled(quote: list[str], html: str) -> list[str]:
    """The ends of lines in another colour or weight than the one that the quote opens in."""
    runs = []
    with suppress(LimitError):
        runs = emphasized(html) if html and quote else []
    usual = {style for style, text in runs if text.startswith(quote[0][:20]) or quote[0][:40] in text}
    answers = [text for style, text in runs if text and style not in usual]
    found = (max((text for text in answers if line.rstrip("*").endswith(text)), key=len, default="") for line in quote)
    return list(filter(None, found))
