"""Which of the preprocessed rows are used. Every choice hangs on a row's id, so it is the same each time."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from smartreply.message import Signals
from smartreply_pipelines.preprocessing.tables import read_rows, read_summary

UNANSWERED_PER_PAIR = 0.6
FEW = 500
"""So few unanswered messages are all used."""
MOST_PAIRS = {"train": 50_000, "validation": 2_000, "test": 2_000}
"""Of a larger corpus, a sample of this size is used. It bounds the time and the memory of training."""


def sampled_rows(preprocessed: Path, split: str) -> Iterator[dict[str, Any]]:
    """A split's rows, with fewer unanswered ones, since encoding is the costly part of a build."""
    summary = read_summary(preprocessed)
    pairs, unanswered = (max(summary[kind].get(split, 0), 1) for kind in ("pairs", "unanswered"))
    wanted = min(pairs, MOST_PAIRS[split])
    kept = {True: wanted / pairs, False: min(max(UNANSWERED_PER_PAIR * wanted, FEW) / unanswered, 1)}
    shown = _shares_with_signals_shown(preprocessed)
    for row in read_rows(preprocessed, "examples"):
        answered = row["reply"] is not None
        if row["split"] == split and _draw("keep", row) < kept[answered]:
            hidden = not _has_signals(row) or _draw("show", row) >= shown[answered]
            yield row | {"stands_for": 1 / kept[answered]} | dict.fromkeys(Signals._fields if hidden else ())


def _shares_with_signals_shown(preprocessed: Path) -> dict[bool, float]:
    """Mail recovered from a quote has fewer headers and was always answered, so unknown signals would give the label
    away. Hiding them in the other class too makes them equally often unknown in both."""
    rows = read_rows(preprocessed, "examples", ["reply_words", *Signals._fields])
    counts = Counter((row["reply_words"] is not None, _has_signals(row)) for row in rows)
    known = {kind: counts[kind, True] / max(counts[kind, True] + counts[kind, False], 1) for kind in (True, False)}
    return {kind: min(known.values()) / share if share else 0.0 for kind, share in known.items()}


def _has_signals(row: dict[str, Any]) -> bool:
    return all(row[signal] is not None for signal in Signals._fields)


def _draw(purpose: str, row: dict[str, Any]) -> float:
    return int.from_bytes(hashlib.sha256(f"{purpose} {row['id']}".encode()).digest()[:4]) / 2**32
