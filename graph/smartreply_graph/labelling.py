"""Intents for the replies: propagate from the seeds, fix the confident labels, draw new clusters, and repeat."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace

import networkx as nx
import numpy as np
from scipy import sparse

from smartreply.model.responses import Polarity
from smartreply_graph.canonical import Stance, mood, stance
from smartreply_graph.expander import propagate
from smartreply_graph.members import Intent, Member, ResponseSet
from smartreply_graph.network import build_graph
from smartreply_graph.words import WORDS, opens_with

MIN_SCORE = 0.2
MIN_LEAD = 1.3
"""A confident label scores this many times as much as any of another act."""
MIN_COSINE = 0.6
"""A member is this close to one of its intent's roots, so that a cluster cannot creep away from its meaning."""
MAX_DRAW = 100
MIN_CLUSTER = 3
"""The wordings that a discovered intent needs."""

_POLARITIES: dict[str, Polarity] = {"yes": "positive", "no": "negative"}


def label(found: ResponseSet, blocked: Collection[str] = ()) -> ResponseSet:
    """The set with its members labelled from its seeds. A blocked member founds no new intent."""
    members, seeds = found.members, found.seeds
    weights = nx.to_scipy_sparse_array(build_graph(found), dtype=np.float32, format="csr")
    intents = dict(found.intents)
    roots = {index: seeds[member.id] for index, member in enumerate(members) if member.id in seeds}
    fixed = dict(roots)
    order = _draw_order(members, found.random_seed)
    waiting = [index for index in order if not members[index].objection and members[index].id not in blocked]
    draw_size = min(MAX_DRAW, max(1, len(set(waiting) - set(roots)) // 10))

    fixed |= _confident(found, weights, intents, roots, fixed)
    while waiting := [index for index in waiting if index not in fixed]:
        drawn = _apart(waiting[:draw_size], found.vectors)
        waiting = [index for index in waiting if index not in drawn]
        names = {index: _name(members[index], intents) for index in drawn}
        trial = intents | {name: infer_intent(members[index].text) for index, name in names.items()}
        joined = names | _confident(found, weights, trial, roots | names, fixed | names)
        sizes = Counter(name for index, name in joined.items() for _ in members[index].variants)
        intents |= {name: trial[name] for name in names.values() if sizes[name] >= MIN_CLUSTER}
        roots |= {index: name for index, name in names.items() if name in intents}
        fixed |= {index: name for index, name in joined.items() if name in intents}

    # Scored from the roots alone, since a fixed label would vouch for itself.
    rankings = _rankings(weights, roots, len(members))
    labelled = [_scored(member, fixed.get(i, ""), rankings[i], i in roots) for i, member in enumerate(members)]
    return replace(found, members=labelled, intents=intents)


def infer_intent(text: str) -> Intent:
    """The act and polarity of a reply that no seed explains. In doubt it is neutral."""
    side = stance(text)
    acts = (act for act, openings in WORDS["openings"].items() if opens_with(text, openings))
    act = "ask" if side == "question" else next(acts, "inform")
    intent = Intent(act, _POLARITIES.get(act, "neutral"))
    return intent if _suits(side, intent) else Intent("inform", "neutral")


def _suits(side: Stance, intent: Intent) -> bool:
    if side == "question":
        return intent.act == "ask"
    return intent.polarity != ("positive" if side == "negated" else "negative")


def _confident(
    found: ResponseSet,
    weights: sparse.csr_array,
    intents: Mapping[str, Intent],
    roots: Mapping[int, str],
    fixed: Mapping[int, str],
) -> dict[int, str]:
    """The labels that one propagation gives to replies that have none."""
    moods = {index: mood(found.members[index].text) for index in roots}
    roots_of = defaultdict(list)
    for index, name in roots.items():
        roots_of[name, moods[index]].append(index)
    labels = {}
    for index, ranking in enumerate(_rankings(weights, fixed, len(found.members))):
        if index in fixed or not ranking:
            continue
        text = found.members[index].text
        possible = [
            (name, score)
            for name, score in ranking
            if _suits(stance(text), intents[name])
            and (found.vectors[roots_of[name, mood(text)]] @ found.vectors[index] >= MIN_COSINE).any()
        ]
        for name, score in possible[:1]:
            # Two intents of one act may tie, and either will do.
            rivals = [other for rival, other in possible if intents[rival] != intents[name]]
            if score >= max(MIN_SCORE, MIN_LEAD * max(rivals, default=0), ranking[0][1] / MIN_LEAD):
                labels[index] = name
    return labels


def _rankings(weights: sparse.csr_array, seeds: Mapping[int, str], replies: int) -> list[list[tuple[str, float]]]:
    """Each reply's intents with their scores, the best first."""
    names, columns = np.unique(list(seeds.values()), return_inverse=True)
    one_hot = sparse.csr_array(
        (np.ones(len(seeds), np.float32), (list(seeds), columns)), (weights.shape[0], len(names))
    )
    scores = propagate(weights, one_hot)[:replies].tolil()
    return [
        sorted(zip(names[labels].tolist(), map(float, values), strict=True), key=lambda pair: (-pair[1], pair[0]))
        for labels, values in zip(scores.rows, scores.data, strict=True)
    ]


def _draw_order(members: list[Member], seed: int) -> list[int]:
    """A draw weighted by use. A reply's lot depends on its own id, so more mail leaves the clusters' names alone."""

    def lot(index: int) -> float:
        uniform = int(hashlib.sha256(f"{seed} {members[index].id}".encode()).hexdigest()[:12], 16) / 16**12
        return -(uniform ** (1 / (1 + members[index].count)))

    return sorted(range(len(members)), key=lot)


def _apart(drawn: list[int], vectors: np.ndarray) -> list[int]:
    """Two draws from one cluster would split it, so the second waits for a later round."""
    kept: list[int] = []
    for index in drawn:
        if not (vectors[kept] @ vectors[index] >= MIN_COSINE).any():
            kept.append(index)
    return kept


def _name(root: Member, taken: Collection[str]) -> str:
    name = "_".join(re.findall(r"[^\W_]+", root.form)[:6])
    return f"{name}_{root.id[:4]}" if name in taken else name


def _scored(member: Member, intent: str, ranking: list[tuple[str, float]], root: bool) -> Member:
    runner_up, second = next((pair for pair in ranking if pair[0] != intent), ("", 0.0))
    score = dict(ranking).get(intent, 0.0)
    return replace(member, intent=intent, score=score, runner_up=runner_up, runner_up_score=second, root=root)
