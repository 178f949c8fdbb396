"""Mail's bytes as text."""

import math
from functools import lru_cache

from charset_normalizer import from_bytes
from charset_normalizer.constant import IANA_SUPPORTED
from charset_normalizer.utils import iana_name

# Programs put these labels on whatever they send.
_SAYS_NOTHING = ("ascii", "latin_1", "cp1252", "utf_8")
_WESTERN = ["utf_8", "cp1252", "latin_1"]
# What mail programs mean by a label, where Python means less or nothing.
_MEANT = {"gb2312": "gb18030", "euc_kr": "cp949", "shift_jis": "cp932", "x_sjis": "cp932", "iso_8859_8_i": "iso8859_8"}


def to_text(content: bytes, label: str = "") -> str:
    """UTF-8 if it is that; else what the label says; else Windows-1252. It never fails."""
    codec = _codec(label)
    encodings = ["utf_8"] if codec else _WESTERN
    # The first encoding that fits is taken, however the text then looks.
    fitting = not content.isascii() and from_bytes(
        content, steps=1, chunk_size=32, threshold=math.inf, cp_isolation=encodings, preemptive_behaviour=False
    )
    if fitting:
        return str(min(fitting, key=lambda match: encodings.index(match.encoding)))
    return content.decode(codec or "utf_8", errors="replace")


@lru_cache(64)
def _codec(label: str) -> str:
    """The codec that a label names, or "" if it is unknown or says nothing."""
    name = iana_name(label.lower().replace("windows-", "cp"), strict=False)
    name = _MEANT.get(name, name)
    return name if name in IANA_SUPPORTED and name not in _SAYS_NOTHING else ""
