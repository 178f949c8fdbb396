"""What the Beam jobs share: their options, their shape, and how they divide mail among workers."""

import logging
import pickle
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import apache_beam as beam
from apache_beam.io.filesystems import FileSystems
from apache_beam.options.pipeline_options import PipelineOptions

from smartreply.errors import SmartReplyError
from smartreply.mail.mailboxes import Item, find_files, no_mail
from smartreply.mail.mailboxes.files import Piece, share_out
from smartreply.mail.mailboxes.formats import read_piece
from smartreply_pipelines.storage import create_file, list_anywhere, open_file, remove

Steps = Callable[[beam.PCollection], Mapping[str, beam.PCollection]]

# Beam would log the traceback of what reaches the user as one line, or none.
_EXPECTED = (OSError, SmartReplyError, KeyboardInterrupt)
logging.getLogger("apache_beam.runners.common").addFilter(
    lambda record: not (record.exc_info and isinstance(record.exc_info[1], _EXPECTED))
)


def beam_options(arguments: Sequence[str]) -> PipelineOptions:
    """The runner is named, because Beam's default would download one. Later arguments win."""
    options = PipelineOptions(["--runner=FnApiRunner", "--no_pipeline_type_check", *arguments])
    FileSystems.set_options(options)
    return options


def run_job(inputs: Sequence[Any], steps: Steps, options: PipelineOptions, scratch: str) -> dict[str, list[Any]]:
    """Run the steps on the inputs, and bring back their named results, which must be small."""
    path = f"{scratch}/results"
    with _running(options) as pipeline:
        results = steps(pipeline | "Inputs" >> beam.Create(inputs))
        named = [result | f"Name {name}" >> beam.Map(_named, name) for name, result in results.items()]
        _ = (
            [*named, pipeline | "Even if there are none" >> beam.Create([_named(None, "")])]
            | "All results" >> beam.Flatten()
            | "Gather results" >> beam.GroupByKey()
            | "Write results" >> beam.Map(_write_results, path)
        )
    gathered = defaultdict(list)
    with open_file(path) as file:
        for name, value in pickle.load(file):
            gathered[name].append(value)
    remove(path)
    return gathered


@contextmanager
def _running(options: PipelineOptions) -> Iterator[beam.Pipeline]:
    try:
        pipeline = beam.Pipeline(options=options)
    except ValueError as error:
        raise SmartReplyError(f"bad Beam options: {error}") from error
    try:
        with pipeline:
            yield pipeline
    except (RuntimeError, SmartReplyError) as error:
        # Beam wraps what a step raises, but a full disk is the user's to mend.
        if isinstance(error.__context__, _EXPECTED):
            raise _for_the_user(error.__context__) from None
        raise


def _for_the_user(error: BaseException) -> BaseException:
    return SmartReplyError(str(error)) if isinstance(error, OSError) else error


def _named(value: Any, name: str) -> tuple[int, tuple[str, Any]]:
    return 0, (name, value)


def _write_results(group: tuple[int, Iterable[tuple[str, Any]]], path: str) -> None:
    with create_file(path) as file:
        pickle.dump(list(group[1]), file)


def plan_loads(mail: Sequence[str], most_bytes: int, most_files: int) -> list[tuple[int, list[Piece]]]:
    """Numbered loads of work. Their results, put in this order, are in the order of the mail."""
    files = find_files(mail, list_anywhere)
    if not files:
        raise no_mail(mail)
    return list(enumerate(share_out(files, most_bytes, most_files)))


def read_load(pieces: Sequence[Piece]) -> Iterator[Item]:
    for piece in pieces:
        yield from read_piece(piece, open_file)
