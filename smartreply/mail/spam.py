"""Mail that a server has flagged as spam or phishing."""

import re

from smartreply.mail.email import Email

_YES = ("x-spam-flag", "x-spam-status", "x-spam", "x-is-spam", "x-spam-verdict", "x-gm-spam", "x-gm-phishy")
# Exchange's spam confidence level is 5 or more for spam.
_CONFIDENCE = re.compile(r"(?:^|\bSCL:)[5-9]\b|\bSFV:SPM\b")
_EXCHANGE = ("x-ms-exchange-organization-scl", "x-forefront-antispam-report")
_TAGGED = re.compile(
    r"\W*[\[{*]+ ?(?:(?:possible|suspected|likely) )?(?:spam|phish(?:ing)?)\??\s?[\]}*]", re.IGNORECASE
)


def is_flagged(email: Email) -> bool:
    return (
        any(re.match(r"\s*(?:yes|true|spam|1)\b", email.header(name), re.IGNORECASE) for name in _YES)
        or any(_CONFIDENCE.search(email.header(name)) for name in _EXCHANGE)
        or bool(_TAGGED.match(email.subject))
    )
