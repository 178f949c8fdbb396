"""The names that a message gives away."""

import re

from smartreply.mail.addresses import address, display_name
from smartreply.mail.email import Email

_WORD = re.compile(r"[^\W\d_]{2,}(?:'[^\W\d_]{2,})?|[^\W\d_]'[^\W\d_]{2,}")
# "ann.lee" spells a name; "billing" or "alee" may not.
_SPELT_OUT = re.compile(r"[^\W\d_]++(?:[._]++[^\W\d_]++){1,9}\d*")
# Exchange's copies keep display names here, and bare addresses in the standard headers.
_NAME_HEADERS = ("reply-to", "x-from", "x-to", "x-cc")


def known_names(email: Email) -> frozenset[str]:
    """Lower-case name words from the headers, the greeting and the sign-off."""
    names = [email.extraction.greeted, email.extraction.signed]
    others = (mailbox for header in _NAME_HEADERS for mailbox in email.header(header).split(">,"))
    for mailbox in (email.sender, *email.to, *email.cc, *others):
        local = address(mailbox).partition("@")[0]
        names += [display_name(mailbox), local if _SPELT_OUT.fullmatch(local) else ""]
    return frozenset(_WORD.findall(" ".join(names).lower().replace("’", "'")))
