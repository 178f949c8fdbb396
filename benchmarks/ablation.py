"""What each part of the ranking adds: `python benchmarks/ablation.py [WORK]`

With a work folder, fusion is refitted on its validation mail and measured on its test mail. Without, the starter
model's is refitted on one half of the starter corpus's validation mail and measured on the other.
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from smartreply.model.encoder import DIMENSION
from smartreply.model.folder import STARTER, load_model
from smartreply.model.layers import softmax
from smartreply.model.model import Model
from smartreply.selection.choice import choose
from smartreply.selection.diversity import Scored, omit_redundant
from smartreply.selection.ranking import SCORES, Ranker, Ranking
from smartreply.text.tokens import normalize
from smartreply_graph.curation import wordings
from smartreply_pipelines.evaluation.held_out import ALIKE
from smartreply_pipelines.layout import MODEL, PREPROCESSED
from smartreply_pipelines.training.calibration import fit_fusion
from smartreply_pipelines.training.corpus import read_corpus
from smartreply_pipelines.training.examples import Examples, Labeller
from smartreply_pipelines.training.sampling import sampled_rows

Candidates = tuple[np.ndarray, np.ndarray]


class Mail(NamedTuple):
    """Messages whose reply is like some response."""

    examples: Examples
    texts: list[str]

    @staticmethod
    def covered(examples: Examples, texts: Sequence[str]) -> "Mail":
        rows = np.flatnonzero(examples.labels.covered >= ALIKE)
        return Mail(examples.take(rows), [texts[row] for row in rows])

    def without_ask(self) -> "Mail":
        old = self.examples.features
        features = old._replace(vectors=np.tile(old.vectors[:, :DIMENSION], 2), ask=np.zeros_like(old.ask))
        return Mail(Examples(features, self.examples.labels), self.texts)

    def candidates(self, model: Model) -> list[Candidates]:
        ranker, features = Ranker(model), self.examples.features
        return [Ranking(ranker, features.take(slice(row, row + 1))).candidates() for row in range(len(self.texts))]


def held_out(model: Model, work: Path | None) -> Iterator[Mail]:
    if work:
        labeller = Labeller(model, wordings(work))
        for split in ("validation", "test"):
            rows = [row for row in sampled_rows(work / PREPROCESSED, split) if row["reply"]]
            yield Mail.covered(labeller.real_examples(rows), [row["text"] for row in rows])
    else:
        labeller = Labeller(model, {normalize(response.text): response.id for response in model.responses})
        _, validation = read_corpus()
        for mails in (validation[0::2], validation[1::2]):
            yield Mail.covered(labeller.starter_examples(mails), [mail.message().text for mail in mails])


def together(ranked: list[Scored], text: str) -> list[Scored]:
    return choose(lambda _: ranked, text)


def measure(
    model: Model, mail: Mail, candidates: list[Candidates], weights: np.ndarray, pick: Callable[..., list[Scored]]
) -> dict[str, float]:
    """A hit has the intent of a fitting reply. MRR is the best-fitting response's, 0 if no search found it."""
    labels, marks = mail.examples.labels, []
    for row, (numbers, scores) in enumerate(candidates):
        chances = softmax(scores @ weights)
        ranked = [Scored(model.responses[numbers[place]], chances[place]) for place in np.argsort(-chances)]
        fitting = labels.numbers[row, :1] if labels.is_real[row] else labels.numbers[row, labels.shares[row] > 0]
        intents = {model.responses[number].intent for number in fitting}
        hits = [scored.response.intent in intents for scored in pick(ranked, mail.texts[row])]
        best = model.responses[fitting[0]]
        reciprocal = sum(1 / rank for rank, scored in enumerate(ranked, 1) if scored.response is best)
        marks.append({"MRR": reciprocal, "hit@1": any(hits[:1]), "hit@3": any(hits[:3])})
    return pd.DataFrame(marks).mean().to_dict()


def main(work: Path | None = None) -> None:
    model = load_model(work / MODEL if work else STARTER)
    fitting, test = held_out(model, work)
    known, tested = fitting.candidates(model), test.candidates(model)

    def fused(*names: str) -> np.ndarray:
        kept = np.isin(SCORES, names)
        return kept * fit_fusion(fitting.examples, [(numbers, scores * kept) for numbers, scores in known])

    everything = fused(*SCORES)
    systems = {
        "LSTM alone": (tested, fused("lstm"), together),
        "LSTM, generic penalty": (tested, fused("lstm", "generic"), together),
        "dual encoder alone": (tested, fused("dual"), together),
        "all but the LSTM": (tested, fused("dual", "frequency"), together),
        "all": (tested, everything, together),
        "all, with equal weights for the two": (tested, np.isin(SCORES, ("dual", "lstm")) / 2, together),
        "all, the ask hidden": (test.without_ask().candidates(model), everything, together),
        "all, the likeliest three intents": (tested, everything, lambda ranked, _: omit_redundant(ranked)),
        "all, the likeliest three replies": (tested, everything, lambda ranked, _: ranked),
    }
    figures = {name: measure(model, test, *system) for name, system in systems.items()}
    print(f"{len(test.texts)} messages\n{pd.DataFrame(figures).T.round(3)}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
