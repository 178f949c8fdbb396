"""`smartreply learn`"""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from smartreply.cli.options import MeOption, ModelOption, ProfileOption
from smartreply.cli.stream import answer_lines
from smartreply.errors import SmartReplyError
from smartreply.lines import learned_line
from smartreply.mail.addresses import addresses
from smartreply.mail.mailboxes import INCOMPLETE, find_files
from smartreply.mail.saved_answers import read_saved_answers
from smartreply.profile import lessons
from smartreply.profile.history import History
from smartreply.profile.store import TIMES_TO_JOIN, reading
from smartreply.suggester import Suggester
from smartreply.terminal import note, say

AT_ONCE = 250


def learn(
    files: Annotated[
        list[str] | None,
        typer.Argument(metavar="[FILE...]", help="Mailboxes, tables of message and reply, or saved answers."),
    ] = None,
    jsonl: Annotated[bool, typer.Option("--jsonl", help='Read JSON lines: an email, plus "sent".')] = False,
    profile: ProfileOption = None,
    model: ModelOption = None,
    me: MeOption = None,
) -> None:
    """Learn from the replies that a user sent, and from saved answers. Learning the same again changes nothing."""
    if not profile or jsonl == bool(files):
        raise SmartReplyError("`learn` needs --profile FILE, and either files to learn from or --jsonl")
    suggester = Suggester.load(model, profile=profile)
    if jsonl:
        answer_lines(partial(learned_line, suggester))
    else:
        _learn_files(files or (), profile, addresses(me or ()))


def _learn_files(files: Sequence[str], profile: Path, me: frozenset[str]) -> None:
    found = {file: read_saved_answers(Path(file)) for file in files}
    history = History([file for file, answers in found.items() if answers is None], me)
    find_files(history.paths)  # A missing file is refused before anything is written.
    if len(history.paths) < len(found):
        _report("Saved answers", lessons.save_answers(profile, [one for some in found.values() for one in some or ()]))
    if history.paths:
        outcomes, waiting = Counter[str](), history.lessons()
        while some := list(islice(waiting, AT_ONCE)):
            outcomes += lessons.learn(profile, some)
            note(f"Read {outcomes.total():,} replies")
        _report(f"Replies of {', '.join(sorted(history.me))}" if history.me else "Replies", outcomes + history.left_out)
        if not (outcomes or history.unread.files):
            raise SmartReplyError(
                "found no reply to learn from; give the sent mail too, and the user's address as --me"
            )
    with reading(profile) as store:
        origins = Counter(reply.origin for reply in (store.replies() if store else {}).values())
    say(
        f"{profile} offers {origins['answer']:,} saved answers, "
        f"and {origins['own']:,} replies that were sent {TIMES_TO_JOIN} times or more."
    )
    if history.unread:
        note(str(history.unread))
    if history.unread.files:
        raise typer.Exit(INCOMPLETE)


def _report(title: str, outcomes: Counter[str]) -> None:
    say(f"{title}: {outcomes.pop(lessons.LEARNED, 0):,} learned, {outcomes.pop(lessons.KNOWN, 0):,} known already")
    for reason, count in outcomes.most_common():
        say(f"  {count:,} {reason}")
