"""The response set with a reviewer's decisions applied, and its way into the model."""

import tempfile
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cached_property
from pathlib import Path

from smartreply.errors import SmartReplyError
from smartreply.model.folder import replace_responses
from smartreply.model.responses import Origin, Response
from smartreply.text.secrets import holds_secret
from smartreply.text.tokens import normalize
from smartreply_graph.decisions import Decision, Decisions, Status, locked, read_decisions, write_decisions
from smartreply_graph.labelling import infer_intent
from smartreply_graph.members import Intent, Member, ResponseSet, read_set, write_set
from smartreply_graph.response_set import is_stale, relabel
from smartreply_graph.seeds import seed_responses


@dataclass(frozen=True)
class Reply:
    """A member as it stands after review."""

    member: Member
    text: str
    title: str
    intent: str
    status: Status
    seed: bool
    """Whether it is bundled, or a reviewer made it one."""
    score: float
    """The graph's score for this intent; 0 if a reviewer put it where the graph would not."""

    @property
    def id(self) -> str:
        return self.member.id

    @cached_property
    def wording(self) -> str:
        return wording(self.text)

    @property
    def origin(self) -> Origin:
        """What has a title is an answer, and a sentence that a reviewer reworded is the reviewer's."""
        if self.title or self.member.origin == "answer":
            return "answer"
        is_as_found = self.text == self.member.text or self.wording == wording(self.member.text)
        return self.member.origin if is_as_found else "added"

    @property
    def waits(self) -> bool:
        return bool(self.intent) and self.member.proposed and self.status == "unreviewed"

    @property
    def has_secret(self) -> bool:
        return holds_secret(self.text) or holds_secret(self.title)

    @property
    def answered(self) -> bytes:
        """What a sentence once answered says nothing about one that keeps less than half of its words."""
        if self.origin == "added" and SequenceMatcher(None, self.text.split(), self.member.text.split()).ratio() < 0.5:
            return b""
        return self.member.answered


class Curated:
    """A response set seen through decisions."""

    def __init__(self, found: ResponseSet, decisions: Decisions) -> None:
        self.found, self.decisions = found, decisions
        self._bundled = {response.id: response.intent for response in seed_responses()}
        self._members = {member.id: member for member in found.members}
        self.refresh()

    @classmethod
    def read(cls, work: Path) -> "Curated":
        return cls(read_set(work / "responses"), read_decisions(work))

    def refresh(self) -> None:
        """For a change to the decisions that did not go through `decide`."""
        self.replies: dict[str, Reply] = {}
        self.intents: dict[str, Intent] = {}
        self._ids: dict[str, list[str]] = defaultdict(list)
        for id in self._members | self.decisions.replies:
            self._place(id)

    def reply(self, id: str) -> Reply:
        if id not in self.replies:
            raise SmartReplyError(f"no reply has the id {id!r}; it was deleted, or a build changed the set")
        return self.replies[id]

    def intent(self, name: str) -> Intent:
        if name not in self.intents:
            raise SmartReplyError(f"there is no intent {name!r}")
        return self.intents[name]

    def members_of(self, name: str) -> list[Reply]:
        return [reply for reply in self.replies.values() if reply.intent == name]

    def worded(self, text: str) -> Reply | None:
        """The reply that is worded so at present."""
        ids = self._ids.get(wording(text))
        return self.replies[ids[0]] if ids else None

    def as_found(self, id: str) -> Decision | None:
        """The decision that leaves a reply as the build made it, if a build made it."""
        member = self._members.get(id)
        return _undecided(member) if member and member.origin != "added" else None

    def found_intent(self, member: Member) -> str:
        """A propagation leaves a bundled reply wherever a reviewer had it at the time."""
        return self._bundled.get(member.id, member.intent)

    def decision(self, id: str) -> Decision:
        reply = self.reply(id)
        described = {"title": reply.title, "origin": reply.member.origin, "proposed": reply.member.proposed}
        return self.decisions.replies.get(id, _undecided(reply.member)).model_copy(update=described)

    def decide(self, id: str, decision: Decision | None) -> None:
        """None takes back what was decided, and so deletes a reply that a reviewer wrote."""
        if decision is None or decision == self.as_found(id):
            self.decisions.replies.pop(id, None)
        else:
            self.decisions.replies[id] = decision
        self._place(id)

    def served(self) -> list[Response]:
        allowed = ("approved",) if self.decisions.only_approved else ("approved", "unreviewed")
        # A block holds for the words, whichever reply has come to carry them.
        taken = {reply.wording for reply in self.replies.values() if reply.status == "blocked"}
        responses = []
        for reply in self.replies.values():
            is_allowed = reply.intent and reply.status in allowed and not reply.waits
            if is_allowed and reply.wording not in taken and not reply.has_secret:
                taken.add(reply.wording)
                responses.append(self._response(reply))
        return responses

    def waiting(self) -> list[Reply]:
        """The replies that a build proposed, and that are served once they are approved."""
        return [reply for reply in self.replies.values() if reply.waits]

    def blocked(self) -> list[str]:
        """Every wording of the blocked replies, so that a user's profile cannot bring one back."""
        replies = (reply for reply in self.replies.values() if reply.status == "blocked")
        texts = {text for reply in replies for text in (reply.text, reply.member.text, *reply.member.variants)}
        return sorted(texts)

    def _response(self, reply: Reply) -> Response:
        intent = self.intents[reply.intent]
        # The intent keeps its own act, which so comes back with its polarity.
        neutral_act = "inform" if intent.act in ("yes", "no") else intent.act
        act = {"positive": "yes", "negative": "no"}.get(intent.polarity, neutral_act)
        described = (reply.id, reply.text, reply.intent, act, intent.polarity)
        return Response(*described, reply.member.count, reply.origin, reply.title, reply.answered)

    def _place(self, id: str) -> None:
        if before := self.replies.get(id):
            self._ids[before.wording].remove(id)
        as_found = self.as_found(id)
        if not (decided := self.decisions.replies.get(id, as_found)):
            self.replies.pop(id, None)
            return
        member = self._members.get(id) or Member(id, decided.text)
        if not as_found:
            origin = "added" if decided.origin == "bundled" else decided.origin
            member = replace(member, text=decided.text, origin=origin, proposed=decided.proposed)
        present = self.decisions.present_name
        name = present(decided.intent or self.found_intent(member))
        scores = {present(member.runner_up): member.runner_up_score, present(member.intent): member.score}
        title, seed = decided.title or member.title, decided.seed or id in self._bundled
        reply = self.replies[id] = Reply(member, decided.text, title, name, decided.status, seed, scores.get(name, 0.0))
        self._ids[reply.wording].append(id)
        if name and name not in self.intents:
            known = self.decisions.intents.get(name) or self.found.intents.get(name)
            self.intents[name] = known or infer_intent(decided.text)


