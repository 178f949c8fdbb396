"""The test split, and what a model makes of it."""

from collections.abc import Mapping
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from smartreply.model.features import READ_CHARACTERS, Features
from smartreply.model.matching import opener
from smartreply.model.model import Model
from smartreply.model.trigger import trigger_scores
from smartreply.selection.choice import choose
from smartreply.selection.diversity import Scored
from smartreply.selection.ranking import Ranker, Ranking
from smartreply.text.tokens import normalize
from smartreply_pipelines.training.examples import Labeller
from smartreply_pipelines.training.sampling import sampled_rows

MOST_BASELINE_PAIRS = 50_000
ALIKE = 0.5
"""The least strength of match at which a real reply counts as having a response's intent."""


class HeldOut:
    def __init__(self, model: Model, wordings: Mapping[str, str], preprocessed: Path, split: str = "test") -> None:
        self.model, self.ranker, self._preprocessed = model, Ranker(model), preprocessed
        self._wordings = wordings
        rows = list(sampled_rows(preprocessed, split))
        self.examples = Labeller(model, wordings).real_examples(rows)
        self.trigger_scores = trigger_scores(model.weights, self.examples.features)
        self.answered = np.flatnonzero([row["reply"] is not None for row in rows])
        self.pairs = self.examples.take(self.answered)
        self.rows = [rows[number] for number in self.answered]
        """This and all that follows is about the pairs alone."""
        self.openers = [opener(row["reply"]) for row in self.rows]
        self.rankings = [Ranking(self.ranker, self.features(pair)) for pair in range(len(self.rows))]

    def features(self, pair: int | np.integer) -> Features:
        return self.pairs.features.take(slice(pair, pair + 1))

    @cached_property
    def suggestions(self) -> list[list[Scored]]:
        """As with --force."""
        return [choose(ranking.listed, row["text"]) for ranking, row in zip(self.rankings, self.rows, strict=True)]

    @cached_property
    def real_intents(self) -> list[str | None]:
        """The intent of each real reply, or None if it is like no response."""
        nearest, strengths = self.pairs.labels.numbers[:, 0], self.pairs.labels.covered
        return [
            self.model.responses[number].intent if strength >= ALIKE else None
            for number, strength in zip(nearest, strengths, strict=True)
        ]

    @cached_property
    def training_pairs(self) -> list[dict[str, Any]]:
        """For the baselines: the message, the reply's first sentence, and the response that this is, or -1."""
        numbers = {response.id: number for number, response in enumerate(self.model.responses)}
        rows = (row for row in sampled_rows(self._preprocessed, "train") if row["reply"] is not None)
        pairs = []
        for row in islice(rows, MOST_BASELINE_PAIRS):
            sentence = opener(row["reply_anonymized"])
            response = numbers.get(self._wordings.get(normalize(sentence), ""), -1)
            pairs.append({"message": row["anonymized"][:READ_CHARACTERS], "opener": sentence, "response": response})
        return pairs
