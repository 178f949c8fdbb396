"""Pairs, unanswered messages and threads among the messages that share a subject."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from smartreply.mail.turns import READ_TURNS
from smartreply_pipelines.preprocessing.drops import Drop
from smartreply_pipelines.preprocessing.keys import DAY, digest, topic
from smartreply_pipelines.preprocessing.records import Entry, Example, Place

SAME_THREAD_WITHIN = 30 * DAY
_NO_SUBJECT = topic("")


class Paired(NamedTuple):
    examples: list[Example]
    drops: Counter[str]
    sent: list[Entry]
    """The owners' own mail, for the social signals."""


def share_topic(entries: Iterable[Entry]) -> Iterator[tuple[int, Entry]]:
    """Key messages that reference the same root by the first one's subject, even if a reply changed it."""
    thread = sorted(entries, key=_in_time)
    return ((thread[0].topic, entry) for entry in thread)


def pair(entries: Iterable[Entry]) -> Paired:
    copies = sorted(entries, key=_in_time)
    # Of several copies, the last is one whose reader is known. But only the sender's shows an excluded person in Bcc.
    excluded = [copy for copy in copies if copy.drop == Drop.EXCLUDED.name]
    messages = list({entry.identity: entry for entry in (*copies, *excluded)}.values())
    by_identity = {message.identity: message for message in messages}
    by_id = {copy.message_id: by_identity[copy.identity] for copy in copies if copy.message_id}
    parents, doubtful = _find_parents(messages, by_id)
    threads = _find_threads(messages, parents)

    fates: dict[int, Drop | None] = {}
    examples = []
    for original, replies in _answers(messages, parents):
        usable = [reply for reply in replies if not reply.drop and not _is_original_dropped(original, reply)]
        for message in (*replies, *filter(None, [original])):
            fates.setdefault(message.identity, Drop.FURTHER_REPLY if usable else Drop.PARTNER_DROPPED)
        if usable:
            reply = min(usable, key=lambda reply: not reply.by_owner)
            fates[reply.identity] = fates[(original or reply).identity] = None
            examples.append((_answered(original, reply), threads[reply.identity]))

    answered = {parent.identity for child, parent in parents.items() if _answers_to(by_identity[child], parent)}
    for message in messages:
        if message.identity in doubtful:
            fates.setdefault(message.identity, Drop.PERHAPS_ANSWERED)
        elif message.reader and not message.drop and message.identity not in answered:
            fates[message.identity] = None
            examples.append((_unanswered(message, message.reader), threads[message.identity]))

    drops = Counter(filter(None, (message.drop or _fate(message, fates) for message in messages)))
    drops[Drop.DUPLICATE.name] += len(copies) - len(messages)
    return Paired(
        [
            example._replace(thread=first.identity, thread_start=_date(first), earlier=_earlier(example, parents))
            for example, first in examples
        ],
        +drops,
        [message for message in messages if message.by_owner and not message.in_table],
    )


def _in_time(entry: Entry) -> tuple[int, bool, int, int, str, int]:
    return entry.date or 0, entry.is_reply, entry.identity, entry.reader or 0, *entry.place


def _date(entry: Entry) -> int | None:
    return entry.date if entry.date is not None or not entry.quote else entry.quote.date


def _find_parents(messages: list[Entry], by_id: dict[int, Entry]) -> tuple[dict[int, Entry], set[int]]:
    """Each reply's original, by header or else by quote; and what a reply without one may have answered."""
    parents, doubtful = {}, set()
    # A quote means the latest message with its text, or the next one if a clock was wrong.
    by_gist = {message.gist: message for message in reversed(messages) if not message.in_table}
    last_from: dict[int, Entry] = {}
    for message in messages:
        parent = by_id.get(message.parent_id or 0) or by_gist.get(message.quote.gist if message.quote else 0)
        if parent and parent is not message:
            parents[message.identity] = parent
        elif message.is_reply and message.drop != Drop.AUTOMATED.name and not message.in_table:
            earlier = (last_from[person] for person in message.to if person in last_from)
            doubtful |= {other.identity for other in earlier if _are_near(other, message)}
        if not message.in_table:
            by_gist[message.gist] = last_from[message.sender] = message
    return parents, doubtful


