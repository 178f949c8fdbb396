"""Mail that a program sent, known by its headers, its sender and its form."""

import re

from smartreply.mail.addresses import address
from smartreply.mail.email import Email
from smartreply.mail.extraction.people import has_given_name

# "no-reply", "comments-noreply", "bounces+4711", "notifications"; not "info" or "support", where people answer.
_ROBOT = re.compile(
    r"(?:^|[._+-])(?:(no[._-]?reply|do[._-]?not[._-]?(?:reply|respond)|auto[._-]?(?:reply|confirm|mailer|responder))"
    r"|(?:mailer[._-]?)?daemon|postmaster|bounces?|automated|notifications?|newsletters?|alerts?)(?![a-z])"
)
# A desk or a token, where a robot's mail sends its replies.
_NO_PERSON = re.compile(
    r"(?<![a-z])(?:support|help|info|contact|hello|sales|billing|accounts?|orders?|office|admin|team|care|feedback"
    r"|reply|replies|tickets?|enquiries|bookings?)(?![a-z])|service|helpdesk|customer|\d{6}|[\da-f]{12}"
)
_ABSENT = (
    r"(?:out[ -]of[ -](?:the )?office|ooo|auto|away|vacation|holiday|leave|sabbatical|travell?ing|unavailable|offline"
    r"|(?:slow|delayed) (?:to )?re\w+|abwesen\w+|absen\w+|afwezig\w*)"
)
_AUTO_REPLY = (
    r"(?:auto(?:matic|mated)?[ -]?(?:reply|response)|automatische antwort|réponse automatique|respuesta automática"
    r"|automatisch antwoord|risposta automatica|resposta automática|autosvar|abwesenheitsnotiz)"
)
_ROBOT_SUBJECT = re.compile(
    rf"\W*(?:{_AUTO_REPLY}|out of (?:the )?office(?: auto ?reply| reply)?|undeliverable|undelivered mail|returned mail"
    r"|mail delivery failed|message recall \w+|cancell?ed event) ?(?:[:\])]|- |$(?<!office))"
    r"|delivery status notification|undelivered mail returned|failure notice$"
    # A vacation reply puts its own words before the subject that it answers, or after it in brackets.
    rf"|(?!(?:re|fwd?|aw):).{{0,60}}\b(?:{_ABSENT}|{_AUTO_REPLY})\b.{{0,80}}\b(?-i:R[eE]:)"
    rf"|.*[\[(](?:out of (?:the )?office|{_AUTO_REPLY})[\])]$"
    r"|(?:auto: )?[^:]{2,50} is (?:(?:out of|away from) (?:the )?office\.?|on (?:leave|vacation)\.)(?: \(.*)?$"
    r"|(?:accepted|declined|tentatively accepted): .* @ ",
    re.IGNORECASE,
)
# The one sentence of a recall, a reaction, or an absence notice of Lotus Notes.
_ROBOT_TEXT = re.compile(
    r" (?:would like|wants) to recall th(?:e|is) message| reacted (?:via Gmail|to your message:)"
    r"|^\s*I (?:will be|am) out of the office (?:starting|from) .{6,40}\sand\swill\snot\sreturn\suntil"
)
_ROBOT_PARTS = frozenset(
    [
        *(f"text/calendar; method={method}" for method in ("reply", "cancel", "refresh", "declinecounter")),
        "text/vnd.google.email-reaction+json",
    ]
)
_ROBOT_HEADERS = frozenset(["x-autoreply", "x-autorespond", "x-autoresponder", "x-failed-recipients"])
_CAMPAIGN_HEADERS = frozenset(["x-campaign", "x-campaignid", "x-campaign-id", "x-mailchimp-id", "x-sfmc-stack"])
_DISCUSSION_HEADERS = ("list-post", "mailing-list", "x-mailing-list", "x-beenthere", "x-google-group-id")
_COMMENT = re.compile(r"\([^()]*\)")
_TOP = 200


def is_automated(email: Email) -> bool:
    """True for auto-replies, bounces, notifications and newsletters; False for what people write through a group."""
    return (
        _keyword(email.header("auto-submitted")) not in ("", "no")
        or _keyword(email.header("precedence")) in ("auto_reply", "junk")
        or not _ROBOT_HEADERS.isdisjoint(email.headers)
        or not _ROBOT_PARTS.isdisjoint(email.part_types)
        or _is_report(email)
        or _is_from_robot(email)
        or bool(_ROBOT_SUBJECT.match(email.subject[:_TOP]) or _ROBOT_TEXT.search(email.body[:_TOP]))
        or _is_newsletter(email)
    )


def is_from_list(email: Email) -> bool:
    """Whether the message came through a list or group. Mere evidence: a support address is often a group."""
    return _keyword(email.header("precedence")) in ("list", "bulk") or any(
        map(email.header, ("list-id", "list-unsubscribe", *_DISCUSSION_HEADERS))
    )


def _keyword(header: str) -> str:
    return _COMMENT.sub("", header).partition(";")[0].strip().lower()


def _is_from_robot(email: Email) -> bool:
    """A group puts its own address in From, and so does a web form. The author is then named in another header."""
    reply_to = email.header("reply-to")
    relayed = email.header("x-original-sender") or email.header("x-original-from")
    author = relayed or (reply_to if " via " in email.sender else "") or email.sender
    local = address(reply_to).partition("@")[0]
    is_other = local and address(reply_to) != address(email.sender) and not is_from_list(email)
    return _is_robot(author) and not (is_other and not _is_robot(reply_to) and not _NO_PERSON.search(local))


def _is_robot(mailbox: str) -> bool:
    local = address(mailbox).partition("@")[0]
    robot = _ROBOT.search(local)
    if not robot or robot[1] or not robot.start():
        return bool(robot)
    # "ann.alert" has a surname; "security.alert" has none.
    first = local[: robot.start()]
    return not (len(first) == 1 or has_given_name(first))


def _is_report(email: Email) -> bool:
    return email.header("return-path") == "<>" or email.header("content-type").lower().startswith("multipart/report")


def _is_newsletter(email: Email) -> bool:
    """Mass mail that its readers cannot post to."""
    precedence = _keyword(email.header("precedence"))
    is_mass = precedence == "bulk" or "list-unsubscribe" in email.headers
    is_discussion = precedence == "list" or any(map(email.header, _DISCUSSION_HEADERS))
    is_one_way = email.header("list-post").upper().startswith("NO")
    return is_one_way or (is_mass and not is_discussion) or not _CAMPAIGN_HEADERS.isdisjoint(email.headers)
