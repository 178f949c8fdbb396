"""One message, however it arrived."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from email.message import Message
from functools import lru_cache
from typing import Any, NamedTuple, cast

from smartreply.errors import SmartReplyError
from smartreply.mail.addresses import split_mailboxes
from smartreply.mail.extraction import Extraction, extract
from smartreply.mail.limits import MAX_ENTRIES, MAX_HEADER_CHARACTERS, MAX_TEXT_CHARACTERS, MAX_TURNS, check_limit
from smartreply.mail.mime import as_raw, read_parts

_JSON_FIELDS = ("body", "subject", "from", "to", "cc", "date", "html", "headers", "contact")
_KNOWN_KEYS = (*_JSON_FIELDS, "sender", "profile", "force", "tone", "thread", "candidates")


class FieldError(SmartReplyError):
    """A field is missing or has the wrong type. `field` is its name in JSON."""

    def __init__(self, field: str, problem: str) -> None:
        super().__init__(field, problem)
        self.field = field

    def __str__(self) -> str:
        return '"{}" {}'.format(*self.args)


class Turn(NamedTuple):
    """An earlier message of a thread."""

    body: str
    mine: bool = False
    """Whether the user wrote it."""


@dataclass(frozen=True)
class Email:
    """A message as received, quotes and all. It needs `body` or `html`; the rest is optional."""

    body: str = ""
    subject: str = ""
    sender: str = ""
    to: Sequence[str] = ()
    """Kept as a tuple. A string is read as a header, so it may name several people."""
    cc: Sequence[str] = ()
    date: str = ""
    html: str = ""
    headers: Mapping[str, str] = field(default_factory=dict, hash=False)
    """Kept with lower-case names."""
    contact: bool | None = None
    """Whether the sender is in the user's address book, if known."""
    thread: Sequence[Turn] = field(default=(), kw_only=True)
    """The earlier messages, oldest first. Kept as a tuple; a turn may be given as a pair, or as in JSON."""
    part_types: tuple[str, ...] = field(default=(), kw_only=True, compare=False, repr=False)
    """What a raw message holds besides attachments. It tells a calendar's notice from a person's mail."""

    def __post_init__(self) -> None:
        for name in ("body", "html"):
            object.__setattr__(self, name, _string(getattr(self, name), name, MAX_TEXT_CHARACTERS))
        for name, in_json in (("subject", "subject"), ("sender", "from"), ("date", "date")):
            object.__setattr__(self, name, _string(getattr(self, name), in_json))
        object.__setattr__(self, "to", _mailboxes(self.to, "to"))
        object.__setattr__(self, "cc", _mailboxes(self.cc, "cc"))
        object.__setattr__(self, "headers", _headers(self.headers))
        object.__setattr__(self, "thread", _thread(self.thread))
        if not isinstance(self.contact, bool | None):
            raise FieldError("contact", "must be true or false")

    @classmethod
    def parse(cls, raw: bytes) -> "Email":
        """Read a raw message, as in an .eml file. Text without headers is a body."""
        if not isinstance(raw, bytes | bytearray | memoryview):
            raise SmartReplyError(f"a raw message must be bytes, not {type(raw).__name__}")
        parts = read_parts(bytes(raw))
        subject, sender, to, cc, date = (
            parts.headers.get(name, "") for name in ("subject", "from", "to", "cc", "date")
        )
        return cls(parts.plain, subject, sender, to, cc, date, parts.html, parts.headers, part_types=parts.types)

    def header(self, name: str) -> str:
        """A header's first value, whatever the case of its name, or "" if there is none."""
        return self.headers.get(name.lower(), "")

    @property
    def text(self) -> str:
        """The sender's new text, without quotes, greeting, sign-off and signature."""
        return self.extraction.text

    @property
    def extraction(self) -> Extraction:
        # On Python 3.11 `cached_property` has one lock for all instances, so one large message would stall the rest.
        if "_extraction" not in vars(self):
            vars(self)["_extraction"] = extract(self.body, self.html, self.sender, self.to)
        return cast(Extraction, vars(self)["_extraction"])


