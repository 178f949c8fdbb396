"""Try it: a pasted or chosen message, answered as `smartreply suggest` answers it."""

import re
from pathlib import Path

from pydantic import BaseModel

from smartreply import Suggester
from smartreply.lines import explained_line, read_json
from smartreply.results import Explanation

_OPENS_AN_OBJECT = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{\s*"')


class Options(BaseModel):
    """Those of `suggest`."""

    me: str = ""
    force: bool = False
    only_answers: bool = False
    skip_gate: list[str] = []
    tone: str | None = None
    trigger_rate: float | None = None


def explain(work: Path, profile: Path | None, content: bytes, options: Options) -> Explanation:
    """A JSON object is a line of `suggest --jsonl`, and anything else the content of `suggest FILE`."""
    suggester = Suggester.load(
        work / "model",
        profile=profile,
        me=options.me.replace(",", " ").split(),
        trigger_rate=options.trigger_rate,
        skip_gates=options.skip_gate,
        only_answers=options.only_answers,
        tone=options.tone,
    )
    if _OPENS_AN_OBJECT.match(content):
        return explained_line(suggester, read_json(content), options.force)
    return suggester.explain(content, force=options.force)
