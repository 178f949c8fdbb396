"""Filling a reply from the message. Only the sender's own words are copied."""

import re

from smartreply.mail.addressees import sender_name
from smartreply.message import Message
from smartreply.model.responses import ECHO, OPTION, WHEN, Response
from smartreply.text.ask import find_ask
from smartreply.text.echo import echo

_OF_TWO = re.compile(r"\b(?:n?either|both)\b", re.IGNORECASE)
_OPENS_A_PHRASE = re.compile(r"(?:an?|the|this|next|today|tomorrow|tonight)\b", re.IGNORECASE)
# Chatwoot's {{contact.first_name || 'there'}}, Zammad's #{ticket.customer.firstname},
# and FreeScout's {%customer.firstName,fallback=there%}
_PLACEHOLDER = re.compile(
    r"""(?:\{\{|\#\{|\{%) *(?P<field>[\w.]{1,80}) *(?:\|\| *(?P<quote>['"]?)(?P<default>[^{}]{0,80}?)(?P=quote) *"""
    r"|, *fallback=(?P<fallback>[^{}]{0,80}?))?(?:\}\}|%\}|\})"
)
_CUSTOMERS_NAME = re.compile(r"(?:ticket\.)?(?:contact|customer)\.(first|last|full|)_?name", re.IGNORECASE)


def filled(response: Response, message: Message) -> list[str]:
    """The texts that a response gives for this message: none if the message lacks what it speaks of."""
    text, options = response.text, message.reading.options
    if response.kind and _OF_TWO.search(text) and len(options) != 2:
        return []
    if "{" not in text:
        return [text]
    text = _PLACEHOLDER.sub(lambda found: _customer(found, sender_name(message.email)), text)
    if ECHO in text:
        words = echo(find_ask(message.text), response.polarity == "negative")
        text = text.replace(ECHO, words) if words else re.sub(rf",? ?{ECHO}", "", text)
    if slot := next((slot for slot in (WHEN, OPTION) if slot in text), None):
        # A no to one of several options would read as a yes to the others.
        return [_with(text, slot, option) for option in options if len(options) == 1 or response.polarity == "positive"]
    return [text]


def _with(template: str, slot: str, option: str) -> str:
    option = option[0].lower() + option[1:] if _OPENS_A_PHRASE.match(option) else option
    text = template.replace(f"{slot}.", f"{option.rstrip('.')}.").replace(slot, option)
    return text[0].upper() + text[1:] if template.startswith(slot) and not text[1:2].isupper() else text


def _customer(placeholder: re.Match[str], name: list[str]) -> str:
    """The sender's name; or else the fallback; or else the placeholder, for the host to fill."""
    if not (asked := _CUSTOMERS_NAME.fullmatch(placeholder["field"])):
        return placeholder[0]
    known = {"first": name[:1], "last": name[1:][-1:]}.get(asked[1].lower(), name)
    fallbacks = (placeholder["default"], placeholder["fallback"], placeholder[0])
    return " ".join(known) or next(fallback for fallback in fallbacks if fallback is not None)
