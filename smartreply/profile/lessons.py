"""Writing to a profile: the replies that a user sent, and their saved answers."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from smartreply.mail.addressees import sender_name
from smartreply.mail.addresses import address
from smartreply.mail.email import Email
from smartreply.mail.names import known_names
from smartreply.mail.saved_answers import SavedAnswer
from smartreply.message import READ_CHARACTERS, subject_and_text
from smartreply.model.encoder import load_encoder
from smartreply.model.folder import load_starter
from smartreply.model.kinds import with_vectors
from smartreply.model.matching import MOST_WORDS, Matcher, opener
from smartreply.model.responses import MAX_CHARACTERS, Origin, Response, packed, response_id
from smartreply.profile.store import TIMES_TO_JOIN, Example, Store, salted, writing
from smartreply.profile.voice import voice_of
from smartreply.text.anonymize import anonymize
from smartreply.text.privacy import is_profane
from smartreply.text.replies import bare_reply
from smartreply.text.secrets import holds_secret
from smartreply.text.tokens import normalize, tokenize

LEARNED, KNOWN, NO_TEXT = "learned", "known already", "held no new text"
_OCCASION = re.compile(
    r"\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|tomorrow|tonight|\d+(?::\d\d| ?[ap]m))\b", re.I
)


class Lesson(NamedTuple):
    email: Email
    sent: Email
    id: object = None
    """With the content, it makes a repeat known as one. Hosts reuse ids, so it does not do so alone."""


def learn(file: Path, lessons: Iterable[Lesson], blocked: Collection[str] = ()) -> Counter[str]:
    """In one transaction. Counts the outcomes: LEARNED, KNOWN, or why the reply's words were not kept."""
    outcomes, prepared = Counter[str](), []
    for lesson in lessons:  # Encoding is the slow part, and must not hold the lock.
        if normalize(reply := own_words(lesson.sent, known_names(lesson.email))):
            prepared.append((_example(lesson, reply), reply, lesson.email))
        else:
            outcomes[NO_TEXT] += 1
    if prepared:
        with writing(file) as store:
            outcomes.update(_add(store, *one, blocked) for one in prepared)
    return outcomes


def save_answers(file: Path, answers: Sequence[SavedAnswer]) -> Counter[str]:
    """An answer replaces an earlier one with its title. Counts the outcomes."""
    outcomes = Counter(f"left out, since they {why}" for answer in answers if (why := _objection(answer.text)))
    sound = [answer for answer in answers if not _objection(answer.text)]
    replies = with_vectors([_response(text, "answer", title) for title, text in sound])
    with writing(file) as store:
        new = {salted(store.salt, normalize(reply.text)): reply for reply in replies}
        titles = {reply.title for reply in replies if reply.title}
        for wording, old in store.replies().items():
            if old.title in titles and wording not in new:
                outcomes["replaced an earlier one with its title"] += store.drop_answer(wording)
        outcomes.update(LEARNED if store.keep(wording, reply) else KNOWN for wording, reply in new.items())
    return outcomes + Counter({"had the words of another": len(replies) - len(new)})


def own_words(sent: Email, names: Collection[str] = ()) -> str:
    """A reply without its greeting, sign-off and quotes, so that the same reply to two people is the same."""
    return bare_reply(sent.text, known_names(sent) | {*names})


def _example(lesson: Lesson, reply: str) -> Example:
    """Its hashes are still the plain texts, since the salt is in the file."""
    email, sent, id = lesson
    names = known_names(email) | known_names(sent)
    text = subject_and_text(email)[1][:READ_CHARACTERS]
    like, strength = _likeness(anonymize(opener(reply), names))
    repeat = "" if id is None else json.dumps([id, email.sender, text, reply], sort_keys=True, default=str)
    marks = (normalize(reply), address(email.sender), repeat)
    return Example(
        _vector(text), like, strength, *marks, *voice_of(sent), b"" if holds_secret(reply) else _vector(reply)
    )


def _add(store: Store, example: Example, text: str, email: Email, blocked: Collection[str]) -> str:
    wording, contact, repeat = (salted(store.salt, text) for text in (example.wording, example.contact, example.lesson))
    if store.knows(repeat):
        return KNOWN
    times = store.add(example._replace(wording=wording, contact=contact, lesson=repeat))
    if objection := _objection(text) or _personal(text, email) or "were blocked" * (response_id(text) in blocked):
        return f"count towards habits only, since they {objection}"
    if times >= TIMES_TO_JOIN:  # Until then only its hash is stored.
        store.keep(wording, _own_reply(text))
    return LEARNED


def _objection(text: str) -> str:
    if not normalize(text) or len(text) > MAX_CHARACTERS:
        return f"were empty or over {MAX_CHARACTERS:,} characters"
    return "held a password or the like" if holds_secret(text) else ""


def _personal(text: str, email: Email) -> str:
    """Why a sent reply would not do for the next person."""
    words = tokenize(text)
    if any(map(is_profane, words)):
        return "held profanity"
    if any(
        re.search(rf"(?<=\w )(?<!\. ){re.escape(name.title())}\b", text) for name in map(str.lower, sender_name(email))
    ):
        return "named the sender"
    return "named a day or an hour" if len(words) <= MOST_WORDS and _OCCASION.search(text) else ""


@lru_cache(1024)
def _own_reply(text: str) -> Response:
    """One that says what a bundled reply says takes its intent, and replaces its wording."""
    same = _matcher().same_as(text)
    reply = Response(response_id(text), text, same.kind, same.act, same.polarity, origin="own") if same else None
    return with_vectors([reply or _response(text, "own")])[0]


def _response(text: str, origin: Origin, title: str = "") -> Response:
    return Response(response_id(text), text, f"{origin}_{response_id(text)}", "own", "neutral", 0, origin, title)


@lru_cache(1024)
def _likeness(sentence: str) -> tuple[str, float]:
    match = _matcher().match(sentence)
    return _matcher().responses[match.numbers[0]].id, match.strength


@lru_cache(1024)
def _vector(text: str) -> bytes:
    return packed(load_encoder().encode(text))


@cache
def _matcher() -> Matcher:
    return Matcher(load_starter().responses)
