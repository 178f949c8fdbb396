"""`smartreply profile show|forget|erase`"""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from smartreply.cli.options import ProfileOption
from smartreply.errors import SmartReplyError
from smartreply.mail.addresses import address
from smartreply.mail.email import Email
from smartreply.profile.lessons import own_words
from smartreply.profile.store import erase as erase_file
from smartreply.profile.store import reading, salted, writing
from smartreply.terminal import say
from smartreply.text.tokens import normalize

profile = typer.Typer(
    add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None, help="Manage what was learned."
)
FileArgument = Annotated[Path | None, typer.Argument(metavar="[FILE]", help="The profile, if not given by --profile.")]


@profile.command()
def show(file: FileArgument = None, profile: ProfileOption = None) -> None:
    """Count what a profile holds, and list the user's own replies."""
    with reading(_existing(file or profile)) as store:
        (examples, contacts), replies = (store.counts(), store.replies()) if store else ((0, 0), {})
    say(f"{examples:,} examples, {contacts:,} contacts, {len(replies):,} own replies")
    for reply in replies.values():
        say(f"{reply.count:6,} × {' '.join(reply.text.split())}  [{reply.title or reply.intent}, {reply.polarity}]")


@profile.command()
def forget(
    file: FileArgument = None,
    reply: Annotated[str | None, typer.Option(metavar="TEXT", help="Every time this reply was sent.")] = None,
    sender: Annotated[str | None, typer.Option(metavar="ADDRESS", help="All mail from this person.")] = None,
    before: Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"], help="All learned before this day.")] = None,
    profile: ProfileOption = None,
) -> None:
    """Forget the examples that meet any of the conditions."""
    if not (reply or sender or before):
        raise SmartReplyError("say what to forget: --reply, --sender or --before")
    if sender and not address(sender):
        raise SmartReplyError(f"{sender!r} is not an email address")
    # As it was learned: without greeting, sign-off and name. Format 1 kept the name.
    texts = (reply, Email(reply).text, own_words(Email(reply))) if reply else ()
    with writing(_existing(file or profile), shred=True) as store:
        wordings = {salted(store.salt, normalize(text)) for text in texts} - {""}
        contact = salted(store.salt, address(sender or "")) or None
        count = store.forget(None, contact, before.timestamp() if before else None) + sum(map(store.forget, wordings))
        answers = sum(map(store.drop_answer, wordings))
    say(f"Forgot {count:,} examples" + " and the saved answer" * bool(answers))


@profile.command()
def erase(file: FileArgument = None, profile: ProfileOption = None) -> None:
    """Overwrite what a profile holds, and delete the file."""
    path = _existing(file or profile)
    erase_file(path)
    say(f"Erased {path}")


def _existing(file: Path | None) -> Path:
    if file is None:
        raise SmartReplyError("name the profile with --profile FILE")
    if not file.is_file():
        raise SmartReplyError(f"{file}: no such profile")
    return file
