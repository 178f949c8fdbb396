"""A build's evaluation: print the tables, and write them as JSON and as the report."""

from pathlib import Path

import pandas as pd

from smartreply.atomic import write_atomically
from smartreply.model.folder import load_model
from smartreply.terminal import note, say
from smartreply_graph.curation import wordings
from smartreply_pipelines.evaluation import ranking, suggestions, triggering
from smartreply_pipelines.evaluation.figures import table
from smartreply_pipelines.evaluation.held_out import HeldOut
from smartreply_pipelines.evaluation.report import render_report
from smartreply_pipelines.layout import EVALUATION, MODEL, PREPROCESSED, REPORT

SECTIONS = {
    "Trigger": triggering.trigger_figures,
    "Perplexity": ranking.perplexity_figures,
    "Ranking": ranking.ranking_figures,
    "Real reply among others": ranking.recall_figures,
    "Replies that the set covers": suggestions.coverage_figures,
    "Beam against exhaustive search": ranking.beam_figures,
    "Suggestions with the real intent": suggestions.hit_figures,
    "By intent": suggestions.intent_figures,
    "Likeness to the real reply": suggestions.likeness_figures,
    "Holding back: hit@1": triggering.holding_back_figures,
}


def evaluate_build(work: Path) -> None:
    model = load_model(work / MODEL)
    if not any(response.id in model.trained for response in model.responses):
        note("There is nothing to evaluate: the model serves no trained reply. Approve some with `smartreply review`.")
        return
    note("Scoring held-out mail")
    test = HeldOut(model, wordings(work), work / PREPROCESSED)
    say("Held-out threads, later than the training mail. ± is half the 95% interval.")
    sections = {}
    for title, measure in SECTIONS.items():
        sections[title] = list(measure(test))
        say(f"\n{title}\n{table(sections[title]).to_string() if sections[title] else 'too little held-out mail'}")
    rows = pd.DataFrame({"section": title, **figure._asdict()} for title in sections for figure in sections[title])
    write_atomically(work / EVALUATION, f'{{"format": 1, "figures": {rows.to_json(orient="records")}}}\n'.encode())
    write_atomically(work / REPORT, render_report(work, test, sections).encode())
    note(f"\nThe report is {work / REPORT}")
