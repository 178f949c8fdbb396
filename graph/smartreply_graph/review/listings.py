"""What the pages list, and in which order."""

import zlib
from collections import defaultdict
from dataclasses import dataclass

from smartreply_graph.curation import Curated, Reply
from smartreply_graph.members import Intent
from smartreply_graph.seeds import seed_descriptions


@dataclass(frozen=True)
class Summary:
    name: str
    intent: Intent
    origin: str
    """"seeded", "discovered", or "yours" for one that a reviewer made."""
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


def queue(curated: Curated) -> list[Reply]:
    """The unreviewed replies, by use times doubt."""
    waiting = [reply for reply in curated.replies.values() if reply.intent and reply.status == "unreviewed"]
    return sorted(waiting, key=lambda reply: -(1 + reply.member.count) * _doubt(reply))


def uncovered(curated: Curated) -> list[Reply]:
    """Frequent sentences that no intent took, those that open most replies first."""
    left = [reply for reply in curated.replies.values() if not reply.intent]
    return sorted(left, key=lambda reply: (reply.status == "blocked", -reply.member.count))


def search(curated: Curated, query: str) -> list[Reply]:
    words = query.casefold().replace("’", "'").split()
    texts = {id: " ".join([r.text, r.intent, *r.member.variants]).casefold() for id, r in curated.replies.items()}
    found = [curated.replies[id] for id, text in texts.items() if all(word in text for word in words)]
    return sorted(found, key=lambda reply: -reply.member.count)


def coverage(curated: Curated) -> float:
    """The share of training replies that open with a served reply."""
    return sum(response.count for response in curated.served()) / max(1, curated.found.replies)


def _doubt(reply: Reply) -> float:
    """A seed is as good as certain. A discovered intent's root has a high score, and only its own word for it."""
    if reply.seed:
        return 0.01
    return 1.0 if reply.member.root else 1 - max(0.0, reply.score - reply.member.runner_up_score)