def wording(text: str) -> str:
    """Replies that differ only in case and punctuation are one. An emoji or a currency sign makes another."""
    return normalize(text) + "".join(
        sign for sign in text if not sign.isalnum() and unicodedata.category(sign)[0] == "S"
    )


def _undecided(member: Member) -> Decision:
    return Decision(text=member.text, title=member.title, origin=member.origin, proposed=member.proposed)


def served_responses(work: Path) -> list[Response]:
    """The replies that the model of a work folder should offer."""
    return Curated.read(work).served()


def wordings(work: Path) -> dict[str, str]:
    """Every normalized wording of a served reply, with that reply's id."""
    curated = Curated.read(work)
    served = curated.served()
    members = [curated.replies[response.id].member for response in served]
    variants = {normalize(text): member.id for member in members for text in (member.text, *member.variants)}
    return variants | {normalize(response.text): response.id for response in served}


def publish(work: Path, *, only_approved: bool | None = None, trained: Path | None = None) -> None:
    """Bring the decisions into the work folder's model, with new weights if `trained` names a model that has them."""
    with locked(work):
        found, decisions = read_set(work / "responses"), read_decisions(work)
        if only_approved not in (None, decisions.only_approved):
            decisions.only_approved = bool(only_approved)
            write_decisions(decisions, work)
        if trained and is_stale(found, decisions):
            found = relabel(found, decisions)
            write_set(found, work / "responses")
        _install(Curated(found, decisions), work, trained)


def save(curated: Curated, work: Path, *, relabelled: bool = False) -> None:
    """Store the decisions, or else the new labels, together with the model. The caller holds the lock.

    The file is written first and put in place last, so a full disk leaves both as they were.
    """
    home = work / "responses" if relabelled else work
    with tempfile.TemporaryDirectory(prefix=".saving-", dir=home) as folder:
        if relabelled:
            write_set(curated.found, Path(folder))
        else:
            write_decisions(curated.decisions, Path(folder))
        _install(curated, work)
        for file in Path(folder).iterdir():
            file.replace(home / file.name)


def _install(curated: Curated, work: Path, trained: Path | None = None) -> None:
    """A build that stopped before training has no model to change."""
    if trained or (work / "model").exists():
        replace_responses(work / "model", curated.served(), curated.blocked(), weights_from=trained)
