"""Mail that a program sent, known by its headers and sender alone."""

import re

from smartreply.mail.addresses import address
from smartreply.mail.email import Email


def is_automated(email: Email) -> bool:
    return (
        email.header("auto-submitted").lower() not in ("", "no")
        or email.header("precedence").lower() in ("bulk", "junk", "auto_reply")
        or bool(re.match(r"no.?reply|do.?not.?reply|mailer-daemon|postmaster", address(email.sender)))
    )
