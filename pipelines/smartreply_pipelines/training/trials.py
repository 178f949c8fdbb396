"""Response selection as it is measured: the real reply among nine that were sent to other mail."""

from collections.abc import Iterable, Mapping
from itertools import cycle, islice
from typing import Any, NamedTuple

import numpy as np
import scipy.optimize

from smartreply.message import Message
from smartreply.model.layers import log_softmax

Row = Mapping[str, Any]
AMONG = 10
OWN_SHARE = 0.25
"""Where the owners wrote less than this share of the replies, everyone's replies are used."""
PULL = 0.05
"""How strongly a fitted weight is drawn to where it started, which decides where the trials are silent."""


class Trial(NamedTuple):
    message: Message
    candidates: list[str]
    """The real reply is the first."""


def own_pairs(rows: Iterable[Row]) -> list[Row]:
    """In the order of their ids, which are hashes, so that any stretch is a sample."""
    pairs = sorted((row for row in rows if row["reply"]), key=lambda row: row["id"])
    own = [row for row in pairs if row["reader_is_owner"]]
    return own if len(own) >= OWN_SHARE * len(pairs) else pairs


def trials(rows: Iterable[Row], messages: Iterable[Message]) -> list[Trial]:
    """From rows and their messages. Rivals are the replies of the next trials, so that each is encoded once."""
    pairs = own_pairs({**row, "message": message} for row, message in zip(rows, messages, strict=True))
    replies = [*dict.fromkeys(pair["reply"] for pair in pairs)]
    among = {reply: [*islice(cycle(replies), at, at + AMONG)] for at, reply in enumerate(replies)}
    return [Trial(pair["message"], among[pair["reply"]]) for pair in pairs if len(replies) >= AMONG]


def hits(scores: np.ndarray) -> np.ndarray:
    """From scores [trials, AMONG]. A tie is a miss."""
    return scores[:, 0] > scores[:, 1:].max(axis=1)


def fit_weights(evidence: np.ndarray, start: np.ndarray) -> np.ndarray:
    """The weights of evidence [trials, AMONG, columns] under which the real replies are likeliest."""

    def loss(weights: np.ndarray) -> float:
        return float(PULL * np.square(weights - start).sum() - log_softmax(evidence @ weights)[:, 0].sum())

    return scipy.optimize.minimize(loss, start).x