def email_from_json(obj: object) -> Email:
    """The Email of a decoded JSON object. Null counts as absent, and `sender` as `from`.

    A host's own keys are ignored, but not one that looks like the misspelling of a field that is absent.
    """
    if not isinstance(obj, dict):
        raise FieldError("body", "is missing: an email must be a JSON object")
    check_limit(len(obj), MAX_ENTRIES, "keys")
    for key in obj:
        if key not in _KNOWN_KEYS and len(key) < 12 and (meant := _misspelt(key)) and meant not in obj:
            raise FieldError(key, f'is not a field; did you mean "{meant}"?')
    if obj.get("body") is None and obj.get("html") is None:
        raise FieldError("body", 'is missing: an email needs "body" or "html"')
    if obj.get("from") is None:
        obj = obj | {"from": _string(obj.get("sender"), "sender")}
    values: list[Any] = [obj.get(key) for key in _JSON_FIELDS]
    return Email(*values, thread=cast(Any, obj.get("thread")))


def as_email(message: str | bytes | Message | Email) -> Email:
    """A string is a body, and bytes are a raw message."""
    if isinstance(message, Email):
        return message
    if isinstance(message, str):
        return Email(message)
    if isinstance(message, bytes | bytearray | memoryview):
        return Email.parse(message)
    if isinstance(message, Message):
        return Email.parse(as_raw(message))
    raise SmartReplyError(f"an email must be str, bytes, email.message.Message or Email, not {type(message).__name__}")


@lru_cache(256)
def _misspelt(key: str) -> str:
    """The field that differs by case, by the order of its letters or by one letter; "threadId" is a key of its own."""
    key = key.lower()
    near = [known for known in _KNOWN_KEYS if abs(len(known) - len(key)) <= 1 and known[0] == key[:1]]
    same_letters = [known for known in near if sorted(known) == sorted(key)]
    return "" if key == "contract" else [*same_letters, *get_close_matches(key, near, cutoff=0.85), ""][0]


def _string(value: object, name: str, limit: int = MAX_HEADER_CHARACTERS) -> str:
    if value is None:
        return ""
    if not isinstance(value, str):
        raise FieldError(name, "must be a string")
    check_limit(len(value), limit, f"characters in {name}")
    # JSON can spell half a surrogate pair, which no library downstream could encode.
    return value if value.isascii() else value.encode(errors="replace").decode()


def _mailboxes(value: object, name: str) -> tuple[str, ...]:
    if isinstance(value, str | None):
        value = split_mailboxes(_string(value, name)) if value else ()
    if isinstance(value, list | tuple):
        check_limit(len(value), MAX_ENTRIES, f"people in {name}")
        if all(isinstance(entry, str) for entry in value):
            check_limit(sum(map(len, value)), MAX_HEADER_CHARACTERS, f"characters in {name}")
            return tuple(_string(entry, name) for entry in value)
    raise FieldError(name, "must be a string or a list of strings")


def _thread(value: object) -> tuple[Turn, ...]:
    if value is None:
        return ()
    if not isinstance(value, list | tuple):
        raise FieldError("thread", "must be a list of the earlier messages")
    check_limit(len(value), MAX_TURNS, "turns in thread")
    turns = [*map(_turn, value)]
    check_limit(sum(len(turn.body) for turn in turns), MAX_TEXT_CHARACTERS, "characters in thread")
    return tuple(Turn(_string(body, "thread", MAX_TEXT_CHARACTERS), mine) for body, mine in turns)


def _turn(value: object) -> Turn:
    match value:
        case {"body": str(body), "mine": bool(mine)} | (str(body), bool(mine)):
            return Turn(body, mine)
        # Beside other keys, an absent "mine" may be misspelt.
        case {"body": str(body), **others} if others in ({}, {"mine": None}):
            return Turn(body)
    raise FieldError("thread", 'must hold messages such as {"body": "Shall I call?", "mine": true}')


def _headers(value: object) -> dict[str, str]:
    if value is None:
        return {}
    check_limit(len(value) if isinstance(value, Mapping) else 0, MAX_ENTRIES, "headers")
    if isinstance(value, dict) and {*map(type, value), *map(type, value.values())} == {str}:
        # Parsed mail has dozens of headers, and one look at them all is faster than one at each.
        joined = "".join(value.values())
        if joined.isascii() and len(joined) <= MAX_HEADER_CHARACTERS:
            return dict(zip(map(str.lower, value), value.values(), strict=True))
    if isinstance(value, Mapping) and all(isinstance(k, str) and isinstance(v, str | None) for k, v in value.items()):
        return {name.lower(): _string(text, "headers") for name, text in value.items()}
    raise FieldError("headers", "must map names to strings")
