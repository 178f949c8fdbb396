"""Before Python 3.11.5, a possessive quantifier on a group matches wrongly."""

import re
from pathlib import Path

import smartreply

POSSESSIVE_GROUP = re.compile(r"(?<!\\)\)(?:[*+?]|\{+[\d,]+\}+)\+")


def test_no_group_is_repeated_possessively() -> None:
    files = [path for kind in ("py", "toml") for path in Path(smartreply.__file__).parent.rglob(f"*.{kind}")]
    assert len(files) > 20
    assert [path.name for path in files if POSSESSIVE_GROUP.search(path.read_text(encoding="utf-8"))] == []
