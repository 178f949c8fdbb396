"""Why a message yields no example, in the order of the steps."""

from enum import Enum


class Drop(Enum):
    UNREADABLE = "read", "unreadable or past a limit"
    UNWANTED = "read", "spam, trash, draft or chat"
    DUPLICATE = "duplicates", "copy of another message"
    EXCLUDED = "exclude", "from or to an excluded address"
    AUTOMATED = "automated", "sent by a program"
    EMPTY = "extract", "no new text"
    NOT_ENGLISH = "language", "not English"
    PARTNER_DROPPED = "pair", "its original or its reply was dropped"
    FURTHER_REPLY = "pair", "further reply to the same message"
    PERHAPS_ANSWERED = "pair", "perhaps answered, but no header or quote says so"
    SENT_ALONE = "pair", "sent mail that answers nothing at hand"
    NO_SENT_MAIL = "pair", "unanswered, but the sent mail of that time is missing"
    REPEATED = "examples", "repeats another example"
