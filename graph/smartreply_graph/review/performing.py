"""An action as the page sends it: checked against what the page showed, performed, and told back in words."""

import hashlib
from typing import Literal

from pydantic import BaseModel

from smartreply.errors import SmartReplyError
from smartreply.model.responses import Polarity
from smartreply_graph.curation import Curated, Reply
from smartreply_graph.review import actions
from smartreply_graph.review.editing import StaleError
from smartreply_graph.review.texts import intent_name, named, quoted

OnReplies = Literal["approve", "block", "clear", "seed", "reword", "move", "split", "take_back"]
OnIntent = Literal["add", "rename", "merge", "restore", "polarity"]


class Action(BaseModel):
    kind: Literal[OnReplies, OnIntent]
    seen: dict[str, str] = {}
    """The replies that it is for, by id, each with the state that the page showed."""
    intent: str = ""
    text: str = ""
    """The new wording, or the other intent's name."""
    title: str = ""
    polarity: Polarity = "neutral"


def state(reply: Reply) -> str:
    """Changes with whatever a reviewer decides about the reply."""
    shown = (reply.text, reply.title, reply.intent, reply.status, reply.seed)
    return hashlib.sha256(ascii(shown).encode()).hexdigest()[:10]


def perform(curated: Curated, action: Action) -> str:
    """Returns what was done."""
    replies = [curated.reply(id) for id in action.seen]
    if changed := [reply for reply in replies if state(reply) != action.seen[reply.id]]:
        now = f"{quoted(changed[0].text)} is now {changed[0].status} in {changed[0].intent or 'Uncovered'}"
        raise StaleError(f"changed elsewhere, so nothing was saved: {now}")
    return _on_replies(curated, action, replies) if replies else _on_intent(curated, action)


def _on_replies(curated: Curated, action: Action, replies: list[Reply]) -> str:
    spared = ""
    if action.kind in ("approve", "seed") and len(replies) > 1:  # Only the reply's own turn lifts its block.
        blocked = [reply for reply in replies if reply.status == "blocked"]
        replies = [reply for reply in replies if reply.status != "blocked"]
        if not replies:
            raise SmartReplyError("those are blocked; clear them first, or approve them one at a time")
        spared = f"; left {named(blocked)} blocked" if blocked else ""
    ids, names = [reply.id for reply in replies], named(replies)
    match action.kind:
        case "approve":
            actions.set_status(curated, ids, "approved")
            return f"approved {names}{spared}"
        case "block":
            actions.set_status(curated, ids, "blocked")
            return f"blocked {names}"
        case "clear":
            actions.set_status(curated, ids, "unreviewed")
            return f"cleared {names}"
        case "seed":
            actions.make_seed(curated, ids)
            return f"made a seed of {names}{spared}"
        case "reword" if len(ids) == 1:
            actions.reword(curated, ids[0], action.text, action.title)
            return f"reworded {names}"
        case "move":
            curated.intent(name := intent_name(action.text))  # A slip of the finger must not found an intent.
            actions.move(curated, ids, name)
            return f"moved {names} to {name}"
        case "split":
            actions.split(curated, ids, action.text)
            return f"split {names} off as {intent_name(action.text)}"
        case "take_back":
            actions.take_back(curated, ids)
            return f"took back the decisions on {names}" if curated.replies.keys() & ids else f"deleted {names}"
    raise SmartReplyError(f"{action.kind} does not apply to {len(ids)} replies")


def _on_intent(curated: Curated, action: Action) -> str:
    name = action.intent
    match action.kind:
        case "add":
            if name:
                curated.intent(name)
            reply = curated.reply(actions.add(curated, action.text, name, action.title, is_answer=not name))
            return f"added {named([reply])} to {reply.intent}"
        case "rename":
            actions.rename(curated, name, action.text)
            return f"renamed {name} to {intent_name(action.text)}"
        case "merge":
            actions.merge(curated, name, action.text)
            return f"merged {name} into {intent_name(action.text)}"
        case "restore":
            actions.restore(curated, name)
            return f"restored {name}"
        case "polarity":
            actions.set_polarity(curated, name, action.polarity)
            return f"made {name} {action.polarity}"
    raise SmartReplyError(f"{action.kind} needs a reply")
