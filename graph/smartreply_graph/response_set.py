"""The `responses` stage of a build: seeds and the mail's replies in, replies with intents out."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from smartreply.errors import SmartReplyError
from smartreply.model.responses import response_id
from smartreply_graph.answers import as_answers, distinctive, outside, recurring_replies
from smartreply_graph.decisions import Decisions, locked, read_decisions
from smartreply_graph.exchanges import read_sample, with_messages
from smartreply_graph.labelling import infer_intent, label
from smartreply_graph.members import Intent, Member, ResponseSet, read_set, write_set
from smartreply_graph.mining import Vectors, embed, gather, given_members, link_replies, recurring, tally
from smartreply_graph.positions import with_positions
from smartreply_graph.seeds import seed_responses


def build_response_set(preprocessed: Path | None, out: Path, *, seed: int = 0) -> None:
    """Write the set into `out`, from the seeds alone if there is no mail. Decisions beside `out` add their seeds."""
    out.mkdir(parents=True, exist_ok=True)
    members, replies = given_members({response.id: response.text for response in seed_responses()}, "bundled"), 0
    vectors = Vectors()
    if preprocessed:
        earlier = dict.fromkeys(read_decisions(out.parent).replies, "") | _earlier_titles(out)
        members, replies = _mine(members, preprocessed, earlier, vectors)
    found = ResponseSet(members, vectors.of(member.text for member in members), replies, seed)
    with locked(out.parent):
        write_set(with_positions(relabel(found, read_decisions(out.parent))), out)


def _mine(
    seeds: list[Member], preprocessed: Path, earlier: Mapping[str, str], vectors: Vectors
) -> tuple[list[Member], int]:
    """The seeds, sentences and answers, and the number of replies that were mined."""
    sample = read_sample(preprocessed)
    bundled = {seed.id for seed in seeds}
    wordings = tally(sample, bundled)
    groups = distinctive(recurring_replies(sample.exchanges, earlier), wordings, [seed.text for seed in seeds], vectors)
    groups = [(text, uses) for text, uses in groups if response_id(text) not in bundled]
    answers = as_answers(groups, sample, earlier)
    ids = {answer.id for answer, _ in answers}
    wordings = {text: one for text, one in outside(groups, wordings).items() if response_id(text) not in ids}
    found = gather(seeds, recurring(wordings, bundled, vectors), earlier, vectors) + answers
    uses = {member.id: own for member, own in found if member.id not in bundled and not member.objection}
    return with_messages(link_replies(found), uses), len(sample.exchanges)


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


def _earlier_titles(out: Path) -> dict[str, str]:
    """The ids of the last build's members, with the titles of those that have one."""
    with suppress(SmartReplyError):  # A missing or damaged set is about to be replaced.
        return {member.id: member.title for member in read_set(out).members}
    return {}
