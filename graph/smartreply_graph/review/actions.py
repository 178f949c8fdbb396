"""What a reviewer can do. Each action checks its input and changes only the decisions."""

import hashlib
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, count

from smartreply.errors import SmartReplyError
from smartreply.model.responses import Polarity, response_id
from smartreply_graph.curation import Curated, Reply
from smartreply_graph.decisions import Decision, Status
from smartreply_graph.labelling import infer_intent
from smartreply_graph.members import Intent
from smartreply_graph.review.texts import MAX_NAME, intent_name, named, quoted, reply_text, reply_title, slug
from smartreply_graph.seeds import seed_descriptions


def set_status(curated: Curated, ids: Iterable[str], status: Status) -> None:
    """To approve a reply is to approve it in its intent, so the graph no longer moves it. Only such a one is a seed."""
    for reply in map(curated.reply, ids):
        if status == "approved":
            if not reply.intent:
                raise SmartReplyError(f"{named([reply])} has no intent; move it to one first")
            _decide(curated, reply, status=status, intent=_pin(curated, reply))
        elif _is_only_approved(curated, reply):
            _decide(curated, reply, status=status, seed=False, intent="")
        else:
            _decide(curated, reply, status=status, seed=False)


def make_seed(curated: Curated, ids: Iterable[str]) -> None:
    for reply in map(curated.reply, ids):
        set_status(curated, [reply.id], "approved")
        _decide(curated, reply, seed=True)


def reword(curated: Curated, id: str, text: str, title: str = "") -> None:
    """The reply is pinned, since later mail may lack the wording by which the graph placed it."""
    reply, title = curated.reply(id), reply_title(title)
    text = reply_text(text, is_answer=bool(title) or reply.member.origin == "answer")
    if text != reply.text:
        _require_new(curated, text, besides=id)
    _decide(curated, reply, text=text, title=title or reply.member.title, intent=_pin(curated, reply))


def move(curated: Curated, ids: Iterable[str], name: str) -> None:
    """A new name makes a new intent, like the one that the first reply came from. An uncovered reply is approved."""
    name = curated.decisions.present_name(intent_name(name))
    for reply in map(curated.reply, ids):
        if name not in curated.intents:
            like = curated.found.intents.get(name) or curated.intents.get(reply.intent) or infer_intent(reply.text)
            curated.decisions.intents[name] = like
        status = "approved" if not reply.intent and reply.status == "unreviewed" else reply.status
        _decide(curated, reply, intent=_first_name(curated, name), status=status)


def split(curated: Curated, ids: list[str], name: str) -> None:
    """The replies seed a new intent, which draws their like after them at the next propagation."""
    _require_unused(curated, intent_name(name))
    blocked = {id for id in ids if curated.reply(id).status == "blocked"}
    move(curated, ids, name)
    make_seed(curated, [id for id in ids if id not in blocked])


def add(curated: Curated, text: str, name: str, title: str = "", *, is_answer: bool = False) -> str:
    """Approve a new reply in an intent, and return its id. An answer without an intent gets one of its own."""
    title = reply_title(title)
    is_answer = is_answer or bool(title)
    text = reply_text(text, is_answer=is_answer)
    _require_new(curated, text)
    # Its usual id may belong to a reply that has been reworded since.
    others = (hashlib.sha256(f"{number} {text}".encode()).hexdigest()[:12] for number in count())
    id = next(id for id in chain([response_id(text)], others) if id not in curated.replies)
    if is_answer and not name:
        name = own_intent(curated, title or text)
    curated.decide(id, Decision(text=text, title=title, origin="answer" if is_answer else "added"))
    move(curated, [id], name)
    return id


def own_intent(curated: Curated, topic: str, like: Intent | None = None) -> str:
    """Only one reply of an intent is suggested at a time, so each answer has its own: neither a yes nor a no."""
    stem = slug(slug(" ".join(topic.split()[:6]))[: MAX_NAME - 6]) or "answer"
    taken = (curated.intents, curated.found.intents, curated.decisions.merged)
    names = chain([stem], (f"{stem}_{number}" for number in count(2)))
    name = next(name for name in names if not any(name in table for table in taken))
    curated.intents[name] = curated.decisions.intents[name] = like or Intent("inform", "neutral")
    return name


