"""A build's evaluation: print the tables, and write them as JSON and as the report."""

from pathlib import Path

import pandas as pd

from smartreply.atomic import write_atomically
from smartreply.model.folder import load_model
from smartreply.terminal import note, say
from smartreply_graph.curation import wordings
from smartreply_pipelines.evaluation import ranking, selection, suggestions, triggering
from smartreply_pipelines.evaluation.figures import table
from smartreply_pipelines.evaluation.held_out import HeldOut
from smartreply_pipelines.evaluation.report import render_report
from smartreply_pipelines.layout import EVALUATION, MODEL, PREPROCESSED, REPORT

SECTIONS = {
    "Suggestions against the real reply": suggestions.hit_figures,
    "Saved answers": suggestions.answer_figures,
    "Silence": triggering.silence_figures,
    "Trigger": triggering.trigger_figures,
    "Replies that the set covers": suggestions.coverage_figures,
    "By intent": suggestions.intent_figures,
    "Ranking": ranking.ranking_figures,
    "Candidates": selection.selection_figures,
    "Likeness to the real reply": suggestions.likeness_figures,
    "Perplexity": ranking.perplexity_figures,
    "Beam against exhaustive search": ranking.beam_figures,
}


def evaluate_build(work: Path) -> None:
    model = load_model(work / MODEL)
    if not model.responses:
        note("There is nothing to evaluate: the model serves no reply. Approve some with `smartreply review`.")
        return
    note("Scoring held-out mail")
    test = HeldOut(model, wordings(work), work / PREPROCESSED)
    say("Held-out threads, later than the training mail. The 95% interval is in brackets.")
    sections = {}
    for title, measure in SECTIONS.items():
        sections[title] = list(measure(test))
        if sections[title]:
            say(f"\n{title}\n{table(sections[title]).to_string()}")
    rows = pd.DataFrame({"section": title, **figure._asdict()} for title in sections for figure in sections[title])
    write_atomically(work / EVALUATION, f'{{"format": 1, "figures": {rows.to_json(orient="records")}}}\n'.encode())
    write_atomically(work / REPORT, render_report(work, test, sections).encode(), private=True)
    note(f"\nThe report is {work / REPORT}")
