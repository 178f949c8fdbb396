"""The typed bodies of requests. They check the input, and the OpenAPI description is made from them."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, ValidationError

from smartreply.lines import read_json
from smartreply.mail.email import Email, FieldError, email_from_json

Strings = Annotated[list[str], Field(fail_fast=True)]


class Closed(BaseModel):
    """An unknown field is refused: a misspelt `profile` would otherwise reach another user's."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class Mail(Closed):
    """A message as received, quotes and all. It needs `body` or `html`."""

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


class Whose(Closed):
    profile: str | None = None
    """The user's name under `--profiles`. Without it, the server's `--profile`."""


class Options(Whose):
    """What may stand in the query as well as in the body, which wins."""

    force: bool | None = None
    """Skip every gate."""


class Suggest(Options, Mail):
    id: Any = None
    """Anything; it is sent back."""


class Learn(Suggest):
    sent: str
    """The reply that the user sent. It may hold quotes and a signature."""


def read_request(kind: type[Suggest], query: Options, is_raw: bool, body: bytearray) -> tuple[Any, Email]:
    """A request of this kind without its mail, and the mail with its text extracted: the work that grows with size."""
    fields = {} if is_raw else read_json(body)
    if not isinstance(fields, dict):
        raise FieldError("body", "is missing: an email must be a JSON object")
    try:
        request = kind.model_validate(query.model_dump(exclude_none=True) | fields, strict=True)
    except ValidationError as error:
        raise field_error(error.errors(include_input=False)[0]) from None
    mail = request.model_dump(include=set(Mail.model_fields), by_alias=True, exclude_none=True)
    email = Email.parse(bytes(body)) if is_raw else email_from_json(mail)
    _ = email.text
    return request.model_copy(update=dict.fromkeys(Mail.model_fields)), email


def field_error(problem: Mapping[str, Any]) -> FieldError:
    """One of pydantic's errors, in our words."""
    field, *inside = problem["loc"] or ["body"]
    words = {"missing": "is missing", "extra_forbidden": "is not a known field"}.get(problem["type"])
    if words and inside:
        return FieldError(str(field), f'is not valid: "{inside[-1]}" {words}')
    return FieldError(str(field), words or f"is not valid: {problem['msg'].replace('Input', 'it', 1)}")
