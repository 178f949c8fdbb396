"""The text of a file, as editors and spreadsheets save it."""

import math

from charset_normalizer import from_bytes

from smartreply.errors import SmartReplyError

_ENCODINGS = ["utf_16", "utf_8", "cp1252"]


def decode(content: bytes) -> str:
    """Read UTF-8, UTF-16 or Windows-1252, and drop a byte-order mark. No character is ever replaced."""
    # The first encoding that fits is taken. By how the text looks, a short "£5" would come out as "Â£5".
    fitting = from_bytes(content, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    if not fitting:
        raise SmartReplyError("the text is not in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
    return str(min(fitting, key=lambda match: _ENCODINGS.index(match.encoding)))
