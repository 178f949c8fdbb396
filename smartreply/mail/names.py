"""The names that a message gives away."""

import re

from smartreply.mail.addresses import display_name
from smartreply.mail.email import Email


def known_names(email: Email) -> frozenset[str]:
    """Lower-case name words from the headers."""
    names = " ".join(map(display_name, (email.sender, *email.to, *email.cc)))
    return frozenset(re.findall(r"[^\W\d_]{2,}", names.lower()))
