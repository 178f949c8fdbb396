"""Intents for the replies: propagate from the seeds, fix the confident labels, draw new clusters, and repeat."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import chain

import networkx as nx
import numpy as np
from scipy import sparse

from smartreply.model.responses import Polarity
from smartreply_graph.canonical import Stance, mood, stance
from smartreply_graph.expander import propagate
from smartreply_graph.members import Intent, Member, ResponseSet
from smartreply_graph.naming import intent_name, slug, unused
from smartreply_graph.neighbours import PARAPHRASE, Neighbour, neighbours
from smartreply_graph.network import build_graph
from smartreply_graph.words import WORDS, opens_with

MIN_SCORE = 0.1
MIN_LEAD = 1.3
"""A confident label scores this many times as much as any of another act."""
MIN_COSINE = 0.72
"""A member is this close to one of its intent's roots, so that a cluster cannot creep away from its meaning."""
MAX_ROOT_COSINE = 0.65
"""Two roots that were drawn any closer would split one cluster."""
MAX_DRAW = 100
MIN_CLUSTER = 3
"""The wordings that a discovered intent needs, and one more for every REPLIES_PER_WORDING that were mined."""
REPLIES_PER_WORDING = 8_000

_GROWTH = 3
_NEIGHBOURS_COUNTED = 40
_ACTS = {"thanks": "thanks", "apology": "apologize", "promise": "commit", "request": "request"}
_POLARITIES: dict[str, Polarity] = {"yes": "positive", "no": "negative"}


def label(found: ResponseSet, blocked: Collection[str] = ()) -> ResponseSet:
    """The set with its members labelled from its seeds. A blocked member founds no new intent."""
    members, labels = found.members, _Labels(found)
    needed = MIN_CLUSTER + found.replies // REPLIES_PER_WORDING
    labels.grow()
    waiting = [i for i, member in enumerate(members) if _may_found(member) and i not in labels.fixed]
    near = labels.neighbours_among(waiting)
    waiting = [index for index in waiting if members[index].id not in blocked]
    while drawn := labels.draw(waiting, near, needed):
        waiting = [index for index in waiting if index not in drawn]
        labels.found_intents(drawn, near, needed)
    return labels.result()


def infer_intent(text: str) -> Intent:
    """The act and polarity of a reply that no seed explains. In doubt it is neutral."""
    side = stance(text)
    acts = (act for act, openings in WORDS["openings"].items() if opens_with(text, openings))
    marked = (_ACTS[mark] for mark in mood(text) if mark in _ACTS)
    act = "ask" if side == "question" else next(chain(acts, marked), "inform")
    intent = Intent(act, _POLARITIES.get(act, "neutral"))
    return intent if _suits(side, intent) else Intent("inform", "neutral")


