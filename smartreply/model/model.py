"""A trained model in memory."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from smartreply.errors import SmartReplyError
from smartreply.model.dual_encoder import STARTER_DUAL, reply_points
from smartreply.model.encoder import DIMENSION, load_encoder
from smartreply.model.features import Features
from smartreply.model.layers import Weights
from smartreply.model.lstm import Decoder
from smartreply.model.responses import Response, response_id
from smartreply.model.vocabulary import Vocabulary


@dataclass(frozen=True)
class Calibration:
    """What is fitted on validation mail once the networks are trained."""

    sensitive: float = 0.5
    automated: float = 0.5
    needs_answer: float = 0.5
    """Screen scores above these three mean silence."""
    trigger: float = 0.5
    trigger_percentiles: Sequence[float] = ()
    """The 101 percentiles of the trigger score on validation mail, which turn a rate into a threshold."""
    fusion: Sequence[float] = (1.0, 0.0, 0.0, 0.0)
    own_fusion: Sequence[float] = (1.0, 0.0, 0.0, 0.0)
    """The weights of selection.ranking.SCORES, for mail like the starter corpus and for mail like the user's."""
    most_divergence: float = 1.0
    least_confidence: float = 0.0

    def at_rate(self, rate: float) -> "Calibration":
        """Trigger on this share of mail like the validation mail, and leave that choice to the trigger alone."""
        if not (isinstance(rate, int | float) and 0 <= rate <= 1):
            raise SmartReplyError(f"the trigger rate must be a share from 0 to 1, not {rate!r}")
        percentiles = [0.0, *self.trigger_percentiles[1:-1], 1.0 + 1e-6]
        threshold = float(np.interp(1 - rate, np.linspace(0, 1, len(percentiles)), percentiles))
        return replace(self, trigger=threshold, needs_answer=1.0, most_divergence=1.0, least_confidence=0.0)


@dataclass(frozen=True, eq=False)
class Model:
    words: Vocabulary
    reply_words: Vocabulary
    labels: Vocabulary
    """The intents and acts that have an embedding."""
    trained: dict[str, list[int]]
    """By id, each response as it was trained: its two label rows, then its words. Review changes none of that."""
    weights: Weights
    calibration: Calibration = Calibration()
    responses: Sequence[Response] = ()
    blocked: frozenset[str] = frozenset()
    """Ids that no profile may bring back."""
    vectors: np.ndarray = field(default_factory=lambda: np.zeros((0, DIMENSION), np.float32))
    """The sentence vector of each response."""
    genericness: np.ndarray = field(default_factory=lambda: np.zeros(0, np.float32))
    """The log-probability of each response after a message that says nothing."""

    def serving(self, responses: Sequence[Response], blocked: Iterable[str] = ()) -> "Model":
        """The same networks with other responses, whose words they need not know. `blocked` holds wordings."""
        model = self.with_vectors(responses)
        genericness = as_stored(Decoder(self.weights, Features.blank()).score(model.spellings))
        return replace(model, blocked=frozenset(map(response_id, blocked)), genericness=genericness)

    def with_vectors(self, responses: Sequence[Response]) -> "Model":
        """A trained response keeps its vector when it is reworded, and with it its place in the ranking."""

        def key(response: Response) -> str:
            return response.id if response.id in self.trained else response.text

        known = dict(zip(map(key, self.responses), self.vectors, strict=True))
        new = {key(response): response.text for response in responses if key(response) not in known}
        known.update(zip(new, load_encoder().encode_all(list(new.values())), strict=True))
        vectors = np.array([known[key(response)] for response in responses]).reshape(-1, DIMENSION)
        return replace(self, responses=tuple(responses), vectors=as_stored(vectors))

    @cached_property
    def spellings(self) -> list[list[int]]:
        return [self.trained.get(response.id, [])[2:] for response in self.responses]

    @cached_property
    def points(self) -> np.ndarray:
        """The dual encoder's point for each response."""
        return reply_points(self.weights, self.vectors, self._label_rows())

    @cached_property
    def starter_points(self) -> np.ndarray:
        return reply_points(self.weights, self.vectors, self._label_rows(), STARTER_DUAL)

    def _label_rows(self) -> np.ndarray:
        """A response added since training borrows a sibling's."""
        siblings = {old.intent: self.trained[old.id] for old in reversed(self.responses) if old.id in self.trained}
        rows = [
            self.trained.get(response.id) or siblings.get(response.intent) or label_rows(self.labels, response)
            for response in self.responses
        ]
        return np.array([row[:2] for row in rows], dtype=int).reshape(-1, 2)


def label_names(response: Response) -> tuple[str, str]:
    return f"intent {response.intent}", f"act {response.act}"


def label_rows(labels: Vocabulary, response: Response) -> list[int]:
    return [labels.id(name) for name in label_names(response)]


def as_stored(values: np.ndarray) -> np.ndarray:
    """Rounded to the half precision of the model folder, so that saving changes no answer."""
    return values.astype(np.float16).astype(np.float32)
