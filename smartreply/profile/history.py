"""Finding the user's replies, and what they answered, in mailboxes and tables. A build does this at scale, in Beam."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from smartreply.errors import SmartReplyError
from smartreply.mail.addresses import address
from smartreply.mail.automated import is_automated
from smartreply.mail.email import Email
from smartreply.mail.mailboxes import Item, Unread, read_mail
from smartreply.mail.quotes import quoted_original
from smartreply.profile.lessons import Lesson
from smartreply.terminal import note


@dataclass
class History:
    paths: Sequence[str]
    me: Collection[str] = ()
    """If empty, it becomes who wrote the sent mail, or else the replier who takes part in the most messages."""
    left_out: Counter[str] = field(default_factory=Counter)
    unread: Unread = Unread()

    def lessons(self) -> Iterator[Lesson]:
        """The mail is read twice, so that only replies and their originals are ever in memory."""
        wanted, originals, replies, rows = self._survey(), dict[str, Email](), [], Counter[int]()
        for item in read_mail(self.paths):
            if item.email is None:
                note(f"skipped {item.source}: {item.error}")
                self.unread += Unread.of(item)
            elif item.reply:
                # Rows without ids may be alike, and each of them counts.
                rows[content := hash((item.folder, item.email.body, item.reply.body))] += 1
                yield Lesson(item.email, item.reply, rows[content] if item.id is None else item.id)
            else:
                if (id := _id(item.email.header("message-id"))) in wanted:
                    originals[id] = item.email
                if address(item.email.sender) in self.me and item.role != "draft":
                    replies.append(item.email)
        for reply in replies:
            if original := self._original(reply, originals):
                yield Lesson(original, reply, _id(reply.header("message-id")) or reply.date)

    def _survey(self) -> set[str]:
        """Settles who the user is, and gives the ids of the messages that they answered."""
        seen, sent, answered = Counter[str](), Counter[str](), dict[str, set[str]]()
        for item in filter(_is_mail, read_mail(self.paths)):
            assert item.email
            sender, parent = address(item.email.sender), _id(item.email.header("in-reply-to"))
            seen.update({sender, *map(address, item.email.to)})
            sent[sender] += item.role == "sent"
            if parent or item.email.subject[:3].lower() == "re:":
                answered.setdefault(sender, set()).add(parent)
        if not self.me:
            most = max(sent.values(), default=0)
            marked = [sender for sender, count in sent.items() if count > most / 20]
            self.me = {*(marked or sorted(answered, key=lambda sender: -seen[sender])[:1])} - {""}
        return {id for user in self.me for id in answered.get(user, ())} - {""}

    def _original(self, reply: Email, originals: dict[str, Email]) -> Email | None:
        try:
            original = originals.get(_id(reply.header("in-reply-to"))) or quoted_original(reply)
        except SmartReplyError as error:
            self.left_out[f"could not be read ({error})"] += 1
            return None
        if original and address(original.sender) not in self.me and not is_automated(reply):
            return original
        self.left_out["were automatic" if is_automated(reply) else "answered no message of someone else's"] += 1
        return None


def _is_mail(item: Item) -> bool:
    return item.email is not None and item.reply is None


def _id(header: str) -> str:
    return header.partition(">")[0].rpartition("<")[2].strip()
