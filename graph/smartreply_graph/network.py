"""The graph of replies and their features.

No edge joins two stances, since shared words would tie "I can" to "I can't", and a question to its answer.
"""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import combinations

import networkx as nx
import numpy as np

from smartreply_graph.canonical import spelt_out, stance
from smartreply_graph.members import Member, ResponseSet
from smartreply_graph.neighbours import neighbours

NEIGHBOURS = 6
MIN_COSINE = 0.5
FEATURE_WEIGHT = 1.0
"""The weight of all the features of one reply together. An identical embedding weighs NEIGHBOUR_WEIGHT."""
NEIGHBOUR_WEIGHT = 1.5
REPLY_WEIGHT = 0.02

Feature = tuple[str, str]
"""A feature node is a stance and an n-gram. A reply's node is its index among the members."""


def build_graph(found: ResponseSet) -> nx.Graph:
    """Replies come first among the nodes. An answer has no edges, nor has what cannot stand alone and is no seed."""
    members, vectors = found.members, found.vectors
    stances = {
        index: stance(member.text)
        for index, member in enumerate(members)
        if member.origin != "answer" and (not member.objection or member.id in found.seeds)
    }
    graph = nx.Graph()
    graph.add_nodes_from(range(len(members)))
    graph.add_weighted_edges_from(_feature_edges({index: _features(members[index]) for index in stances}))
    index_of = {members[index].id: index for index in stances}
    for reply, side in stances.items():
        messages = [index_of[id] for id in members[reply].answers if id in index_of]
        graph.add_weighted_edges_from((reply, m, REPLY_WEIGHT) for m in messages if m != reply and stances[m] == side)
    for side in sorted(set(stances.values())):
        graph.add_weighted_edges_from(_neighbour_edges([i for i in stances if stances[i] == side], vectors))
    return graph


def grams(words: list[str]) -> set[str]:
    """N-grams up to three, and pairs that skip up to three words: "thank * update"."""
    contiguous = {" ".join(words[i : i + n]) for n in (1, 2, 3) for i in range(len(words) - n + 1)}
    return contiguous | {f"{words[i]} * {words[j]}" for i, j in combinations(range(len(words)), 2) if 1 < j - i <= 4}


def _features(member: Member) -> list[Feature]:
    found = grams(spelt_out(member.text).split()) | grams(member.form.split())
    side = stance(member.text)
    return [(side, gram) for gram in sorted(found)]


def _feature_edges(features: dict[int, list[Feature]]) -> Iterator[tuple[int, Feature, float]]:
    """Rare features weigh most, or "thanks" would make one cluster of everything."""
    frequency = Counter(feature for own in features.values() for feature in own)
    for reply, own in features.items():
        rarity = {feature: math.log(1 + len(features) / frequency[feature]) ** 2 for feature in own}
        total = sum(rarity.values())
        yield from ((reply, one, FEATURE_WEIGHT * rarity[one] / total) for one in own if frequency[one] > 1)


def _neighbour_edges(replies: list[int], vectors: np.ndarray) -> Iterator[tuple[int, int, float]]:
    for reply, near in zip(replies, neighbours(vectors[replies], NEIGHBOURS, MIN_COSINE), strict=True):
        for other, cosine in near:
            yield reply, replies[other], NEIGHBOUR_WEIGHT * ((cosine - MIN_COSINE) / (1 - MIN_COSINE)) ** 2
