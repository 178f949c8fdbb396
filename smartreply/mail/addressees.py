"""Whom a mail to several people asks, and what to call its sender."""

import re
from collections.abc import Collection

from smartreply.mail.addresses import address, display_name
from smartreply.mail.email import Email
from smartreply.mail.extraction.people import Person, has_given_name, is_name_shaped
from smartreply.text.ask import find_ask
from smartreply.text.wordlists import people, word_list

MOST_RECIPIENTS, MOST_CHARACTERS = 50, 4_000
_NAME = r"([^\W\d_]{2,30})"
# "@Ann", "Ann, could you", "Ann - thoughts?", "Ann can you", "Will you come, Ann?", "Over to you Ann.", "Ann and Bo, "
_VOCATIVES = (
    re.compile(rf"(?<!\w)@{_NAME}"),
    re.compile(
        rf"(?:^\W{{0,3}}|[.!?;,:–—-] +|\b(?:and|but|so|also) )(?:{_NAME} ?(?:and|&|/|,) ?)?{_NAME}"
        r"(?: ?[,:–—-]| (?=(?:can|could|would|will|do|did|are|have) (?:you|u)\b|please\b|pls\b))",
        re.IGNORECASE | re.MULTILINE,
    ),
    re.compile(rf"(?:,|\byou|\bthanks) {_NAME} ?(?:[?.!]|$)", re.IGNORECASE | re.MULTILINE),
)
_EVERYONE = re.compile(
    r"\b(?:every(?:one|body)|any(?:one|body)|some(?:one|body)|(?:of|each) you|you (?:all|both|two|guys)|y'all)\b",
    re.IGNORECASE,
)


def asks_someone_else(email: Email, me: Collection[str]) -> bool:
    """True if it calls on other recipients and not on the user, or if it asks something and only copies the user."""
    recipients = [*email.to, *email.cc]
    mine = [Person(mailbox) for mailbox in recipients if address(mailbox) in me] if me else []
    others = [Person(mailbox) for mailbox in recipients[:MOST_RECIPIENTS] if address(mailbox) not in me]
    if not (mine and others):
        return False
    text = email.text[:MOST_CHARACTERS]
    called = [name for pattern in _VOCATIVES for found in pattern.finditer(text) for name in found.groups() if name]
    ask, greeted = find_ask(text), email.extraction.greeted.split()
    if _is_among(mine, called + greeted) or _EVERYONE.search(ask):
        return False
    is_only_copied = bool(email.to) and not any(address(mailbox) in me for mailbox in email.to)
    if is_only_copied and (ask or is_name_shaped(email.extraction.greeted)):
        return True
    return _is_among(others, greeted + (called if ask else []))


def sender_name(email: Email) -> list[str]:
    """The sender's given name, then the rest; nothing unless the mail plainly gives a person's name."""
    surname, _, given = display_name(email.sender).partition(",")
    shown, signed = (_personal(name) for name in (f"{given} {surname}", email.extraction.signed))
    if signed and signed[:1] != shown[:1]:
        return signed
    is_spelt = len(shown) > 1 and any(word.lower() in address(email.sender).partition("@")[0] for word in shown)
    return shown if signed or is_spelt or (shown and has_given_name(shown[0])) else []


def _personal(name: str) -> list[str]:
    words = name.split()
    roles = word_list("bodies", "people") | people()
    is_personal = is_name_shaped(" ".join(words)) and roles.isdisjoint(word.lower().strip(".") for word in words)
    return words if is_personal and words[0].istitle() and len(words[0].strip(".")) > 1 else []


def _is_among(people: list[Person], names: list[str]) -> bool:
    return any(person.is_called(name) for name in dict.fromkeys(names) for person in people)
