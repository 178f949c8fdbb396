"""The chance of each response: the dual encoder scores them all, the LSTM searches the trie, and the two are fused."""

import numpy as np

from smartreply.model.dual_encoder import STARTER_DUAL, message_points
from smartreply.model.encoder import DIMENSION
from smartreply.model.features import Features
from smartreply.model.layers import sigmoid, softmax
from smartreply.model.lstm import Decoder
from smartreply.model.model import Model
from smartreply.model.resemblance import is_adapted, resemblance
from smartreply.model.responses import Polarity
from smartreply.results import Candidate
from smartreply.selection.beam_search import WIDTH, beam_search
from smartreply.selection.diversity import Scored
from smartreply.selection.trie import Trie

SCORES = ("dual", "lstm", "generic", "frequency")
DUAL_CANDIDATES = 32
LISTED, EXPLAINED = 200, 12
ADDED_BONUS = 1.5
"""Nats in favour of a reply that a curator added after training: they want it used."""
WORDING_POWER = 0.5
"""How strongly the user's usual wording of an intent is preferred, by its count."""
ON_TOPIC, TOPIC_SOFTNESS = 0.45, 0.03
"""The cosine of a message and an added reply at which it begins to be offered for its subject alone."""


class Ranker:
    """What can be worked out once for a model."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.frequency = np.log1p([response.count for response in model.responses], dtype=np.float32)
        self.added = np.array([response.id not in model.trained for response in model.responses], dtype=bool)
        self._usualness = np.exp(WORDING_POWER * self.frequency)
        # An added reply has no count, and must not lose by that.
        groups = [f"{response.intent} {added}" for response, added in zip(model.responses, self.added, strict=True)]
        self._synonyms = np.unique(groups, return_inverse=True)[1]
        polarities = np.array([response.polarity for response in model.responses], dtype=str)
        self.searched: dict[Polarity | None, np.ndarray] = {
            None: np.flatnonzero(~self.added),
            "positive": np.flatnonzero(~self.added & (polarities == "positive")),
            "negative": np.flatnonzero(~self.added & (polarities == "negative")),
        }
        """The LSTM cannot spell new words, so the dual encoder alone scores added replies."""
        self.tries = {
            polarity: Trie({number: model.spellings[number] for number in numbers.tolist()})
            for polarity, numbers in self.searched.items()
        }

    def in_usual_words(self, chances: np.ndarray) -> np.ndarray:
        """Each intent keeps its chance, and passes more of it to the wordings that the user's mail has often."""
        leaning = chances * self._usualness
        scales = np.bincount(self._synonyms, chances) / (np.bincount(self._synonyms, leaning) + 1e-30)
        return leaning * scales[self._synonyms]

    def topics(self, features: Features) -> tuple[float, np.ndarray]:
        """From 0 to 1, whether an added reply, such as a team's saved answer, has the message's subject; and which."""
        closeness = (self.model.vectors[self.added] @ features.vectors[0, :DIMENSION] - ON_TOPIC) / TOPIC_SOFTNESS
        return (float(sigmoid(closeness.max())), softmax(closeness)) if len(closeness) else (0.0, closeness)


class Ranking:
    """The responses to one message."""

    def __init__(self, ranker: Ranker, features: Features) -> None:
        self._ranker, self._model = ranker, ranker.model
        model = self._model
        self.resemblance = float(resemblance(model.weights, features)[0])
        self.point = message_points(model.weights, features)[0]
        logits = model.points @ self.point
        if is_adapted(model.weights):
            starters = model.starter_points @ message_points(model.weights, features, STARTER_DUAL)[0]
            logits = self._weighed(logits, starters)
        logits[ranker.added] += ADDED_BONUS
        self.dual = logits - np.logaddexp.reduce(logits)
        self._decoder = Decoder(self._model.weights, features)
        self._lstm: dict[int, float] = {}
        self._topicality, self._on_topic = ranker.topics(features)
        self._search(None)

    def _search(self, polarity: Polarity | None) -> None:
        """Add candidates, of one polarity if given: the beam's and the dual encoder's best."""
        numbers = self._ranker.searched[polarity]
        width, count = (WIDTH // 4, DUAL_CANDIDATES // 8) if polarity else (WIDTH, DUAL_CANDIDATES)
        favourites = numbers[_top(self.dual[numbers], count)].tolist()
        self._lstm |= beam_search(self._decoder, self._ranker.tries[polarity], width, also=favourites)

    def _weighed(self, own: np.ndarray, starters: np.ndarray) -> np.ndarray:
        return self.resemblance * own + (1 - self.resemblance) * starters

    def candidates(self) -> tuple[np.ndarray, np.ndarray]:
        """The numbers of the responses that both models scored, and their SCORES [candidates, 4]."""
        numbers = np.array(list(self._lstm), dtype=int)
        generic, frequency = self._model.genericness[numbers], self._ranker.frequency[numbers]
        return numbers, np.column_stack([self.dual[numbers], list(self._lstm.values()), generic, frequency])

    def probabilities(self) -> np.ndarray:
        """Fusion shares out what the dual encoder gave the candidates; the rest keep what it gave them."""
        chances = np.exp(self.dual)
        numbers, scores = self.candidates()
        if len(numbers):
            calibration = self._model.calibration
            fused = self._weighed(scores @ calibration.own_fusion, scores @ calibration.fusion)
            chances[numbers] = chances[numbers].sum() * softmax(fused)
        chances *= 1 - self._topicality / 2
        chances[self._ranker.added] += self._topicality / 2 * self._on_topic
        return self._ranker.in_usual_words(chances)

    def listed(self, polarity: Polarity | None = None) -> list[Scored]:
        """The likeliest responses, best first; with a polarity, after a second search among those that have it."""
        if polarity:
            self._search(polarity)
        chances = self.probabilities()
        numbers = _top(chances, LISTED).tolist()
        return [Scored(self._model.responses[number], float(chances[number])) for number in numbers]

    def explained(self) -> list[Candidate]:
        chances, responses = self.probabilities(), self._model.responses
        numbers, scores = self.candidates()
        rows = _top(chances[numbers], EXPLAINED)
        return [
            Candidate(responses[n].text, responses[n].intent, float(chances[n]), dict(zip(SCORES, row, strict=True)))
            for n, row in zip(numbers[rows].tolist(), scores[rows].tolist(), strict=True)
        ]


def _top(scores: np.ndarray, count: int) -> np.ndarray:
    best = np.argpartition(-scores, count)[:count] if len(scores) > count else np.arange(len(scores))
    return best[np.argsort(-scores[best], kind="stable")]
