"""`smartreply batch`"""

from itertools import takewhile
from typing import Annotated

import typer

from smartreply.cli.options import ForceOption, MeOption, ModelOption, ProfileOption, TriggerRateOption
from smartreply.errors import SmartReplyError
from smartreply.terminal import note
from smartreply_pipelines.batch import Settings, run_batch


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
) -> None:
    """Suggest replies for a whole archive, as a Beam job: one JSON line per message, in order."""
    mail = list(takewhile(lambda argument: not argument.startswith("--"), arguments))
    if not mail:
        raise SmartReplyError("name the mail before the Beam options")
    settings = Settings(model, profile, tuple(me or ()), trigger_rate, force)
    statuses = run_batch(mail, out, settings, beam_args=arguments[len(mail) :])
    counts = ", ".join(f"{count:,} {status}" for status, count in statuses.most_common())
    note(f"Wrote {statuses.total():,} lines to {out}: {counts}")
    if statuses["error"] == statuses.total():
        raise SmartReplyError(f"no message could be read; {out} gives the causes")
