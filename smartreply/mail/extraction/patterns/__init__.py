"""The wordings that extraction looks for, gathered from the data files beside this one."""

import re
import tomllib
from collections import defaultdict
from pathlib import Path


def _load() -> dict[str, list[str]]:
    merged: dict[str, list[str]] = defaultdict(list)
    for path in sorted(Path(__file__).parent.glob("*.toml")):
        for language in tomllib.loads(path.read_text(encoding="utf-8")).values():
            for name, entries in language.items():
                merged[name] += entries
    return dict(merged)


WORDINGS = _load()

PERSONAL = re.compile(r"\b(?:I|[Mm]y|me)\b(?![-/])|[a-z]\?$")
"""What no program's notice says."""
# In Dutch, "do" is Thursday.
_PROSE = frozenset([*WORDINGS["sentence_word"], "I", "I'm", "I'll"]) - {"do", "i"}


def is_prose(line: str) -> bool:
    return not _PROSE.isdisjoint(line.replace(",", " ").split())


def any_of(*names: str) -> str:
    """A pattern for any entry of the named lists, in any language."""
    return "(?:{})".format("|".join(entry for name in names for entry in WORDINGS[name]))