def take_back(curated: Curated, ids: Iterable[str]) -> None:
    for reply in map(curated.reply, ids):
        as_found = curated.as_found(reply.id)
        twin = as_found and reply.text != as_found.text and curated.worded(as_found.text)
        if twin and twin.id != reply.id:
            raise SmartReplyError(f"{named([reply])} was {named([twin])}, which is another reply now")
        curated.decide(reply.id, None)


def rename(curated: Curated, old: str, name: str) -> None:
    name, intent = intent_name(name), curated.intent(old)
    if name != old:
        if curated.decisions.merged.get(name) != old:
            _require_unused(curated, name)
        curated.decisions.intents[name] = intent
        _redirect(curated, old, name)


def merge(curated: Curated, old: str, name: str) -> None:
    name = intent_name(name)
    if name == old:
        raise SmartReplyError(f"{old} cannot be merged into itself")
    if {curated.intent(old).polarity, curated.intent(name).polarity} == {"positive", "negative"}:
        raise SmartReplyError(f"of {old} and {name}, one is a yes and one a no; set the polarity first")
    _keep_together(curated, name)
    _redirect(curated, old, name)


def restore(curated: Curated, old: str) -> None:
    """Take back the renaming or merging of an intent."""
    if old not in curated.decisions.merged:
        raise SmartReplyError(f"{old} is neither renamed nor merged")
    name = curated.decisions.merged[old]
    if name in curated.intents and _first_name(curated, name) == old:
        rename(curated, name, old)
    else:
        del curated.decisions.merged[old]
        curated.refresh()


def set_polarity(curated: Curated, name: str, polarity: Polarity) -> None:
    intent = curated.intent(name)
    if intent.polarity != polarity:
        _keep_together(curated, name)
        curated.intents[name] = curated.decisions.intents[name] = replace(intent, polarity=polarity)


def _decide(curated: Curated, reply: Reply, **changes: object) -> None:
    curated.decide(reply.id, curated.decision(reply.id).model_copy(update=changes))


def _pin(curated: Curated, reply: Reply) -> str:
    """The name that holds a reply in its intent."""
    return curated.decision(reply.id).intent or curated.found_intent(reply.member)


def _is_only_approved(curated: Curated, reply: Reply) -> bool:
    """Whether nothing but its approval holds it in its intent."""
    as_found = curated.as_found(reply.id)
    if not as_found or reply.status != "approved" or (reply.text, reply.title) != (as_found.text, as_found.title):
        return False
    return reply.intent == curated.found_intent(reply.member)


def _keep_together(curated: Curated, name: str) -> None:
    """A decision about a discovered intent is one about these replies, whatever a later build calls them."""
    bundled = seed_descriptions()
    for reply in curated.members_of(name):
        if (pin := _pin(curated, reply)) not in bundled:
            _decide(curated, reply, intent=pin)


def _first_name(curated: Curated, name: str) -> str:
    """Decisions call a renamed intent by its first name, so that the renaming can be taken back alone."""
    earlier = [old for old, new in curated.decisions.merged.items() if new == name]
    return earlier[0] if len(earlier) == 1 and not _is_in_use(curated, name) else name


def _is_in_use(curated: Curated, name: str) -> bool:
    """Whether the graph or a decision calls an intent so, and not only a renaming."""
    return name in curated.found.intents or any(one.intent == name for one in curated.decisions.replies.values())


def _redirect(curated: Curated, old: str, new: str) -> None:
    _keep_together(curated, old)
    decisions = curated.decisions
    merged = {name: new if present == old else present for name, present in decisions.merged.items()}
    if _is_in_use(curated, old):
        merged[old] = new
    decisions.merged = {name: present for name, present in merged.items() if name != present}
    curated.refresh()


def _require_new(curated: Curated, text: str, besides: str = "") -> None:
    if (twin := curated.worded(text)) and twin.id != besides:
        where = f"in {twin.intent}" if twin.intent else "under Uncovered"
        raise SmartReplyError(f"{quoted(twin.text)} is a reply already, {twin.status} {where}")


def _require_unused(curated: Curated, name: str) -> None:
    if name in curated.decisions.merged:
        raise SmartReplyError(f"{name} is an earlier name of {curated.decisions.merged[name]}; choose another")
    if name in curated.intents:
        raise SmartReplyError(f"there is an intent {name} already")