def _are_near(earlier: Entry, later: Entry) -> bool:
    return (later.date or 0) - (earlier.date or 0) <= SAME_THREAD_WITHIN


def _find_threads(messages: list[Entry], parents: dict[int, Entry]) -> dict[int, Entry]:
    """The first message of each message's thread. In doubt, threads are joined, so that none straddles a split."""
    position = {message.identity: index for index, message in enumerate(messages)}
    leader = list(range(len(messages)))

    def find(index: int) -> int:
        while leader[index] != index:
            leader[index] = leader[leader[index]]
            index = leader[index]
        return index

    first_with: dict[int, int] = {}
    for index, message in enumerate(messages):
        shared = (message.parent_id, message.quote and message.quote.gist)
        linked = [first_with.setdefault(key, index) for key in shared if key]
        if message.identity in parents:
            linked.append(position[parents[message.identity].identity])
        by_subject = message.is_reply and message.topic != _NO_SUBJECT and not (message.parent_id and len(linked) > 1)
        if by_subject and index and _are_near(messages[index - 1], message):
            linked.append(index - 1)
        for other in linked:
            first, second = sorted((find(index), find(other)))
            leader[second] = first
    return {message.identity: messages[find(index)] for index, message in enumerate(messages)}


def _earlier(example: Example, parents: dict[int, Entry]) -> tuple[tuple[Place, bool], ...] | None:
    chain: dict[int, Entry] = {}
    identity = example.id
    while len(chain) < READ_TURNS and (parent := parents.get(identity)) and parent.identity not in (example.id, *chain):
        identity = parent.identity
        chain[identity] = parent
    if any(turn.drop == Drop.EXCLUDED.name for turn in chain.values()):
        return None
    return tuple((turn.place, turn.sender == example.reader) for turn in reversed(chain.values()) if not turn.drop)


def _answers_to(reply: Entry, original: Entry) -> bool:
    """Neither a sender's own follow-up nor an out-of-office note is an answer."""
    return reply.sender != original.sender and reply.drop != Drop.AUTOMATED.name


def _answers(messages: list[Entry], parents: dict[int, Entry]) -> Iterable[tuple[Entry | None, list[Entry]]]:
    """Each answered message with its replies. It is None where only their quotes hold it."""
    replies: dict[tuple[Entry | None, int], list[Entry]] = defaultdict(list)
    for message in messages:
        if parent := parents.get(message.identity):
            if _answers_to(message, parent):
                replies[parent, 0].append(message)
        elif message.quote and message.quote.sender != message.sender:
            # Rows of a table are separate cases, even where their messages read the same.
            key = message.identity if message.in_table else digest(message.quote.gist, message.quote.sender)
            replies[None, key].append(message)
    return [(original, found) for (original, _), found in replies.items()]


def _is_original_dropped(original: Entry | None, reply: Entry) -> bool:
    return bool(original.drop if original else reply.quote and reply.quote.is_dropped)


def _answered(original: Entry | None, reply: Entry) -> Example:
    if original:
        origin = "headers" if reply.parent_id and reply.parent_id == original.message_id else "quote"
        example = _unanswered(original, reply.sender)._replace(origin=origin)
    else:
        assert reply.quote
        gist, sender, date, direct, _ = reply.quote
        origin = "table" if reply.in_table else "quote"
        example = Example(
            digest(reply.identity), origin, reply.place, True, gist, date, sender, reply.sender, False, direct
        )
    # No message is later than its reply; if it seemed so, the reply would count among its earlier mail.
    dates = [date for date in (example.date, reply.date) if date is not None]
    return example._replace(
        date=min(dates, default=None), reader_is_owner=reply.by_owner, reply_place=reply.place, reply_gist=reply.gist
    )


def _unanswered(message: Entry, reader: int) -> Example:
    return Example(
        id=message.identity,
        origin="unanswered",
        place=message.place,
        is_quoted=False,
        gist=message.gist,
        date=message.date,
        sender=message.sender,
        reader=reader,
        reader_is_owner=not message.in_table,
        direct=reader in message.to if message.to and not message.in_table else None,
    )


def _fate(message: Entry, fates: dict[int, Drop | None]) -> str | None:
    drop = fates.get(message.identity, Drop.SENT_ALONE if message.by_owner else Drop.NO_SENT_MAIL)
    return drop.name if drop else None
