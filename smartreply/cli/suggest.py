"""`smartreply suggest`"""

import gc
import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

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
from smartreply.cli.stream import answer_lines
from smartreply.errors import SmartReplyError
from smartreply.lines import explained_line, id_of, result_line
from smartreply.mail.email import Email
from smartreply.mail.limits import MAX_MESSAGE_BYTES
from smartreply.results import REASONS, Explanation
from smartreply.suggester import Suggester
from smartreply.terminal import note, say


def suggest(
    file: Annotated[str | None, typer.Argument(help="A raw message or a body; else standard input.")] = None,
    text: Annotated[str | None, typer.Option("--text", help="The body of a message.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
    jsonl: Annotated[bool, typer.Option("--jsonl", help="Answer each JSON line of standard input.")] = False,
    explain: Annotated[bool, typer.Option("--explain", help="Show the text read, each gate and each score.")] = False,
    model: ModelOption = None,
    profile: ProfileOption = None,
    me: MeOption = None,
    trigger_rate: TriggerRateOption = None,
    force: ForceOption = False,
    skip_gate: SkipGateOption = None,
    only_answers: OnlyAnswersOption = False,
    tone: ToneOption = None,
) -> None:
    """Suggest three short replies to a message, or say why there are none."""
    if (file is not None) + (text is not None) + jsonl > 1:
        raise SmartReplyError("give only one of FILE, --text and --jsonl")
    suggester = Suggester.load(
        model,
        profile=profile,
        me=me or (),
        trigger_rate=trigger_rate,
        skip_gates=skip_gate or (),
        only_answers=only_answers,
        tone=tone,
    )
    gc.freeze()  # Sweeping all that was imported would take a fifth of the run, mostly on exit.

    def line(fields: Any) -> dict[str, Any]:
        return _line(explained_line(suggester, fields, force), explain, id_of(fields))

    if jsonl:
        answer_lines(line)
        return
    explanation = suggester.explain(_read(file) if text is None else text, force=force)
    if as_json:
        print(json.dumps(_line(explanation, explain)))
        return
    if explain:
        say(f"{explanation}\n")
    for suggestion in explanation.result.suggestions:
        say(suggestion.text)
    if (status := explanation.result.status) != "ok":
        say(f"No suggestions ({status}): {REASONS[status]}.")


def _line(explanation: Explanation, explain: bool, id: Any = None) -> dict[str, Any]:
    line = result_line(explanation.result, id)
    if explain:
        gates, candidates = [*map(asdict, explanation.gates)], [*map(asdict, explanation.candidates)]
        line["explanation"] = {
            "text": explanation.text,
            "ask": explanation.ask,
            "gates": gates,
            "candidates": candidates,
        }
    return line


def _read(file: str | None) -> Email:
    if file in (None, "-"):
        if sys.stdin.isatty():
            note("Reading a message from standard input; end it with Ctrl-D.")
        return Email.parse(sys.stdin.buffer.read(MAX_MESSAGE_BYTES + 1))
    with Path(str(file)).open("rb") as stream:
        return Email.parse(stream.read(MAX_MESSAGE_BYTES + 1))
