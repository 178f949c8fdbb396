"""The message that a reply quotes."""

import re

from smartreply.mail.email import Email
from smartreply.mail.extraction.history import first_quote
from smartreply.mail.extraction.lines import read_lines
from smartreply.mail.extraction.patterns import any_of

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
    if _FORWARD.match(email.subject):
        return None
    heading, lines = first_quote(read_lines(email.body, email.html))
    body = "\n".join(lines).strip("\n")
    # Without a heading, `>` may as well cite a web page.
    is_reply = not heading.forwards if heading else email.subject[:3].lower() == "re:" or email.header("in-reply-to")
    if not is_reply or not body.strip():
        return None
    fields = heading.fields if heading else {}
    sender, to, cc = (_MAILTO.sub(r"<\1>", fields.get(name, "")) for name in ("from", "to", "cc"))
    return Email(body, fields.get("subject", ""), sender, _people(to), _people(cc), fields.get("date", ""))


def _people(header: str) -> str | tuple[str]:
    return (header,) if _SURNAME_FIRST.fullmatch(header) else header
