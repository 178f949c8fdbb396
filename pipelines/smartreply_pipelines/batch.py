"""Suggestions for a whole archive, as a Beam job."""

import json
import os
import shutil
import uuid
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path
from threading import Lock
from typing import Any

import apache_beam as beam

from smartreply.errors import SmartReplyError
from smartreply.lines import error_line, result_line
from smartreply.mail.mailboxes import Item, Unread, is_wanted, no_mail
from smartreply.mail.mailboxes.files import Piece
from smartreply.suggester import Suggester
from smartreply_pipelines.batch_output import check_out, parts_folder
from smartreply_pipelines.jobs import beam_options, plan_loads, read_load, run_job
from smartreply_pipelines.storage import create_file, open_file

# Smaller than in preprocessing, because a message takes ten times as long here.
LOAD_BYTES = 2 * 2**20
LOAD_FILES = 250
AT_ONCE = 64
"""Messages in memory, shared among threads: the encoder, which takes most of the time, frees the interpreter."""

_loading = Lock()


@dataclass(frozen=True)
class Settings:
    """The arguments of `Suggester.load` and `suggest`. Every worker must find the model and profile at these paths."""

    model: Path | None = None
    profile: Path | None = None
    me: tuple[str, ...] = ()
    trigger_rate: float | None = None
    force: bool = False
    skip_gates: tuple[str, ...] = ()
    only_answers: bool = False
    tone: str | None = None
    run: str = field(default_factory=lambda: uuid.uuid4().hex)
    """A worker outlives a job, and must not answer the next one with a model that has since been rebuilt."""


@dataclass(frozen=True)
class Outcome:
    statuses: Counter[str] = field(default_factory=Counter)
    """Of the lines written."""
    unwanted: int = 0
    unread: Unread = Unread()

    def __add__(self, other: "Outcome") -> "Outcome":
        return Outcome(self.statuses + other.statuses, self.unwanted + other.unwanted, self.unread + other.unread)


def run_batch(mail: Sequence[str], out: str, settings: Settings, beam_args: Sequence[str] = ()) -> Outcome:
    """Write a JSON line for each message, in the order of the mail."""
    options = beam_options(beam_args)
    loads = plan_loads(mail, LOAD_BYTES, LOAD_FILES)
    inputs = [piece.path for _, pieces in loads for piece in pieces if not piece.error]
    check_out(out, [*inputs, str(settings.profile)] if settings.profile else inputs)
    _suggester(settings)  # A bad model or option fails here, and not on every worker.
    with parts_folder(out, settings.run) as parts:
        done = run_job(loads, partial(_steps, settings=settings, parts=parts), options, parts)
        outcome = sum(done["outcomes"], Outcome())
        if not outcome.statuses:
            raise no_mail(mail)
        with create_file(out) as whole:
            for number, _ in loads:
                with open_file(f"{parts}/{number}") as part:
                    shutil.copyfileobj(part, whole)
    return outcome


def _steps(loads: beam.PCollection, settings: Settings, parts: str) -> dict[str, beam.PCollection]:
    return {"outcomes": loads | "Suggest and write" >> beam.Map(_write_part, settings, parts)}


def _write_part(load: tuple[int, Sequence[Piece]], settings: Settings, parts: str) -> Outcome:
    """A part appears whole under its load's number, so a load that runs twice neither loses nor doubles a line."""
    number, pieces = load
    with _loading:
        suggester = _suggester(settings)
    outcome = Outcome()
    items, answer = read_load(pieces), partial(_line, suggester=suggester, force=settings.force)
    with create_file(f"{parts}/{number}") as part, ThreadPoolExecutor(os.cpu_count()) as pool:
        while some := list(islice(items, AT_ONCE)):
            wanted = list(filter(is_wanted, some))
            outcome += Outcome(unwanted=len(some) - len(wanted))
            for item, line in zip(wanted, pool.map(answer, wanted), strict=True):
                part.write(json.dumps(line | {"source": item.source}).encode() + b"\n")
                outcome += Outcome(Counter([line["status"]]), unread=Unread.of(item) if "error" in line else Unread())
    return outcome


def _line(item: Item, suggester: Suggester, force: bool) -> dict[str, Any]:
    if item.email is None:
        return error_line(item.error, item.id)
    try:
        return result_line(suggester.suggest(item.email, force=force), item.id)
    except SmartReplyError as error:
        return error_line(error, item.id)


@lru_cache(maxsize=1)
def _suggester(settings: Settings) -> Suggester:
    """Once per worker process, however many loads and threads it gets."""
    return Suggester.load(**{name: value for name, value in vars(settings).items() if name not in ("force", "run")})
