"""What became of the mail."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

from smartreply.errors import SmartReplyError
from smartreply.mail.mailboxes import Unread
from smartreply_pipelines.preprocessing.drops import Drop
from smartreply_pipelines.preprocessing.tables import SPLITS, VERSION

_OWNERS_SHOWN = 40


def add_counts(counts: Iterable[Counter[str]]) -> Counter[str]:
    total: Counter[str] = Counter()
    for count in counts:
        total.update(count)
    return total


def summarize(counts: Counter[str], owners: Sequence[str], unread: Unread) -> dict[str, Any]:
    pairs, unanswered = ({split: counts[f"{kind} {split}"] for split in SPLITS} for kind in ("pairs", "unanswered"))
    drops = counts + Counter({Drop.REPEATED.name: counts["found"] - counts["pairs"] - counts["unanswered"]})
    return {
        "version": VERSION,
        "owners": list(owners),
        "messages": counts["messages"],
        "dropped": [
            {"step": drop.value[0], "reason": drop.value[1], "count": drops[drop.name]}
            for drop in Drop
            if drops[drop.name]
        ],
        "pairs": pairs,
        "unanswered": unanswered,
        "unread": asdict(unread),
    }


def unread_in(summary: dict[str, Any]) -> Unread:
    return Unread(**summary.get("unread", {}))


def no_replies(counts: Counter[str], unread: Unread) -> SmartReplyError:
    most = max(Drop, key=lambda drop: counts[drop.name])
    dropped = f" ({counts[most.name]:,} dropped: {most.value[1]})" if counts[most.name] else ""
    return SmartReplyError(
        f"no replies found among {counts['messages']:,} messages{dropped}; "
        'include the sent mail, or give a table a "reply" column' + (f". {unread}" if unread else "")
    )


def report(summary: dict[str, Any]) -> str:
    owners = summary["owners"]
    more = f" and {len(owners) - _OWNERS_SHOWN:,} more" if len(owners) > _OWNERS_SHOWN else ""
    shown = ", ".join(owners[:_OWNERS_SHOWN]) or "none found"
    lines = [f"Owner's addresses (set them with --me): {shown}{more}", f"{summary['messages']:>11,}  messages read"]
    lines += [f"{-drop['count']:>11,}  {drop['step']:<12}{drop['reason']}" for drop in summary["dropped"]]
    for kind in ("pairs", "unanswered"):
        splits = ", ".join(f"{count:,} {split}" for split, count in summary[kind].items())
        lines.append(f"{sum(summary[kind].values()):>11,}  {kind:<12}{splits}")
    return "\n".join([*lines, str(unread_in(summary))])
