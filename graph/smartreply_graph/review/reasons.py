"""Why the graph put a reply where it is."""

import math
from dataclasses import dataclass
from typing import Any

import networkx as nx

from smartreply_graph.curation import Curated
from smartreply_graph.members import ResponseSet
from smartreply_graph.network import build_graph

FEATURES_SHOWN = 5


@dataclass(frozen=True)
class Reason:
    path: list[tuple[str, bool]]
    """The strongest way to a seed, as labels and whether each is a feature. Empty for a seed."""
    features: list[str]
    """The heaviest features that it shares with others of its intent."""


class Reasons:
    def __init__(self, found: ResponseSet) -> None:
        self._members = found.members
        self._graph = build_graph(found)

    def within(self, curated: Curated, intent: str) -> dict[str, Reason]:
        """The reasons of an intent's members, by id."""
        ids = {reply.id for reply in curated.members_of(intent)}
        own = {index: member for index, member in enumerate(self._members) if member.id in ids}
        roots = {index for index, member in own.items() if member.root}
        paths = nx.multi_source_dijkstra_path(self._graph, roots, weight=_length) if roots else {}
        return {
            member.id: Reason([self._step(node) for node in paths.get(index, [])[-2::-1]], self._features(index, own))
            for index, member in own.items()
        }

    def _step(self, node: Any) -> tuple[str, bool]:
        return (node[1], True) if isinstance(node, tuple) else (self._members[node].text, False)

    def _features(self, reply: int, siblings: dict[int, Any]) -> list[str]:
        edges = self._graph[reply]
        shared = [one for one in edges if isinstance(one, tuple) and len(siblings.keys() & self._graph[one]) > 1]
        return [gram for _, gram in sorted(shared, key=lambda one: -edges[one]["weight"])[:FEATURES_SHOWN]]


def _length(_start: Any, _end: Any, edge: dict[str, float]) -> float:
    return math.log1p(1 / edge["weight"])
