"""The test split, and what the Suggester makes of it."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from smartreply.message import READ_CHARACTERS
from smartreply.model.folder import load_starter
from smartreply.model.matching import opener
from smartreply.model.model import Model
from smartreply.model.reader import load_reader
from smartreply.results import REASONS, Suggestion
from smartreply.scoring.networks import Networks, starter_networks
from smartreply.suggester import Suggester
from smartreply.text.tokens import normalize
from smartreply_pipelines.evaluation.verdict import real_response
from smartreply_pipelines.training.examples import on_every_core, real_examples
from smartreply_pipelines.training.sampling import sampled_rows

MODEL, STARTER = "this model", "starter"


class HeldOut:
    def __init__(self, model: Model, wordings: Mapping[str, str], preprocessed: Path, split: str = "test") -> None:
        self.model, self.suggester, self.wordings, self.preprocessed = model, Suggester(model), wordings, preprocessed
        self.networks = Networks(model.preference) if model.preference else starter_networks()
        rows = list(sampled_rows(preprocessed, split))
        self.examples = real_examples(rows, load_reader(), model.responses, wordings)
        self.rows = [row for row in rows if row["reply"] is not None]
        """This and all that follows is about the answered mail alone."""
        self.pairs = [example for example in self.examples if example.short]
        self.openers = [opener(row["reply"]) for row in self.rows]
        self.real = [real_response(pair, model.responses) for pair in self.pairs]
        self.explanations = on_every_core(lambda pair: self.suggester.answer(pair.message, force=True), self.pairs)

    @cached_property
    def suggestions(self) -> dict[str, list[list[Suggestion]]]:
        """As with --force."""
        starter = Suggester(load_starter(), skip_gates=REASONS)
        starters = [starter.answer(pair.message, force=True) for pair in self.pairs]
        systems = {MODEL: self.explanations, STARTER: starters}
        return {system: [one.result.suggestions for one in explained] for system, explained in systems.items()}

    @cached_property
    def training_pairs(self) -> list[dict[str, Any]]:
        """For the baselines: the message, the reply's first sentence, and the response that this is, or -1."""
        numbers = {response.id: number for number, response in enumerate(self.model.responses)}
        pairs = []
        for row in (row for row in sampled_rows(self.preprocessed, "train") if row["reply"] is not None):
            sentence = opener(row["reply_anonymized"])
            response = numbers.get(self.wordings.get(normalize(sentence), ""), -1)
            pairs.append({"message": row["anonymized"][:READ_CHARACTERS], "opener": sentence, "response": response})
        return pairs
