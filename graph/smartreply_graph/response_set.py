"""The `responses` stage of a build: seeds and frequent sentences in, replies with intents out."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from smartreply.errors import SmartReplyError
from smartreply.model.encoder import load_encoder
from smartreply_graph.canonical import spelt_out
from smartreply_graph.decisions import Decisions, locked, read_decisions
from smartreply_graph.labelling import infer_intent, label
from smartreply_graph.members import Intent, ResponseSet, read_set, write_set
from smartreply_graph.mining import gather, given_members, link_replies, read_wordings
from smartreply_graph.seeds import seed_responses


def build_response_set(preprocessed: Path | None, out: Path, *, seed: int = 0) -> None:
    """Write the set into `out`, from the seeds alone if there is no mail. Decisions beside `out` add their seeds."""
    out.mkdir(parents=True, exist_ok=True)
    members, replies = given_members({response.id: response.text for response in seed_responses()}, "bundled"), 0
    if preprocessed:
        earlier_ids = _earlier_ids(out) | read_decisions(out.parent).replies.keys()
        members, replies = link_replies(gather(members, read_wordings(preprocessed), earlier_ids), preprocessed)
    vectors = embed(member.text for member in members)
    members = [replace(member, position=xy) for member, xy in zip(members, _map(vectors, seed), strict=True)]
    with locked(out.parent):
        write_set(relabel(ResponseSet(members, vectors, replies, seed), read_decisions(out.parent)), out)


def relabel(found: ResponseSet, decisions: Decisions) -> ResponseSet:
    """Propagate from the bundled seeds and the reviewer's."""
    seeds, intents = _seeds(decisions)
    # A reply that a reviewer wrote is a member only while it is a seed.
    kept = [index for index, member in enumerate(found.members) if member.variants or member.id in seeds]
    members, vectors = [found.members[index] for index in kept], found.vectors[kept]
    known = {member.id for member in members}
    if new := {id: decisions.replies[id].text for id in seeds if id not in known and id in decisions.replies}:
        members, vectors = members + given_members(new), np.vstack([vectors, embed(new.values())])
    blocked = {id for id, decided in decisions.replies.items() if decided.status == "blocked"}
    return label(replace(found, members=members, vectors=vectors, intents=intents, seeds=seeds), blocked)


def is_stale(found: ResponseSet, decisions: Decisions) -> bool:
    """Whether some labels came from a seed that has since been moved or taken back."""
    return not found.seeds.items() <= _seeds(decisions)[0].items()


def _seeds(decisions: Decisions) -> tuple[dict[str, str], dict[str, Intent]]:
    """The intent of each seed, and those intents. Bundled ones keep their names here, so a merge can be undone."""
    responses = seed_responses()
    seeds = {response.id: response.intent for response in responses}
    bundled = {response.intent: Intent(response.act, response.polarity) for response in responses}
    first_names = {new: old for old, new in decisions.merged.items() if old in bundled and new not in bundled}
    intents = dict(bundled)
    for id, decided in decisions.replies.items():
        name = first_names.get(decided.intent, decided.intent)
        # An intent that has no bundled seeds is held together by the replies that a reviewer put in it.
        if name and (decided.seed or id in seeds or (name not in bundled and decided.status != "blocked")):
            seeds[id] = name
            intents.setdefault(name, decisions.intents.get(decisions.present_name(name)) or infer_intent(decided.text))
    return seeds, intents


def embed(texts: Iterable[str]) -> np.ndarray:
    return load_encoder().encode_all(list(map(spelt_out, texts)))


def _earlier_ids(out: Path) -> set[str]:
    with suppress(SmartReplyError):  # A missing or damaged set is about to be replaced.
        return {member.id for member in read_set(out).members}
    return set()


def _map(vectors: np.ndarray, seed: int) -> list[list[float]]:
    """Places in the unit square, near for similar replies."""
    from sklearn.manifold import TSNE
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):  # On a busy machine, its threads spend longer waiting for each other than working.
        points = TSNE(perplexity=15, max_iter=400, random_state=seed).fit_transform(vectors)
    return ((points - points.min(axis=0)) / np.ptp(points, axis=0)).astype(float).round(3).tolist()
