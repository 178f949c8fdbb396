"""What the pages list, and in which order."""

import zlib
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, get_args
from urllib.parse import urlencode

from pydantic import BaseModel, PositiveInt

from smartreply_graph.curation import Curated, Reply
from smartreply_graph.members import Intent
from smartreply_graph.response_set import is_stale
from smartreply_graph.seeds import seed_descriptions

OriginFilter = Literal["mail", "mined", "answer", "added", "bundled", "all"]
StatusFilter = Literal["unreviewed", "waiting", "approved", "blocked", "all"]


class View(BaseModel):
    """What a page's address asks for."""

    q: str = ""
    origin: OriginFilter = "mail"
    status: StatusFilter = "unreviewed"
    rows: PositiveInt = 200
    keep: str = ""
    """The ids that were decided on this page. They stay listed, so that no row moves up under the next key."""

    def query(self, **changes: object) -> str:
        return urlencode(self.model_copy(update=changes).model_dump(exclude_defaults=True, exclude={"keep"}))

    def admits(self, reply: Reply) -> bool:
        is_from_mail = reply.member.origin in ("mined", "answer")
        origin = self.origin in ("all", reply.origin) or (self.origin == "mail" and is_from_mail)
        status = self.status in ("all", reply.status) or (self.status == "waiting" and reply.waits)
        return origin and status and bool(reply.intent or reply.status == "blocked")


@dataclass(frozen=True)
class Summary:
    name: str
    intent: Intent
    origin: str
    """"seeded", "discovered", "answer", or "yours" for one that a reviewer made."""
    description: str
    replies: list[Reply]
    """By label score."""

    @property
    def traffic(self) -> int:
        return sum(reply.member.count for reply in self.replies)

    @property
    def reviewed(self) -> int:
        return sum(reply.status != "unreviewed" for reply in self.replies)

    @property
    def example(self) -> str:
        return max(self.replies, key=lambda reply: (reply.status != "blocked", reply.member.count)).text

    @property
    def colour(self) -> str:
        """Intents of one act are shades of one hue; a yes is green and a no is red."""
        act, name = zlib.crc32(self.intent.act.encode()), zlib.crc32(self.name.encode())
        hue = {"positive": 140, "negative": 5}.get(self.intent.polarity, (45, 190, 215, 240, 270, 300)[act % 6])
        return f"hsl({hue + name % 25 - 12} {55 + name % 4 * 8}% {38 + name // 25 % 5 * 6}%)"


def summaries(curated: Curated) -> dict[str, Summary]:
    """Every intent, the most used first."""
    members = defaultdict(list)
    for reply in curated.replies.values():
        members[reply.intent].append(reply)
    descriptions = {curated.decisions.present_name(name): when for name, when in seed_descriptions().items()}
    descriptions |= {name: when for name, when in seed_descriptions().items() if name in descriptions}
    found = []
    for name, intent in curated.intents.items():
        replies = sorted(members[name], key=lambda reply: -reply.score)
        drawn = any(reply.score and reply.member.root and not reply.seed for reply in replies)
        origin = "seeded" if name in descriptions else "discovered" if drawn else "yours"
        if origin != "seeded" and all(reply.origin == "answer" for reply in replies):
            origin = "answer"
        found.append(Summary(name, intent, origin, descriptions.get(name, ""), replies))
    return {summary.name: summary for summary in sorted(found, key=lambda summary: -summary.traffic)}


def landmarks(curated: Curated) -> list[tuple[str, float, float]]:
    """Names for the map: the most used intents, at their most used replies, wherever a name has room."""
    placed: dict[str, tuple[str, float, float]] = {}
    for reply in sorted(curated.replies.values(), key=lambda reply: -reply.member.count):
        if reply.intent and reply.member.position and reply.intent not in placed:
            x, y = reply.member.position
            has_room = all(abs(x - left) > 0.25 or abs(y - top) > 0.1 for _, left, top in placed.values())
            if has_room and 0.08 < x < 0.92:
                placed[reply.intent] = reply.intent, x, y
    return list(placed.values())


def queue(curated: Curated, view: View) -> list[list[Reply]]:
    """Replies by intent. The mail's own intents come before the bundled ones, and the most used first."""
    groups = defaultdict(list)
    for reply in _listed(curated, view, view.admits):
        groups[reply.intent or reply.id].append(reply)
    bundled = {curated.decisions.present_name(name) for name in seed_descriptions()}
    return sorted(groups.values(), key=lambda group: (group[0].intent in bundled, -sum(r.member.count for r in group)))


def filters(curated: Curated, view: View) -> dict[str, dict[str, int]]:
    """How many replies the queue would list, for each value of each filter."""
    choices = {"origin": get_args(OriginFilter), "status": get_args(StatusFilter)}
    return {
        name: {
            value: sum(map(view.model_copy(update={name: value}).admits, curated.replies.values())) for value in each
        }
        for name, each in choices.items()
    }


def uncovered(curated: Curated, view: View) -> list[Reply]:
    """Frequent sentences that no intent took."""
    return _listed(curated, view, lambda reply: not reply.intent)


def decided(curated: Curated, view: View) -> list[Reply]:
    return _listed(curated, view, lambda reply: reply.id in curated.decisions.replies)


def search(curated: Curated, view: View) -> list[Reply]:
    words = _folded(view.q).split()

    def matches(reply: Reply) -> bool:
        text = _folded(" ".join([reply.text, reply.title, reply.intent, *reply.member.variants]))
        return all(word in text for word in words)

    return _listed(curated, view, matches)


def has_other_seeds(curated: Curated) -> bool:
    """Whether a seed was made, moved or taken back since the graph last ran."""
    made = {id for id, decided in curated.decisions.replies.items() if decided.seed}
    return is_stale(curated.found, curated.decisions) or not made <= curated.found.seeds.keys()


def _listed(curated: Curated, view: View, admits: Callable[[Reply], bool]) -> list[Reply]:
    """The most used first. No decision changes that order."""
    kept = set(view.keep.split(","))
    replies = (reply for reply in curated.replies.values() if reply.id in kept or admits(reply))
    return sorted(replies, key=lambda reply: -reply.member.count)


def _folded(text: str) -> str:
    return text.casefold().translate(str.maketrans("‘’“”", "''\"\""))
