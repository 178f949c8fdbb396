"""report.html: one page that says what a build made of the mail."""

import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from textwrap import shorten

import numpy as np

from smartreply.text.secrets import masked
from smartreply_pipelines.evaluation.charts import TEMPLATES, line_chart
from smartreply_pipelines.evaluation.figures import LEAST, Figure, table
from smartreply_pipelines.evaluation.held_out import MODEL, HeldOut
from smartreply_pipelines.evaluation.ranking import WIDTHS
from smartreply_pipelines.evaluation.triggering import roc_points
from smartreply_pipelines.evaluation.verdict import read_history, verdict
from smartreply_pipelines.layout import PREPROCESSED
from smartreply_pipelines.preprocessing.tables import read_summary

SAMPLES = 25
NAMES = {"trigger": "trigger", "dual": "dual encoder", "lstm": "LSTM"}
EXPLANATIONS = tomllib.loads(Path(__file__).with_name("measures.toml").read_text(encoding="utf-8"))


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
            "message": shorten(masked(test.rows[pair]["text"][:2_000]), 420, placeholder=" …"),
            "reply": shorten(masked(test.rows[pair]["reply"][:2_000]), 200, placeholder=" …"),
            "intent": getattr(test.real[pair], "intent", None),
            "suggestions": [
                (shorten(masked(one.text), 200, placeholder=" …"), one.intent) for one in test.suggestions[MODEL][pair]
            ],
        }
        for pair in np.random.default_rng(0).permutation(len(test.rows))[:SAMPLES]
    ]
    return TEMPLATES.get_template("report.html").render(
        verdict=verdict(work),
        answers=next((one for one in sections["Saved answers"] if one.measure == "first" and one.n >= LEAST), None),
        summary=read_summary(work / PREPROCESSED),
        responses=test.model.responses,
        curves=curves,
        tables={title: table(figures) for title, figures in sections.items() if figures},
        explanations=EXPLANATIONS,
        charts=charts,
        samples=samples,
    )
