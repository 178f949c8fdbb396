"""A model in memory: the replies that it serves, and what it learned about which of them get sent."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from smartreply.model.layers import Weights
from smartreply.model.responses import Key, Polarity, Response
from smartreply.model.vocabulary import Vocabulary


class Trained(NamedTuple):
    """A response as the networks learned it. Review changes none of this."""

    id: str
    meaning: str
    act: str
    polarity: Polarity
    times_sent: int
    words: Sequence[int]

    @property
    def key(self) -> Key:
        return Key(self.id, self.meaning, self.act)


@dataclass(frozen=True)
class Calibration:
    """What is fitted on validation mail once the networks are trained."""

    fusion: Sequence[float] = (1.0, 0.0, 0.0, 0.0)
    """The weights of scoring.networks.SCORES."""
    power: float = 0.0
    """How strongly the preference reorders what fits. At 0 it has no say."""
    familiar: float = -1.0
    """The cosine with the nearest centre of the training mail at which a message counts half as such mail."""
    trigger: float = 0.0
    trigger_percentiles: Sequence[float] = ()
    """The 101 percentiles of the trigger score, which turn a rate into a threshold. None if the trigger has no say."""


@dataclass(frozen=True, eq=False)
class Preference:
    """The trigger, the dual encoder and the LSTM."""

    responses: Sequence[Trained]
    words: Vocabulary
    reply_words: Vocabulary
    reads: Sequence[str]
    weights: Weights
    """Beside the networks': each response's point and genericness, and the centres of the training mail."""
    calibration: Calibration = Calibration()


@dataclass(frozen=True, eq=False)
class Model:
    responses: Sequence[Response] = ()
    blocked: frozenset[str] = frozenset()
    """Ids that no profile may bring back."""
    preference: Preference | None = None
    """None leaves it to the starter's."""
    version: str = ""
    """A hash of the stored model."""
    ranker: Weights = field(default_factory=dict)
    """For a caller's candidates. Without any, they are ranked untrained."""
