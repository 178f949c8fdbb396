"""Mail that a program sent, known by its headers and sender alone."""

import re

from smartreply.mail.addresses import address
from smartreply.mail.email import Email

# "no-reply", "comments-noreply", "bounces+4711", "notifications"; not "info" or "support", where people answer.
_ROBOT = re.compile(
    r"(?:^|[._+-])(?:no[._-]?reply|do[._-]?not[._-]?(?:reply|respond)|(?:mailer[._-]?)?daemon|postmaster|bounces?"
    r"|auto[._-]?(?:reply|confirm|mailer|responder)|automated|notifications?|newsletters?|alerts?)(?![a-z])"
)
_ROBOT_SUBJECT = re.compile(
    r"(?:auto(?:matic|mated)?[ -]?(?:reply|response)|out of (?:the )?office(?: auto ?reply| reply)?|undeliverable"
    r"|undelivered mail|returned mail|mail delivery failed|automatische antwort|réponse automatique"
    r"|respuesta automática) ?:|delivery status notification|undelivered mail returned|failure notice$",
    re.IGNORECASE,
)
_ROBOT_HEADERS = frozenset(["x-autoreply", "x-autorespond", "x-autoresponder", "x-failed-recipients"])
_CAMPAIGN_HEADERS = frozenset(["x-campaign", "x-campaignid", "x-campaign-id", "x-mailchimp-id", "x-sfmc-stack"])
_DISCUSSION_HEADERS = ("list-post", "mailing-list", "x-mailing-list", "x-beenthere", "x-google-group-id")


def is_automated(email: Email) -> bool:
    """True for auto-replies, bounces, notifications and newsletters; False for what people write through a group."""
    return (
        email.header("auto-submitted").lower().partition(";")[0].strip() not in ("", "no")
        or email.header("precedence").lower() in ("auto_reply", "junk")
        or not _ROBOT_HEADERS.isdisjoint(email.headers)
        or _is_report(email)
        or bool(_ROBOT.search(address(email.sender).partition("@")[0]) or _ROBOT_SUBJECT.match(email.subject))
        or _is_newsletter(email)
    )


def is_from_list(email: Email) -> bool:
    """Whether the message came through a list or group. Mere evidence: a support address is often a group."""
    return email.header("precedence").lower() in ("list", "bulk") or any(
        map(email.header, ("list-id", "list-unsubscribe", *_DISCUSSION_HEADERS))
    )


def _is_report(email: Email) -> bool:
    return email.header("return-path") == "<>" or email.header("content-type").lower().startswith("multipart/report")


def _is_newsletter(email: Email) -> bool:
    """Mass mail that its readers cannot post to."""
    precedence = email.header("precedence").lower()
    is_mass = precedence == "bulk" or "list-unsubscribe" in email.headers
    is_discussion = precedence == "list" or any(map(email.header, _DISCUSSION_HEADERS))
    is_one_way = email.header("list-post").upper().startswith("NO")
    return is_one_way or (is_mass and not is_discussion) or not _CAMPAIGN_HEADERS.isdisjoint(email.headers)
