"""The people whom `--exclude` leaves out."""

import re
from collections.abc import Collection, Sequence

from smartreply.errors import SmartReplyError
from smartreply.mail.addresses import address
from smartreply.mail.email import Email


def addresses(given: Sequence[str], option: str) -> list[str]:
    for mailbox in given:
        if not address(mailbox):
            raise SmartReplyError(f"{option} needs an email address, not {mailbox!r}")
    return list(map(address, given))


def named_in(email: Email, people: Collection[str], head: bytes = b"") -> set[str]:
    """Those of the addresses that any header holds: Bcc, a list's X-Original-Sender and a second Cc name people too."""
    if not people:
        return set()
    headers = "\n".join([email.sender, *email.to, *email.cc, *email.headers.values(), head.decode("latin-1")]).lower()
    return {
        person
        for person in people
        if person in headers and re.search(rf"(?<![\w.+-])(?<!\w'){re.escape(person)}(?![\w-]|\.\w)", headers)
    }
