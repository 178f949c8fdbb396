"""Replay a build's training pairs in date order against the starter model, predicting before each is learned.

python benchmarks/replay.py WORK --plot replay.svg [--profile FILE]
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from smartreply import Email, SmartReplyError, Suggester
from smartreply.model.folder import load_starter
from smartreply.model.matching import Matcher, opener
from smartreply_pipelines.evaluation.charts import line_chart
from smartreply_pipelines.evaluation.verdict import ALIKE
from smartreply_pipelines.layout import PREPROCESSED
from smartreply_pipelines.preprocessing.tables import read_rows

POINTS = 8


def replay(work: Path, profile: Path) -> pd.DataFrame:
    """A hit has the real reply's intent. Hits are counted on all mail, even that which a gate would stop."""
    model = load_starter()
    matcher, bare, learning = Matcher(model.responses), Suggester.load(), Suggester.load(profile=profile)
    pairs = [row for row in read_rows(work / PREPROCESSED, "examples") if row["split"] == "train" and row["reply"]]
    marks = []
    for pair in sorted(pairs, key=lambda pair: (pair["date"] or 0, pair["id"])):
        email, match = Email(pair["text"], pair["subject"]), matcher.match(opener(pair["reply_anonymized"]))
        real = model.responses[match.numbers[0]].intent if match.strength >= ALIKE else None
        explanation = learning.explain(email, force=True)
        intents = [suggestion.intent for suggestion in explanation.result.suggestions]
        bare_intents = [suggestion.intent for suggestion in bare.suggest(email, force=True).suggestions]
        try:
            learning.learn(email, pair["reply"])
        except SmartReplyError:  # A reply of nothing but signs.
            continue
        marks.append(
            {
                "hit@1": real in intents[:1],
                "hit@3": real in intents,
                "held back": any(gate.closed and gate.status == "uncertain" for gate in explanation.gates),
                "bare hit@1": real in bare_intents[:1],
                "bare hit@3": real in bare_intents,
            }
        )
    return pd.DataFrame(marks)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="a work folder, built at least --until preprocess")
    parser.add_argument("--plot", type=Path, required=True, help="the SVG file to write")
    parser.add_argument("--profile", type=Path, help="a new file in which to keep what was learned")
    given = parser.parse_args()
    with TemporaryDirectory() as scratch:
        marks = replay(given.work, given.profile or Path(scratch, "profile.db"))
    window = -(-len(marks) // POINTS)
    curves = marks.groupby(marks.index // window * window).mean().rename_axis("replies seen")
    print(f"{curves.round(3)}\n\nAll {len(marks):,}:\n{marks.mean().round(3).to_string()}")
    lines = {name: list(curves[name].items()) for name in ("hit@1", "hit@3", "held back")}
    given.plot.write_text(line_chart(f"The next {window:,} messages", "replies seen", lines), encoding="utf-8")


if __name__ == "__main__":
    main()
