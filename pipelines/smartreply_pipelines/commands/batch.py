"""`smartreply batch`"""

from typing import Annotated

import typer

from smartreply.cli.options import (
    ForceOption,
    MeOption,
    ModelOption,
    OnlyAnswersOption,
    ProfileOption,
    SkipGateOption,
    ToneOption,
    TriggerRateOption,
)
from smartreply.errors import SmartReplyError
from smartreply.mail.mailboxes import INCOMPLETE
from smartreply.terminal import note
from smartreply_pipelines.batch import Settings, run_batch
from smartreply_pipelines.commands.arguments import split_arguments


def batch(
    arguments: Annotated[
        list[str],
        typer.Argument(help="Messages, mailboxes, folders, archives or tables.", metavar="MAIL... [-- BEAM_OPTION...]"),
    ],
    out: Annotated[str, typer.Option("--out", metavar="FILE.jsonl", help="Where the lines go.")],
    model: ModelOption = None,
    profile: ProfileOption = None,
    me: MeOption = None,
    trigger_rate: TriggerRateOption = None,
    force: ForceOption = False,
    skip_gate: SkipGateOption = None,
    only_answers: OnlyAnswersOption = False,
    tone: ToneOption = None,
) -> None:
    """Suggest replies for a whole archive, as a Beam job: one JSON line per message, in order."""
    mail, beam_args = split_arguments(arguments)
    settings = Settings(
        model, profile, tuple(me or ()), trigger_rate, force, tuple(skip_gate or ()), only_answers, tone
    )
    outcome = run_batch(mail, out, settings, beam_args)
    statuses, unread = outcome.statuses, outcome.unread
    if outcome.unwanted:
        note(f"Left out {outcome.unwanted:,} labelled as spam, trash, draft or chat")
    counts = ", ".join(f"{count:,} {status}" for status, count in statuses.most_common())
    note(f"Wrote {statuses.total():,} lines to {out}: {counts}" + (f". {unread}" if unread else ""))
    if statuses["error"] == statuses.total():
        raise SmartReplyError(f"no message could be read; {out} gives the causes. {unread}")
    if unread.files:
        raise typer.Exit(INCOMPLETE)
