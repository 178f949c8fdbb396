"""Whose mail this is, and for which days their sent mail is at hand.

Layouts differ too much to tell a mailbox by its path. So the owners are who wrote the sent mail,
and a folder belongs to the owner who takes part in most of it.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter

from smartreply_pipelines.preprocessing.keys import DAY
from smartreply_pipelines.preprocessing.messages import Envelope

ALIAS_SHARE = 0.05
"""Of a folder's sent mail. Below it, a sender's message was filed there by mistake."""
OWNER_SHARE = 0.3
"""Of a folder's messages. Lists and blind copies reach an owner without naming them."""
REPLY_WITHIN_DAYS = 14
_ADDRESSES_KEPT = 50


@dataclass
class Tally:
    """Who takes part in one folder's mail."""

    messages: int = 0
    seen: Counter[str] = field(default_factory=Counter)
    replies: Counter[str] = field(default_factory=Counter)
    sent: Counter[str] = field(default_factory=Counter)
    """Senders of the mail that a label or the folder's name marks as sent."""
    days: set[tuple[str, bool, int | None]] = field(default_factory=set)
    """A sender, whether the message is marked as sent, and its day."""


@dataclass(frozen=True)
class Owners:
    person: Mapping[str, str]
    """Each address of an owner, and that owner's main address."""
    folders: Mapping[str, str]
    sent_days: Mapping[str, Sequence[int]]
    """In order. An owner is absent if they sent nothing."""

    def addresses(self) -> list[str]:
        """Owner by owner, the main address first."""
        return sorted(self.person, key=lambda name: (self.person[name], name != self.person[name], name))

    def reader(self, message: Envelope) -> str | None:
        """The owner who received the message, if a reply of theirs would be in the mail."""
        owner = self.folders.get(message.folder)
        if owner is None or owner not in self.sent_days or message.is_sent or owner == self.person.get(message.sender):
            return None
        days = self.sent_days[owner]
        if message.date is None or not days:
            return owner
        day = message.date // DAY
        following = bisect_left(days, day)
        return owner if following < len(days) and days[following] - day <= REPLY_WITHIN_DAYS else None


def tally_folders(messages: Iterable[Envelope], me: Sequence[str]) -> list[tuple[str, Tally]]:
    tallies: dict[str, Tally] = defaultdict(Tally)
    for message in messages:
        if message.in_table:
            continue
        tally = tallies[message.folder]
        tally.messages += 1
        tally.seen.update({message.sender, *message.to, *message.cc} - {""})
        if message.sender:
            tally.replies[message.sender] += message.is_reply
            tally.sent[message.sender] += message.is_sent
            tally.days.add((message.sender, message.is_sent, message.date and message.date // DAY))
    return [(folder, _prune(tally, me)) for folder, tally in tallies.items()]


def _add_tallies(tallies: Iterable[Tally]) -> Tally:
    total = Tally()
    for tally in tallies:
        total.messages += tally.messages
        total.seen.update(tally.seen)
        total.replies.update(tally.replies)
        total.sent.update(tally.sent)
        total.days |= tally.days
    return total


def _prune(tally: Tally, me: Sequence[str]) -> Tally:
    """Forget all who cannot be an owner, so that a folder's tally is small."""
    kept = {*_ranked(tally.seen)[:_ADDRESSES_KEPT], *_ranked(+tally.sent)[:_ADDRESSES_KEPT], *me}
    seen, replies, sent = (
        Counter({name: counts[name] for name in kept if counts[name]})
        for counts in (tally.seen, tally.replies, tally.sent)
    )
    return Tally(tally.messages, seen, replies, sent, {day for day in tally.days if day[0] in kept})


def find_owners(found: Iterable[tuple[str, Tally]], me: Sequence[str]) -> Owners:
    by_folder = groupby(sorted(found, key=itemgetter(0)), key=itemgetter(0))
    tallies = {folder: _add_tallies(tally for _, tally in parts) for folder, parts in by_folder}
    marked = _writers_of_sent_mail(tallies.values())
    person = dict.fromkeys(me, me[0]) if me else marked or _busiest_person(_add_tallies(tallies.values()))
    folders = {folder: owner for folder, tally in tallies.items() if (owner := _folder_owner(tally, person))}
    days: dict[str, set[int | None]] = defaultdict(set)
    for folder, owner in folders.items():
        for sender, is_sent, day in tallies[folder].days:
            # Where sent mail is marked, a copy to oneself in an inbox says nothing about the rest of it.
            if person.get(sender) == owner and (is_sent or sender not in marked):
                days[owner].add(day)
    return Owners(person, folders, {owner: sorted(filter(None, sent)) for owner, sent in days.items()})


def _writers_of_sent_mail(tallies: Iterable[Tally]) -> dict[str, str]:
    """Addresses that share a folder of sent mail are one person's."""
    sent: Counter[str] = Counter()
    aliases: dict[str, frozenset[str]] = {}
    for tally in tallies:
        sent.update(tally.sent)
        least = ALIAS_SHARE * tally.sent.total()
        writers = [name for name, count in tally.sent.items() if count >= least]
        joined = frozenset(alias for name in writers for alias in aliases.get(name, [name]))
        aliases |= dict.fromkeys(joined, joined)
    return {name: min(others, key=lambda other: (-sent[other], other)) for name, others in aliases.items()}


def _busiest_person(total: Tally) -> dict[str, str]:
    """Where nothing is marked as sent, the owner is who replies, and takes part in the most mail."""
    best = min(total.replies, key=lambda name: (-total.seen[name], -total.replies[name], name), default=None)
    return {best: best} if best and total.seen[best] >= OWNER_SHARE * total.messages else {}


def _folder_owner(tally: Tally, person: Mapping[str, str]) -> str | None:
    seen: Counter[str] = Counter()
    for name, count in tally.seen.items():
        seen[person.get(name, name)] += count
    most = max(seen.values(), default=0)
    # A list's address may be seen more often than the owner's, but another person's inbox must not pass.
    least = max(OWNER_SHARE * tally.messages, most / 2)
    return next((name for name in _ranked(seen) if name in person and seen[name] >= least), None)


def _ranked(counts: Counter[str]) -> list[str]:
    return sorted(counts, key=lambda name: (-counts[name], name))
