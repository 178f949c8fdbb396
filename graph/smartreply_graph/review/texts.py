"""What a reviewer types: checking it, and naming it back."""

import re
import textwrap
import unicodedata
from collections.abc import Sequence

from smartreply.errors import SmartReplyError
from smartreply.model.responses import MAX_CHARACTERS
from smartreply.terminal import printable
from smartreply.text.secrets import holds_secret
from smartreply_graph.curation import Reply

MAX_TITLE = 200
MAX_NAME = 60
SLOTS = ("{when}", "{option}", "{echo}")
# "<name>" and "{day}", but not a help desk's "{{name}}" or "#{name}"
_PLACEHOLDER = re.compile(r"<(?:name|email|url|phone|number|rare|unk|secret)>|(?<![{#])\{\w*\}")


def as_written(text: str) -> str:
    """Only line ends, the encoding of accents and the space around the whole are not the writer's."""
    return unicodedata.normalize("NFC", "\n".join(text.splitlines()).strip())


def reply_text(written: str, *, is_answer: bool = False) -> str:
    """A saved answer may hold anything in brackets, which its desk will know what to do with."""
    text = _checked(as_written(written), "a reply", MAX_CHARACTERS)
    if not any(map(str.isalnum, text)):
        raise SmartReplyError("a reply needs at least one word")
    if not is_answer and (unknown := [found for found in _PLACEHOLDER.findall(text) if found not in SLOTS]):
        raise SmartReplyError(f"nothing would fill in {unknown[0]}; the slots are {', '.join(SLOTS)}")
    return text


def reply_title(written: str) -> str:
    return _checked(" ".join(as_written(written).split()), "a title", MAX_TITLE)


def intent_name(written: str) -> str:
    name = slug(written)
    if not 0 < len(name) <= MAX_NAME:
        raise SmartReplyError(f"an intent's name has 1 to {MAX_NAME} letters and digits")
    return name


def slug(written: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", written.lower()))


def quoted(text: str) -> str:
    return f"“{textwrap.wrap(text, 60, max_lines=1, placeholder='…')[0] if text.strip() else ''}”"


def named(replies: Sequence[Reply]) -> str:
    """The first two, and how many follow."""
    names = [quoted(reply.title or reply.text) for reply in replies[:2]]
    return f"{', '.join(names)} and {len(replies) - 2:,} more" if len(replies) > 2 else " and ".join(names)


def _checked(text: str, what: str, limit: int) -> str:
    if len(text) > limit:
        raise SmartReplyError(f"{what} has at most {limit:,} characters, and this one has {len(text):,}")
    if printable(text) != text:
        raise SmartReplyError(f"{what} cannot hold control characters")
    if holds_secret(text):
        raise SmartReplyError(f"{what} cannot hold a password, a card number or the like")
    return text
