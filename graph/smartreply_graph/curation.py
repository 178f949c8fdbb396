"""The response set with a reviewer's decisions applied, and its way into the model."""

from dataclasses import dataclass
from pathlib import Path

from smartreply.model.responses import Response
from smartreply.text.tokens import normalize
from smartreply_graph.decisions import Decision, Decisions, Status, locked, read_decisions, write_decisions
from smartreply_graph.labelling import infer_intent
from smartreply_graph.members import Intent, Member, ResponseSet, read_set


@dataclass(frozen=True)
class Reply:
    """A member as it stands after review."""

    member: Member
    text: str
    intent: str
    status: Status
    seed: bool


class Curated:
    def __init__(self, found: ResponseSet, decisions: Decisions) -> None:
        self.found, self.decisions = found, decisions
        members = {member.id: member for member in found.members}
        members |= {id: Member(id, decided.text) for id, decided in decisions.replies.items() if id not in members}
        self.replies = {id: self._decided(member) for id, member in members.items()}
        known = found.intents | decisions.intents
        self.intents: dict[str, Intent] = {}
        for reply in self.replies.values():
            if reply.intent and reply.intent not in self.intents:
                self.intents[reply.intent] = known.get(reply.intent) or infer_intent(reply.text)

    @classmethod
    def read(cls, work: Path) -> "Curated":
        return cls(read_set(work / "responses"), read_decisions(work))

    def served(self) -> list[Response]:
        allowed = ("approved",) if self.decisions.only_approved else ("approved", "unreviewed")
        # A block holds for the words, whichever reply has come to carry them.
        taken = {normalize(reply.text) for reply in self.replies.values() if reply.status == "blocked"}
        responses = []
        for id, reply in self.replies.items():
            if reply.intent and reply.status in allowed and normalize(reply.text) not in taken:
                taken.add(normalize(reply.text))
                intent = self.intents[reply.intent]
                responses.append(
                    Response(id, reply.text, reply.intent, intent.act, intent.polarity, reply.member.count)
                )
        return responses

    def blocked(self) -> list[str]:
        """Every wording of the blocked replies, so that a user's profile cannot bring one back."""
        replies = (reply for reply in self.replies.values() if reply.status == "blocked")
        texts = {text for reply in replies for text in (reply.text, reply.member.text, *reply.member.variants)}
        return sorted(texts)

    def _decided(self, member: Member) -> Reply:
        decided = self.decisions.replies.get(member.id) or Decision(text=member.text)
        intent = self.decisions.present_name(decided.intent or member.intent)
        return Reply(member, decided.text, intent, decided.status, decided.seed)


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
        curated = Curated.read(work)
        changed = only_approved not in (None, curated.decisions.only_approved)
        if changed:
            curated.decisions.only_approved = bool(only_approved)
        install(curated, work, trained)
        if changed:
            write_decisions(curated.decisions, work)


def install(curated: Curated, work: Path, trained: Path | None = None) -> None:
    """The caller holds the lock. A build that stopped before training has no model to change."""
    from smartreply.model.folder import replace_responses

    if trained or (work / "model").exists():
        replace_responses(work / "model", curated.served(), curated.blocked(), weights_from=trained)
