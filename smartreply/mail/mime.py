"""A raw message's headers and bodies."""

from dataclasses import dataclass

from fast_mail_parser import ParseError, parse_email

from smartreply.errors import SmartReplyError
from smartreply.mail.limits import MAX_MESSAGE_BYTES, check_limit


@dataclass(frozen=True)
class Parts:
    headers: dict[str, str]
    plain: str
    html: str


def read_parts(raw: bytes) -> Parts:
    check_limit(len(raw), MAX_MESSAGE_BYTES, "bytes")
    try:
        mail = parse_email(raw, mode="lazy")
    except ParseError as error:
        raise SmartReplyError(f"not a readable message: {error}") from error
    headers = {name.lower(): values[0] for name, values in mail.headers.items()}
    return Parts(headers, "\n".join(mail.text_plain), "\n".join(mail.text_html))
