"""What was said before a message, and by whom."""

from collections.abc import Collection
from contextlib import suppress
from itertools import islice

from smartreply.mail.addresses import address, is_named
from smartreply.mail.email import Email, Turn
from smartreply.mail.limits import LimitError
from smartreply.mail.quotes import earlier_turns

READ_TURNS = 6


def turns_before(email: Email, me: Collection[str] = ()) -> tuple[Turn, ...]:
    """The new text of the newest turns, oldest first: from `thread`, or else from the quoted history."""
    if not email.thread:
        return tuple(Turn(turn.text, is_mine(turn, email, me)) for turn in earlier_turns(email, READ_TURNS))
    newest = (Turn(_new_text(turn.body), turn.mine) for turn in reversed(email.thread))
    return (*islice((turn for turn in newest if turn.body), READ_TURNS),)[::-1]


def is_mine(turn: Email, email: Email, me: Collection[str] = ()) -> bool:
    """A quote often gives a mere name, or none. Then, as without `me`, whoever is not the sender is the user."""
    written = address(turn.sender)
    if me and "." in written.partition("@")[2]:  # Lotus Notes' "Ann Lee/HQ@Acme" is no address.
        return written in me
    return not is_named(turn.sender or turn.extraction.signed, email.sender or email.extraction.signed)


def _new_text(body: str) -> str:
    # History that is past a limit does not spoil the message after it.
    with suppress(LimitError):
        return Email(body).text
    return ""
