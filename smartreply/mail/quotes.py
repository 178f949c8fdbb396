"""The message that a reply quotes."""

import re

from smartreply.mail.email import Email


def quoted_original(email: Email) -> Email | None:
    """The message that a reply quotes; None for a forward."""
    head, _, body = email.body.partition("-----Original Message-----")[2].replace("\r", "").partition("\n\n")
    headers = dict(re.findall(r"^(\w+):\s*(.*)", head, re.M))
    if not body or email.subject.lower().startswith("fw"):
        return None
    return Email(body, headers.get("Subject", ""), headers.get("From", ""), headers.get("To", ""))
