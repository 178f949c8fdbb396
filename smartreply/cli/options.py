"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

ModelOption = Annotated[
    Path | None,
    typer.Option("--model", envvar="SMARTREPLY_MODEL", metavar="DIR", help="A model folder; else the starter model."),
]
ProfileOption = Annotated[
    Path | None,
    typer.Option("--profile", envvar="SMARTREPLY_PROFILE", metavar="FILE", help="What was learned from one user."),
]
MeOption = Annotated[
    list[str] | None, typer.Option("--me", metavar="ADDRESS", help="The user's own address. May be repeated.")
]
TriggerRateOption = Annotated[
    float | None,
    typer.Option("--trigger-rate", metavar="SHARE", help="The share of mail, from 0 to 1, that the trigger lets pass."),
]
ForceOption = Annotated[bool, typer.Option("--force", help="Skip every gate, and always suggest.")]
SkipGateOption = Annotated[
    list[str] | None, typer.Option("--skip-gate", metavar="STATUS", help="Turn one gate off. May be repeated.")
]
OnlyAnswersOption = Annotated[bool, typer.Option("--only-answers", help="Offer saved answers alone.")]
ToneOption = Annotated[
    str | None, typer.Option("--tone", metavar="formal|casual|warm", help="Else the user's habit, or the mail's.")
]
