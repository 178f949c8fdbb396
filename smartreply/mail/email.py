"""One message, however it arrived."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from email.message import Message
from functools import cached_property
from typing import Any

from smartreply.errors import SmartReplyError
from smartreply.mail.addresses import split_mailboxes
from smartreply.mail.extraction import Extraction, extract
from smartreply.mail.limits import MAX_HEADER_CHARACTERS, MAX_TEXT_CHARACTERS, check_limit
from smartreply.mail.mime import read_parts


class FieldError(SmartReplyError):
    """A field is missing or has the wrong type. `field` is its name in JSON."""

    def __init__(self, field: str, problem: str) -> None:
        super().__init__(field, problem)
        self.field = field

    def __str__(self) -> str:
        return '"{}" {}'.format(*self.args)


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

    def __post_init__(self) -> None:
        for name in ("body", "html"):
            object.__setattr__(self, name, _string(getattr(self, name), name, MAX_TEXT_CHARACTERS))
        for name, in_json in (("subject", "subject"), ("sender", "from"), ("date", "date")):
            object.__setattr__(self, name, _string(getattr(self, name), in_json))
        object.__setattr__(self, "to", _mailboxes(self.to, "to"))
        object.__setattr__(self, "cc", _mailboxes(self.cc, "cc"))
        object.__setattr__(self, "headers", _headers(self.headers))
        if not isinstance(self.contact, bool | None):
            raise FieldError("contact", "must be true or false")

    @classmethod
    def parse(cls, raw: bytes) -> "Email":
        """Read a raw message, as in an .eml file."""
        if not isinstance(raw, bytes | bytearray | memoryview):
            raise SmartReplyError(f"a raw message must be bytes, not {type(raw).__name__}")
        parts = read_parts(bytes(raw))
        subject, sender, to, cc, date = (
            parts.headers.get(name, "") for name in ("subject", "from", "to", "cc", "date")
        )
        return cls(parts.plain, subject, sender, to, cc, date, parts.html, parts.headers)

    def header(self, name: str) -> str:
        """A header's first value, whatever the case of its name, or "" if there is none."""
        return self.headers.get(name.lower(), "")

    @property
    def text(self) -> str:
        """The sender's new text, without quotes, greeting, sign-off and signature."""
        return self.extraction.text

    @cached_property
    def extraction(self) -> Extraction:
        return extract(self.body, self.html, self.sender, self.to)


def email_from_json(obj: object) -> Email:
    """The Email of a decoded JSON object. Unknown keys are ignored, and null counts as absent."""
    if not isinstance(obj, dict):
        raise FieldError("body", "is missing: an email must be a JSON object")
    if obj.get("body") is None and obj.get("html") is None:
        raise FieldError("body", 'is missing: an email needs "body" or "html"')
    keys = ("body", "subject", "from", "to", "cc", "date", "html", "headers", "contact")
    values: list[Any] = [obj.get(key) for key in keys]
    return Email(*values)


def as_email(message: str | bytes | Message | Email) -> Email:
    """A string is a body, and bytes are a raw message."""
    if isinstance(message, Email):
        return message
    if isinstance(message, str):
        return Email(message)
    if isinstance(message, bytes | bytearray | memoryview):
        return Email.parse(message)
    if isinstance(message, Message):
        return Email.parse(message.as_bytes())
    raise SmartReplyError(f"an email must be str, bytes, email.message.Message or Email, not {type(message).__name__}")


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
        return split_mailboxes(_string(value, name))
    if isinstance(value, list | tuple) and all(isinstance(entry, str) for entry in value):
        return tuple(_string(entry, name) for entry in value)
    raise FieldError(name, "must be a string or a list of strings")


def _headers(value: object) -> dict[str, str]:
    if value is None:
        return {}
    if isinstance(value, dict) and {*map(type, value), *map(type, value.values())} == {str}:
        # Parsed mail has dozens of headers, and one look at them all is faster than one at each.
        joined = "".join(value.values())
        if joined.isascii() and len(joined) <= MAX_HEADER_CHARACTERS:
            return dict(zip(map(str.lower, value), value.values(), strict=True))
    if isinstance(value, Mapping) and all(isinstance(k, str) and isinstance(v, str | None) for k, v in value.items()):
        return {name.lower(): _string(text, "headers") for name, text in value.items()}
    raise FieldError("headers", "must map names to strings")
