"""The messages that a reply quotes."""

import re
from contextlib import suppress

from smartreply.mail.email import Email
from smartreply.mail.extraction.history import first_quote
from smartreply.mail.extraction.lines import read_lines
from smartreply.mail.extraction.patterns import any_of
from smartreply.mail.limits import LimitError

# "Fw: Plan", "[team] Fwd: Plan", "[Fwd: Plan]", "Plan (fwd)"
_FORWARD = re.compile(rf"\s*+(?:\[[^\]:]*+\]\s*+)?\[?{any_of('forward_prefix')} ?[:：]|.*\(fwd\)\s*+$", re.IGNORECASE)
# Outlook's "Lee, Ann [mailto:ann@example.com]"
_MAILTO = re.compile(r"\[(?:mailto|smtp): *+([^\s\[\]]++)[^\[\]]*+\]", re.IGNORECASE)
# Outlook's "Lee, Ann", which is one person.
_SURNAME_FIRST = re.compile(r"[^\s,;@<]++(?: [^\s,;@<]++)?, [^\s,;@<]++(?: [A-Z]\.?)?(?: \([^()]*+\))?")


def quoted_original(email: Email) -> Email | None:
    """The directly quoted message, with the headers that the quote gives. None for a forward, or without a quote.

    Sender and date are as the quote spells them, so the sender may be a mere name. The body keeps its own quotes.
    """
    is_reply = email.subject[:3].lower() == "re:" or bool(email.header("in-reply-to"))
    return _quoted(email, is_reply)


def earlier_turns(email: Email, most: int) -> list[Email]:
    """The newest `most` messages of the quoted history, oldest first, each as `quoted_original` gives it.

    A turn's own words are its `text`; one without any is left out. A forward is no turn, and ends the history.
    """
    turns: list[Email] = []
    turn: Email | None = email
    # History that is past a limit does not spoil the message above it.
    with suppress(LimitError):
        for _ in range(2 * most):
            if turn is None or len(turns) == most or not turn.extraction.has_quote:
                break
            turn = quoted_original(email) if turn is email else _quoted(turn, is_reply=True)
            if turn and turn.text:
                turns.append(turn)
    return turns[::-1]


def _quoted(email: Email, is_reply: bool) -> Email | None:
    if _FORWARD.match(email.subject):
        return None
    heading, lines = first_quote(read_lines(email.body, email.html))
    body = "\n".join(lines).strip("\n")
    # Without a heading, `>` may as well cite a web page.
    if (heading.forwards if heading else not is_reply) or not body.strip():
        return None
    fields = heading.fields if heading else {}
    sender, to, cc = (_MAILTO.sub(r"<\1>", fields.get(name, "")) for name in ("from", "to", "cc"))
    return Email(body, fields.get("subject", ""), sender, _people(to), _people(cc), fields.get("date", ""))


def _people(header: str) -> str | tuple[str]:
    return (header,) if _SURNAME_FIRST.fullmatch(header) else header
