"""What the Beam jobs share: their options, their running, and how they divide mail among workers."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import apache_beam as beam
from apache_beam.io.filesystems import FileSystems
from apache_beam.options.pipeline_options import PipelineOptions

from smartreply.errors import SmartReplyError
from smartreply.mail.mailboxes import Item, find_files
from smartreply.mail.mailboxes.files import Piece, share_out
from smartreply.mail.mailboxes.formats import read_piece
from smartreply_pipelines.storage import list_anywhere, open_file


def beam_options(arguments: Sequence[str]) -> PipelineOptions:
    """The runner is named, because Beam's default would download one. Later arguments win."""
    options = PipelineOptions(["--runner=FnApiRunner", "--no_pipeline_type_check", *arguments])
    FileSystems.set_options(options)
    return options


@contextmanager
def job(options: PipelineOptions) -> Iterator[beam.Pipeline]:
    """A pipeline that runs to its end when the block does."""
    try:
        pipeline = beam.Pipeline(options=options)
    except ValueError as error:
        raise SmartReplyError(f"bad Beam options: {error}") from error
    with pipeline:
        yield pipeline


def plan_loads(mail: Sequence[str], most_bytes: int, most_files: int) -> list[tuple[int, list[Piece]]]:
    """Numbered loads of work. Their results, put in this order, are in the order of the mail."""
    return list(enumerate(share_out(find_files(mail, list_anywhere), most_bytes, most_files)))


def read_load(pieces: Sequence[Piece]) -> Iterator[Item]:
    for piece in pieces:
        yield from read_piece(piece, open_file)
