"""report.html: one page that says what a build made of the mail."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from textwrap import shorten

import numpy as np

from smartreply_pipelines.evaluation.charts import TEMPLATES, line_chart
from smartreply_pipelines.evaluation.figures import Figure, table
from smartreply_pipelines.evaluation.held_out import HeldOut
from smartreply_pipelines.evaluation.ranking import WIDTHS
from smartreply_pipelines.evaluation.triggering import roc_points
from smartreply_pipelines.evaluation.verdict import NAMES, read_history, verdict
from smartreply_pipelines.layout import PREPROCESSED
from smartreply_pipelines.preprocessing.tables import read_summary

SAMPLES = 25


def render_report(work: Path, test: HeldOut, sections: Mapping[str, Sequence[Figure]]) -> str:
    curves = [
        line_chart(
            f"Loss of the {NAMES[name]}",
            "epoch",
            {"training": [*enumerate(network["loss"], 1)], "validation": [*enumerate(network["val_loss"], 1)]},
        )
        for name, network in read_history(work)["networks"].items()
    ]
    roc = {"trigger": roc_points(test), "chance": [(0.0, 0.0), (1.0, 1.0)]}
    agreement = zip(WIDTHS, (figure.value for figure in sections["Beam against exhaustive search"]), strict=True)
    charts = {
        "Trigger": line_chart("ROC: short replies caught", "share of unanswered mail that fires", roc),
        "Beam against exhaustive search": line_chart("Agreement", "beam width", {"beam": [*agreement]}, True),
    }
    samples = [
        {
            "message": shorten(test.rows[pair]["text"][:2_000], 420, placeholder=" …"),
            "reply": shorten(test.rows[pair]["reply"][:2_000], 200, placeholder=" …"),
            "intent": test.real_intents[pair],
            "suggestions": [scored.response for scored in test.suggestions[pair]],
        }
        for pair in np.random.default_rng(0).permutation(len(test.rows))[:SAMPLES]
    ]
    return TEMPLATES.get_template("report.html").render(
        verdict=verdict(work),
        summary=read_summary(work / PREPROCESSED),
        responses=test.model.responses,
        curves=curves,
        tables={title: table(figures) for title, figures in sections.items() if figures},
        bars={figure.system: figure.value for figure in sections["Ranking"] if figure.measure == "MRR" and figure.n},
        charts=charts,
        samples=samples,
    )
