"""How much one message may ask of us. Each limit lies far above real mail; below them, time is linear."""

from smartreply.errors import SmartReplyError

MAX_MESSAGE_BYTES = 64 * 2**20
"""A raw message, attachments included."""
MAX_TEXT_CHARACTERS = 4 * 2**20
"""A plain or HTML body, and therefore also a line."""
MAX_TEXT_BYTES = 16 * 2**20
"""The same, while still encoded."""
MAX_LINES = 200_000
MAX_HEADER_CHARACTERS = 2**20
"""One header; in a raw message, all those of one part together."""
MAX_ENTRIES = 10_000
"""The people in To or in Cc, the headers, their encoded words, and the keys of an email in JSON."""
MAX_TURNS = 200
"""In `thread`. Together they may be as long as one body."""
MAX_MIME_DEPTH = 32
MAX_MIME_PARTS = 2_000
MAX_SIGNED_BYTES = 2**20
"""Opaque S/MIME, which must be unpacked whole."""
MAX_HTML_TAGS = 200_000
MAX_HTML_DEPTH = 2_000
MAX_HTML_ATTRIBUTES = 1_000
"""In one tag."""


class LimitError(SmartReplyError):
    """A message is past a limit."""


def check_limit(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise LimitError(f"the message is past the limit of {limit:,} {what}")
