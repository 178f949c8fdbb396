"""The typed bodies of requests. They check the input, and the OpenAPI description is made from them."""

from base64 import b64decode
from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, NamedTuple

from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, WithJsonSchema

from smartreply.lines import read_json
from smartreply.mail.email import Email, FieldError, email_from_json
from smartreply.text.tone import Tone


def _decoded(text: object) -> bytes:
    """Pydantic's own type drops what is not base64, so a message that was not encoded would be read as noise."""
    if not isinstance(text, str):
        raise ValueError("it should be a string")
    return b64decode(text.replace("\r", "").replace("\n", ""), validate=True)


Raw = Annotated[bytes, BeforeValidator(_decoded), WithJsonSchema({"type": "string", "contentEncoding": "base64"})]
Strings = Annotated[list[str], Field(fail_fast=True)]


class Closed(BaseModel):
    """An unknown field is refused: a misspelt `profile` would otherwise reach another user's."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class Turn(Closed):
    body: str
    mine: bool | None = None
    """Whether the user wrote it."""


class Mail(Closed):
    """A message as received, quotes and all. It needs `body`, `html` or `raw`."""

    raw: Raw | None = None
    """The whole message, in place of the fields that it holds."""
    body: str | None = None
    html: str | None = None
    subject: str | None = None
    sender: str | None = Field(None, validation_alias=AliasChoices("from", "sender"), serialization_alias="from")
    to: str | Strings | None = None
    cc: str | Strings | None = None
    date: str | None = None
    headers: dict[str, str | None] | None = None
    contact: bool | None = None
    """Whether the sender is in the user's address book."""
    thread: Annotated[list[Turn], Field(fail_fast=True)] | None = None
    """The earlier messages, oldest first. Without it, they are read from the quoted history."""


class Whose(Closed):
    profile: str | None = None
    """The user's name under `--profiles`. Without it, the server's `--profile`."""


class Options(Whose):
    """What may stand in the query as well as in the body, which wins."""

    me: Annotated[
        Strings | None, BeforeValidator(lambda me: [me] if isinstance(me, str) else me, str | Strings | None)
    ] = None
    """The user's addresses, in place of the server's `--me`."""
    force: bool | None = None
    """Skip every gate."""
    tone: Tone | None = None
    """In place of the server's `--tone`."""


class Suggest(Options, Mail):
    id: Any = None
    """Anything; it is sent back. A lesson that has one is learned once, however often it is posted."""
    candidates: Strings | None = None
    """Texts to rank in place of the response set. The best three come back word for word."""


class Learn(Suggest):
    sent: str | None = None
    """The reply that the user sent. It may hold quotes and a signature."""
    sent_raw: Raw | None = None
    """That reply as a whole message, in place of `sent`."""


class Asked(NamedTuple):
    """A request, read."""

    id: Any
    options: Options
    email: Email
    candidates: list[str] | None
    sent: Email | None


def read_request(kind: type[Suggest], query: Options, is_raw: bool, body: bytearray) -> Asked:
    """All the work that grows with a request's size."""
    fields = {} if is_raw else read_json(body)
    if not isinstance(fields, dict):
        raise FieldError("body", "is missing: an email must be a JSON object")
    try:
        request = kind.model_validate(query.model_dump(exclude_none=True) | fields, strict=True)
    except ValidationError as error:
        raise field_error(error.errors(include_input=False)[0]) from None
    email = _email(request, bytes(body) if is_raw else request.raw)
    sent = _sent(request, email) if isinstance(request, Learn) else None
    _ = email.text, sent and sent.text
    options = Options(**request.model_dump(include=set(Options.model_fields)))
    return Asked(request.id, options, email, request.candidates, sent)


def _email(mail: Mail, raw: bytes | None) -> Email:
    fields = mail.model_dump(include=set(Mail.model_fields) - {"raw"}, by_alias=True, exclude_none=True)
    if raw is None:
        return email_from_json(fields)
    for name in fields.keys() - {"contact", "thread"}:
        raise FieldError(name, 'cannot be given beside "raw"')
    return replace(Email.parse(raw), contact=mail.contact, thread=fields.get("thread", ()))


def _sent(lesson: Learn, answering: Email) -> Email:
    if lesson.sent is not None and lesson.sent_raw is None:
        return Email(lesson.sent, to=[answering.sender])
    if lesson.sent is None and lesson.sent_raw is not None:
        return Email.parse(lesson.sent_raw)
    raise FieldError("sent", 'must be given, or else "sent_raw", and not both')


def field_error(problem: Mapping[str, Any]) -> FieldError:
    """One of pydantic's errors, in our words."""
    field, *inside = problem["loc"] or ["body"]
    words = {"missing": "is missing", "extra_forbidden": "is not a known field"}.get(problem["type"])
    if words and inside:
        return FieldError(str(field), f'is not valid: "{inside[-1]}" {words}')
    return FieldError(
        str(field), words or f"is not valid: {problem['msg'].removeprefix('Value error, ').replace('Input', 'it', 1)}"
    )
