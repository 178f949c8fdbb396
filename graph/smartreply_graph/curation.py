"""The response set with a reviewer's decisions applied, and its way into the model."""

from dataclasses import dataclass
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
    intent: str
    status: Status
    seed: bool
    """Whether it is bundled, or a reviewer made it one."""
    score: float
    """The graph's score for this intent; 0 if a reviewer put it where the graph would not."""

    @property
    def origin(self) -> Origin:
        """A sentence that a reviewer reworded is the reviewer's."""
        is_as_found = self.member.origin == "answer" or normalize(self.text) == normalize(self.member.text)
        return self.member.origin if is_as_found else "added"

    @property
    def waits(self) -> bool:
        return bool(self.intent) and self.member.proposed and self.status == "unreviewed"


class Curated:
    """A response set seen through decisions."""

    def __init__(self, found: ResponseSet, decisions: Decisions) -> None:
        self.found, self.decisions = found, decisions
        self.replies: dict[str, Reply] = {}
        self.intents: dict[str, Intent] = {}
        self._ids: dict[str, str] = {}
        self._bundled = {response.id for response in seed_responses()}
        members = {member.id: member for member in found.members}
        members |= {id: Member(id, decided.text) for id, decided in decisions.replies.items() if id not in members}
        for member in members.values():
            self._place(member)

    @classmethod
    def read(cls, work: Path) -> "Curated":
        return cls(read_set(work / "responses"), read_decisions(work))

    def reply(self, id: str) -> Reply:
        if id not in self.replies:
            raise SmartReplyError(f"no reply has the id {id!r}; a build may have changed the set")
        return self.replies[id]

    def intent(self, name: str) -> Intent:
        if name not in self.intents:
            raise SmartReplyError(f"there is no intent {name!r}")
        return self.intents[name]

    def members_of(self, name: str) -> list[Reply]:
        return [reply for reply in self.replies.values() if reply.intent == name]

    def id_of(self, text: str) -> str | None:
        """The reply that is worded so at present."""
        id = self._ids.get(normalize(text))
        return id if id and normalize(self.replies[id].text) == normalize(text) else None

    def decide(self, id: str, decision: Decision) -> None:
        member = self.replies[id].member if id in self.replies else Member(id, decision.text)
        self.decisions.replies[id] = decision
        if member.form and decision == Decision(text=member.text):  # It says nothing that the graph does not.
            del self.decisions.replies[id]
        self._place(member)

    def served(self) -> list[Response]:
        allowed = ("approved",) if self.decisions.only_approved else ("approved", "unreviewed")
        # A block holds for the words, whichever reply has come to carry them.
        taken = {normalize(reply.text) for reply in self.replies.values() if reply.status == "blocked"}
        responses = []
        for reply in self.replies.values():
            is_allowed = reply.intent and reply.status in allowed and not reply.waits
            if is_allowed and normalize(reply.text) not in taken and not holds_secret(reply.text):
                taken.add(normalize(reply.text))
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
        member, intent = reply.member, self.intents[reply.intent]
        described = (member.id, reply.text, reply.intent, intent.act, intent.polarity)
        return Response(*described, member.count, reply.origin, member.title, member.answered)

    def _place(self, member: Member) -> None:
        decided = self.decisions.replies.get(member.id) or Decision(text=member.text)
        present = self.decisions.present_name
        name = present(decided.intent or member.intent)
        scores = {present(member.runner_up): member.runner_up_score, present(member.intent): member.score}
        seed = decided.seed or member.id in self._bundled
        self.replies[member.id] = Reply(member, decided.text, name, decided.status, seed, scores.get(name, 0.0))
        self._ids[normalize(decided.text)] = member.id
        if name and name not in self.intents:
            known = self.decisions.intents.get(name) or self.found.intents.get(name)
            self.intents[name] = known or infer_intent(decided.text)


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
        install(found, decisions, work, trained)


def install(found: ResponseSet, decisions: Decisions, work: Path, trained: Path | None = None) -> None:
    """The caller holds the lock. A build that stopped before training has no model to change."""
    if is_stale(found, decisions):
        found = relabel(found, decisions)
        write_set(found, work / "responses")
    if trained or (work / "model").exists():
        curated = Curated(found, decisions)
        replace_responses(work / "model", curated.served(), curated.blocked(), weights_from=trained)
