"""`smartreply evaluate`"""

from pathlib import Path
from typing import Annotated

import typer

from smartreply_pipelines.evaluation.run import evaluate_build
from smartreply_pipelines.evaluation.verdict import read_history
from smartreply_pipelines.work_folder import claimed


def evaluate(work: Annotated[Path, typer.Argument(metavar="DIR", help="The work folder of a build.")]) -> None:
    """Measure a build on held-out threads, beside baselines, and write DIR/report.html."""
    read_history(work)
    with claimed(work):
        evaluate_build(work)