class _Labels:
    """The labels fixed so far, by member index. Until it is named, a drawn intent goes by its root's id."""

    def __init__(self, found: ResponseSet) -> None:
        self._found, self._members, self._vectors = found, found.members, found.vectors
        self._weights = nx.to_scipy_sparse_array(build_graph(found), dtype=np.float32, format="csr")
        self._moods = [mood(member.text) for member in found.members]
        self._stances = [stance(member.text) for member in found.members]
        self._intents = dict(found.intents)
        self._roots = {i: found.seeds[one.id] for i, one in enumerate(found.members) if one.id in found.seeds}
        self._drawn: list[int] = []
        self.fixed = dict(self._roots)

    def grow(self) -> None:
        for _ in range(_GROWTH):
            if not (new := self._confident()):
                break
            self.fixed |= new

    def neighbours_among(self, indices: list[int]) -> dict[int, list[Neighbour]]:
        """For each, the others that could join an intent drawn around it."""
        found = neighbours(self._vectors[indices], _NEIGHBOURS_COUNTED, MIN_COSINE)
        return {
            index: [(indices[i], cosine) for i, cosine in near if self._moods[indices[i]] == self._moods[index]]
            for index, near in zip(indices, found, strict=True)
        }

    def draw(self, waiting: list[int], near: Mapping[int, list[Neighbour]], needed: int) -> list[int]:
        """The most typical unlabelled wordings, far enough from each other and from the earlier roots."""
        typicality = {}
        for index in waiting:
            free = [(other, cosine) for other, cosine in [(index, 1.0), *near[index]] if other not in self.fixed]
            if index not in self.fixed and sum(len(self._members[other].variants) for other, _ in free) >= needed:
                typicality[index] = sum(cosine**4 * np.sqrt(1 + self._members[other].count) for other, cosine in free)
        drawn: list[int] = []
        for index in sorted(typicality, key=lambda index: -typicality[index]):
            if len(drawn) < MAX_DRAW and not self._is_near(index, self._drawn + drawn, MAX_ROOT_COSINE):
                drawn.append(index)
        return drawn

    def found_intents(self, drawn: list[int], near: Mapping[int, list[Neighbour]], needed: int) -> None:
        """Propagate from the drawn roots too, and keep those that gather enough wordings."""
        names = {index: self._members[index].id for index in drawn}
        self._intents |= {name: infer_intent(self._members[index].text) for index, name in names.items()}
        self._roots |= names
        # One seed alone is drowned out where many replies are alike, so its paraphrases start out with it.
        close = sorted((cosine, other, index) for index in drawn for other, cosine in near[index])
        self.fixed = (
            {other: names[index] for cosine, other, index in close if cosine >= PARAPHRASE} | self.fixed | names
        )
        self.grow()
        sizes = Counter(name for index, name in self.fixed.items() for _ in self._members[index].variants)
        small = {name for name in names.values() if sizes[name] < needed}
        self._roots = {index: name for index, name in self._roots.items() if name not in small}
        self.fixed = {index: name for index, name in self.fixed.items() if name not in small}
        self._drawn += [index for index in drawn if index in self._roots]

    def result(self) -> ResponseSet:
        intents, names = dict(self._found.intents), {}
        wordings: dict[str, list[str]] = defaultdict(list)
        for index, name in self.fixed.items():
            wordings[name] += self._members[index].variants
        for root in (self._members[index] for index in self._drawn):
            intent = self._intents[root.id]
            names[root.id] = intent_name(intent.act, root.text, wordings[root.id], intents)
            intents[names[root.id]] = intent
        roots = {index: names.get(name, name) for index, name in self._roots.items()}
        fixed = {index: names.get(name, name) for index, name in self.fixed.items()}
        for index, member in enumerate(self._members):
            if member.origin == "answer" and index not in roots:
                roots[index] = fixed[index] = unused(slug(member.title), intents)
                intents[roots[index]] = Intent("inform", "neutral")
        # Scored from the roots alone, since a fixed label would vouch for itself.
        rankings = self._rankings(roots)
        members = [_scored(one, fixed.get(i, ""), rankings[i], i in roots) for i, one in enumerate(self._members)]
        return replace(self._found, members=members, intents=intents)

    def _confident(self) -> dict[int, str]:
        """The labels that one propagation gives to replies that have none."""
        roots_of = defaultdict(list)
        for index, name in self._roots.items():
            roots_of[name].append(index)
        labels = {}
        for index, ranking in enumerate(self._rankings(self.fixed)):
            if index in self.fixed or not ranking or ranking[0][1] < MIN_SCORE:
                continue
            possible = [
                (name, score)
                for name, score in ranking
                if _suits(self._stances[index], self._intents[name])
                and self._is_near(index, roots_of[name], MIN_COSINE)
            ]
            for name, score in possible[:1]:
                # Two intents of one act may tie, and either will do.
                rivals = [other for rival, other in possible if self._intents[rival] != self._intents[name]]
                if score >= max(MIN_SCORE, MIN_LEAD * max(rivals, default=0), ranking[0][1] / MIN_LEAD):
                    labels[index] = name
        return labels

    def _is_near(self, index: int, others: list[int], cosine: float) -> bool:
        """Whether one of the others has the same mood, and at least this cosine."""
        alike = [other for other in others if self._moods[other] == self._moods[index]]
        return bool(alike) and bool((self._vectors[alike] @ self._vectors[index] >= cosine).any())

    def _rankings(self, seeds: Mapping[int, str]) -> list[list[tuple[str, float]]]:
        """Each reply's intents with their scores, the best first."""
        names, columns = np.unique(list(seeds.values()), return_inverse=True)
        shape = self._weights.shape[0], len(names)
        one_hot = sparse.csr_array((np.ones(len(seeds), np.float32), (list(seeds), columns)), shape)
        scores = propagate(self._weights, one_hot)[: len(self._members)].tolil()
        return [
            sorted(zip(names[labels].tolist(), map(float, values), strict=True), key=lambda pair: (-pair[1], pair[0]))
            for labels, values in zip(scores.rows, scores.data, strict=True)
        ]


def _may_found(member: Member) -> bool:
    return member.origin == "mined" and not member.objection


def _suits(side: Stance, intent: Intent) -> bool:
    if side == "question":
        return intent.act == "ask"
    return intent.polarity != ("positive" if side == "negated" else "negative")


def _scored(member: Member, intent: str, ranking: list[tuple[str, float]], root: bool) -> Member:
    runner_up, second = next((pair for pair in ranking if pair[0] != intent), ("", 0.0))
    score = dict(ranking).get(intent, 0.0)
    return replace(member, intent=intent, score=score, runner_up=runner_up, runner_up_score=second, root=root)
