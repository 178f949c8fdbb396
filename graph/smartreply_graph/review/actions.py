"""What a reviewer can do. Each action checks its input and changes only the decisions."""

import re
from collections.abc import Iterable

from smartreply.errors import SmartReplyError
from smartreply.model.responses import SLOT, Polarity, response_id
from smartreply.text.tokens import normalize
from smartreply_graph.curation import Curated, Reply
from smartreply_graph.decisions import Decision, Status
from smartreply_graph.labelling import infer_intent
from smartreply_graph.members import Intent
from smartreply_graph.seeds import seed_descriptions

MAX_TEXT = 200
MAX_NAME = 60
_PLACEHOLDER = re.compile(r"<(?:name|email|url|phone|number|rare|unk)>|\{[^{}]*\}")


def set_status(curated: Curated, ids: Iterable[str], status: Status) -> None:
    """To approve a reply is to approve it in its intent, so the graph no longer moves it."""
    for reply in map(curated.reply, ids):
        if status != "approved":
            _decide(curated, reply, status=status)
        elif reply.intent:
            _decide(curated, reply, status=status, intent=_pin(curated, reply))
        else:
            raise SmartReplyError(f"“{reply.text}” has no intent; move it to one first")


def make_seed(curated: Curated, ids: Iterable[str]) -> None:
    for reply in map(curated.reply, ids):
        set_status(curated, [reply.member.id], "approved")
        _decide(curated, reply, seed=True)


def reword(curated: Curated, id: str, text: str) -> None:
    text = reply_text(text)
    if curated.id_of(text) not in (None, id):
        raise SmartReplyError(f"“{text}” is a reply already")
    _decide(curated, curated.reply(id), text=text)


def move(curated: Curated, ids: Iterable[str], name: str) -> None:
    """A new name makes a new intent, like the one that the first reply came from."""
    name = curated.decisions.present_name(intent_name(name))
    for reply in map(curated.reply, ids):
        if name not in seed_descriptions():
            origin = curated.intents.get(reply.intent) or infer_intent(reply.text)
            curated.decisions.intents[name] = curated.intents.get(name, origin)
        _decide(curated, reply, intent=name)


def split(curated: Curated, ids: list[str], name: str) -> None:
    """The replies seed a new intent, which draws their like after them at the next propagation."""
    _require_unused(curated, intent_name(name))
    move(curated, ids, name)
    make_seed(curated, [id for id in ids if curated.reply(id).status != "blocked"])


def add(curated: Curated, text: str, name: str) -> str:
    """Approve a reply in an intent, whether or not the set has it. Returns its id."""
    text = reply_text(text)
    id = curated.id_of(text) or response_id(text)
    decided = curated.decisions.replies.get(id) or Decision(text=text)
    curated.decide(id, decided.model_copy(update={"text": text, "status": "approved"}))
    move(curated, [id], name)
    return id


def rename(curated: Curated, old: str, name: str) -> None:
    name = intent_name(name)
    if name != old:
        if curated.decisions.merged.get(name) == old:
            del curated.decisions.merged[name]
        _require_unused(curated, name)
        curated.decisions.intents[name] = curated.intent(old)
        _redirect(curated, old, name)


def merge(curated: Curated, old: str, name: str) -> None:
    name = intent_name(name)
    if name == old:
        raise SmartReplyError(f"{old} cannot be merged into itself")
    if {curated.intent(old).polarity, curated.intent(name).polarity} == {"positive", "negative"}:
        raise SmartReplyError(f"of {old} and {name}, one is a yes and one a no; set the polarity first")
    _keep_together(curated, name)
    _redirect(curated, old, name)


def set_polarity(curated: Curated, name: str, polarity: Polarity) -> None:
    intent = curated.intent(name)
    if intent.polarity != polarity:
        _keep_together(curated, name)
        act = {"positive": "yes", "negative": "no", "neutral": "inform"}[polarity]
        curated.intents[name] = curated.decisions.intents[name] = Intent(act, polarity)


def reply_text(written: str) -> str:
    text = " ".join(written.split())
    if not normalize(text).strip(" ?"):
        raise SmartReplyError("a reply needs at least one word")
    if len(text) > MAX_TEXT:
        raise SmartReplyError(f"a reply has at most {MAX_TEXT} characters, and this one has {len(text):,}")
    if not text.replace("\u200d", "").isprintable():  # The joiner is part of many emoji.
        raise SmartReplyError("a reply cannot hold control characters")
    if placeholder := _PLACEHOLDER.search(text.replace(SLOT, "", 1)):
        raise SmartReplyError(f"nothing would fill in {placeholder[0]}; the only slot is one {SLOT}")
    return text


def intent_name(written: str) -> str:
    name = "_".join(re.findall(r"[^\W_]+", written.lower()))
    if not 0 < len(name) <= MAX_NAME:
        raise SmartReplyError(f"an intent's name has 1 to {MAX_NAME} letters and digits")
    return name


def _decide(curated: Curated, reply: Reply, **changes: object) -> None:
    decided = curated.decisions.replies.get(reply.member.id) or Decision(text=reply.text)
    curated.decide(reply.member.id, decided.model_copy(update=changes))


def _pin(curated: Curated, reply: Reply) -> str:
    """The name that holds a reply in its intent. A discovered intent is recorded, as no later build need find it."""
    if reply.intent not in seed_descriptions():
        curated.decisions.intents[reply.intent] = curated.intent(reply.intent)
    decided = curated.decisions.replies.get(reply.member.id)
    return (decided and decided.intent) or reply.member.intent


def _keep_together(curated: Curated, name: str) -> None:
    """A decision about a discovered intent is one about these replies, whatever a later build calls them."""
    if name not in seed_descriptions():
        for reply in curated.members_of(name):
            if reply.member.intent not in seed_descriptions():
                _decide(curated, reply, intent=_pin(curated, reply))


def _redirect(curated: Curated, old: str, new: str) -> None:
    _keep_together(curated, old)
    decisions = curated.decisions
    decisions.intents.pop(old, None)
    decisions.merged = {first: new if name == old else name for first, name in decisions.merged.items()} | {old: new}


def _require_unused(curated: Curated, name: str) -> None:
    if name in curated.decisions.merged:
        raise SmartReplyError(f"{name} is an earlier name of {curated.decisions.merged[name]}; choose another")
    if name in curated.intents:
        raise SmartReplyError(f"there is an intent {name} already")
