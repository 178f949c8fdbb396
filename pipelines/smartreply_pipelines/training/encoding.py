"""Reading the sampled mail for training, as a Beam job: it is the part of a build that a cluster can share."""

import pickle
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import Any

import apache_beam as beam

from smartreply.model.reader import load_reader
from smartreply.model.responses import Response
from smartreply_pipelines.jobs import beam_options, run_job
from smartreply_pipelines.storage import create_file, open_file, scratch_folder
from smartreply_pipelines.training.examples import Example, real_examples

LOAD_ROWS = 1_000


def encode(
    rows: Iterable[Mapping[str, Any]],
    responses: Sequence[Response],
    wordings: Mapping[str, str],
    scratch: str,
    beam_args: Sequence[str] = (),
) -> list[Example]:
    """An example for each row, in order. Every worker must reach `scratch`, which is gone afterwards."""
    options, waiting, loads = beam_options(beam_args), iter(rows), list[str]()
    with scratch_folder(scratch):
        while load := list(islice(waiting, LOAD_ROWS)):
            loads.append(f"{scratch}/{len(loads)}")
            _write(f"{loads[-1]}.rows", load)
        run_job(loads, partial(_steps, responses=responses, wordings=wordings), options, scratch)
        return [example for load in loads for example in _read(f"{load}.examples")]


def _steps(loads: beam.PCollection, responses: Sequence[Response], wordings: Mapping[str, str]) -> dict[str, Any]:
    return {"done": loads | "Read and label" >> beam.Map(_encode_load, responses, wordings)}


def _encode_load(load: str, responses: Sequence[Response], wordings: Mapping[str, str]) -> str:
    _write(f"{load}.examples", real_examples(_read(f"{load}.rows"), load_reader(), responses, wordings))
    return load


def _write(path: str, content: object) -> None:
    with create_file(path) as file:
        pickle.dump(content, file)


def _read(path: str) -> Any:
    with open_file(path) as file:
        return pickle.load(file)
