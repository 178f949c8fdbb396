"""What became of the mail."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from smartreply_pipelines.preprocessing.drops import Drop
from smartreply_pipelines.preprocessing.tables import SPLITS, VERSION

_OWNERS_SHOWN = 40


def add_counts(counts: Iterable[Counter[str]]) -> Counter[str]:
    total: Counter[str] = Counter()
    for count in counts:
        total.update(count)
    return total


def summarize(counts: Counter[str], owners: Sequence[Sequence[str]]) -> dict[str, Any]:
    pairs, unanswered = ({split: counts[f"{kind} {split}"] for split in SPLITS} for kind in ("pairs", "unanswered"))
    drops = counts + Counter({Drop.REPEATED.name: counts["examples"] - sum(pairs.values()) - sum(unanswered.values())})
    return {
        "version": VERSION,
        "owners": [address for addresses in owners for address in addresses],
        "messages": counts["messages"],
        "dropped": [
            {"step": drop.value[0], "reason": drop.value[1], "count": drops[drop.name]}
            for drop in Drop
            if drops[drop.name]
        ],
        "pairs": pairs,
        "unanswered": unanswered,
    }


def report(summary: dict[str, Any]) -> str:
    owners = summary["owners"]
    more = f" and {len(owners) - _OWNERS_SHOWN:,} more" if len(owners) > _OWNERS_SHOWN else ""
    shown = ", ".join(owners[:_OWNERS_SHOWN]) or "none found"
    lines = [f"Owner's addresses (set them with --me): {shown}{more}", f"{summary['messages']:>11,}  messages read"]
    lines += [f"{-drop['count']:>11,}  {drop['step']:<12}{drop['reason']}" for drop in summary["dropped"]]
    for kind in ("pairs", "unanswered"):
        splits = ", ".join(f"{count:,} {split}" for split, count in summary[kind].items())
        lines.append(f"{sum(summary[kind].values()):>11,}  {kind:<12}{splits}")
    return "\n".join(lines)
