"""`smartreply learn`"""

from functools import partial
from typing import Annotated

import typer

from smartreply.cli.options import ModelOption, ProfileOption
from smartreply.cli.stream import answer_lines
from smartreply.errors import SmartReplyError
from smartreply.lines import learned_line
from smartreply.suggester import Suggester


def learn(
    jsonl: Annotated[bool, typer.Option("--jsonl", help='Read JSON lines: an email, plus "sent".')] = False,
    profile: ProfileOption = None,
    model: ModelOption = None,
) -> None:
    """Learn from the replies that a user sent. Each line of standard input gets a line that says how it went."""
    if not (jsonl and profile):
        raise SmartReplyError("`learn` needs --jsonl and --profile FILE")
    answer_lines(partial(learned_line, Suggester.load(model, profile=profile)))
