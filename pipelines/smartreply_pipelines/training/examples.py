"""Mail as arrays: features and what each network should say about them."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import safetensors.numpy

from smartreply.model.encoder import DIMENSION, load_encoder
from smartreply.model.features import Features, Message, Signals, featurize, padded
from smartreply.model.matching import NEAREST, Matcher, opener
from smartreply.model.model import Model
from smartreply.model.responses import Response
from smartreply.model.vocabulary import BOUNDARY
from smartreply.text.tokens import normalize
from smartreply_graph.curation import Curated
from smartreply_graph.decisions import Decisions
from smartreply_graph.members import read_set
from smartreply_graph.seeds import seed_responses
from smartreply_pipelines.layout import RESPONSES
from smartreply_pipelines.training.corpus import StarterMail

SHORT_WORDS = 10
REPLY_WORDS = 12
LONG_REPLY = 0.7
"""The trigger's label for mail that was answered at length: it often opens as a short reply would."""
EXACT_SHARE = 0.6
"""What a response keeps for itself when a reply opens with it word for word."""


class Labels(NamedTuple):
    """For one message, or with a row for each."""

    short: Any = np.nan
    """Whether a short reply does; NaN if that is not known."""
    covered: Any = np.nan
    """How like some response the reply is; NaN if there is none."""
    numbers: Any = np.zeros(NEAREST, np.int32)
    shares: Any = np.zeros(NEAREST, np.float32)
    """The responses that fit, and how well."""
    exact: Any = -1
    """The response that the real reply opens with, word for word."""
    reply_vector: Any = np.zeros(DIMENSION, np.float32)
    reply_words: Any = padded([], REPLY_WORDS)
    """These two describe the real reply's first sentence. Starter mail has none."""
    is_real: Any = 0
    stands_for: Any = 1.0
    """How many messages this one stands for, since unanswered mail is sampled."""


class Examples:
    def __init__(self, features: Features, labels: Labels) -> None:
        self.features, self.labels = features, labels

    def __len__(self) -> int:
        return len(self.features.body)

    def take(self, rows: np.ndarray | slice) -> "Examples":
        return Examples(self.features.take(rows), Labels(*(column[rows] for column in self.labels)))

    def save(self, file: Path) -> None:
        file.write_bytes(safetensors.numpy.save(self.features._asdict() | self.labels._asdict()))

    @staticmethod
    def load(file: Path) -> "Examples":
        arrays = safetensors.numpy.load(file.read_bytes())
        return Examples(Features(*map(arrays.__getitem__, Features._fields)), Labels(*map(arrays.get, Labels._fields)))

    @staticmethod
    def join(parts: Sequence["Examples"]) -> "Examples":
        labels = map(np.concatenate, zip(*(part.labels for part in parts), strict=True))
        return Examples(Features.join([part.features for part in parts]), Labels(*labels))


class Labeller:
    """Makes examples for a model's vocabularies and response set."""

    def __init__(self, model: Model, wordings: Mapping[str, str]) -> None:
        """`wordings` maps normalized wordings to response ids."""
        self._model, self._encoder = model, load_encoder()
        self._matcher = Matcher(model.responses, model.vectors)
        numbers = {response.id: number for number, response in enumerate(model.responses)}
        self._numbers = {wording: numbers[id] for wording, id in wordings.items() if id in numbers}

    def starter_examples(self, mails: Iterable[StarterMail]) -> Examples:
        return self._examples(mails, lambda mail: (mail.message(), self._starter_labels(mail)))

    def real_examples(self, rows: Iterable[Mapping[str, Any]]) -> Examples:
        return self._examples(rows, lambda row: (message_of(row), self._real_labels(row)))

    def _examples(self, items: Iterable[Any], read: Callable[[Any], tuple[Message, Labels]]) -> Examples:
        def example(item: Any) -> tuple[Features, Labels]:
            message, labels = read(item)
            return featurize(message, self._model.words, self._encoder), labels

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            made = [(Features.blank(), Labels()), *pool.map(example, items)]
        features, labels = zip(*made, strict=True)
        columns = (np.array(column) for column in zip(*labels, strict=True))
        narrowed = (column.astype(np.float32 if column.dtype.kind == "f" else np.int32) for column in columns)
        # The blank row gives the arrays their shape even when there is no item.
        return Examples(Features.join(features), Labels(*narrowed)).take(slice(1, None))

    def _starter_labels(self, mail: StarterMail) -> Labels:
        if mail.silence:
            return Labels() if mail.silence == "sensitive" else Labels(short=0.0, covered=0.0)
        numbers = [self._numbers[wording] for wording in map(normalize, mail.replies) if wording in self._numbers]
        if not numbers:
            return Labels(short=1.0)
        shares = (np.arange(NEAREST) < len(numbers)) / (np.arange(NEAREST) + 1.5)
        return Labels(1.0, 1.0, padded(numbers, NEAREST), shares / shares.sum())

    def _real_labels(self, row: Mapping[str, Any]) -> Labels:
        if row["reply"] is None:
            return Labels(short=0.0, is_real=1, stands_for=row["stands_for"])
        sentence, anonymized = opener(row["reply"]), opener(row["reply_anonymized"])
        vector = self._encoder.encode(sentence)
        numbers, shares, strength, _ = self._matcher.match(anonymized)
        exact = self._numbers.get(normalize(anonymized), -1)
        if exact >= 0:
            others = (1 - EXACT_SHARE) * shares[:-1] / shares[:-1].sum()
            numbers, shares, strength = np.r_[exact, numbers[:-1]], np.r_[EXACT_SHARE, others], 1.0
        words = padded([*self._model.reply_words.spell(anonymized), BOUNDARY], REPLY_WORDS)
        short = 1.0 if row["reply_words"] <= SHORT_WORDS else LONG_REPLY
        return Labels(short, strength, numbers, shares, exact, vector, words, 1, row["stands_for"])


def response_set(work: Path) -> tuple[list[Response], dict[str, str]]:
    """The responses to train, and their wordings. A reviewer's decisions apply afterwards, so they need no training."""
    found = read_set(work / RESPONSES)
    seeded = {response.id for response in seed_responses()}
    mined_or_seeded = {member.id: member for member in found.members if member.variants or member.id in seeded}
    responses = [
        response for response in Curated(found, Decisions(format=1)).served() if response.id in mined_or_seeded
    ]
    variants = {normalize(text): id for id, member in mined_or_seeded.items() for text in member.variants}
    return responses, variants | {normalize(response.text): response.id for response in responses}


def message_of(row: Mapping[str, Any]) -> Message:
    return Message(row["text"], row["anonymized"], row["subject"] or "", Signals(*map(row.get, Signals._fields)))
