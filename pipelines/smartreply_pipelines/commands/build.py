"""`smartreply build`"""

from pathlib import Path
from typing import Annotated

import typer

from smartreply.cli.options import MeOption
from smartreply.errors import SmartReplyError
from smartreply.mail.mailboxes import INCOMPLETE
from smartreply.terminal import note
from smartreply_pipelines.build import Build, Stage
from smartreply_pipelines.commands.arguments import split_arguments
from smartreply_pipelines.layout import PREPROCESSED
from smartreply_pipelines.preprocessing.summary import unread_in
from smartreply_pipelines.preprocessing.tables import read_summary


def build(
    arguments: Annotated[
        list[str],
        typer.Argument(help="Messages, mailboxes, folders, archives or tables.", metavar="MAIL... [-- BEAM_OPTION...]"),
    ],
    out: Annotated[str, typer.Option("--out", metavar="DIR", help="The work folder. The model is DIR/model.")],
    me: MeOption = None,
    exclude: Annotated[
        list[str] | None,
        typer.Option("--exclude", metavar="ADDRESS", help="Leave a person out, also in later builds. May be repeated."),
    ] = None,
    only_approved: Annotated[
        bool | None,
        typer.Option("--only-approved/--also-unreviewed", help="Serve only approved replies. The folder remembers it."),
    ] = None,
    until: Annotated[Stage, typer.Option("--until", help="The last stage to run.")] = Stage.EVALUATE,
    seed: Annotated[int, typer.Option("--seed", min=0, max=2**31, help="Of every random choice.")] = 0,
) -> None:
    """Build a model from mail. Run it again to resume, or to take in new mail."""
    if "://" in out:
        raise SmartReplyError("--out must be a local or mounted folder; only MAIL may be in a bucket")
    mail, beam_args = split_arguments(arguments)
    Build(mail, Path(out), me or (), exclude or (), seed, only_approved, beam_args).run(until)
    if unread := unread_in(read_summary(Path(out, PREPROCESSED))):
        note(f"The build lacks some of the mail. {unread}")
    if unread.files:
        raise typer.Exit(INCOMPLETE)
