"""Response selection as it is measured: the real reply among nine that were sent to other mail."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import scipy.optimize

from smartreply.mail.email import Email
from smartreply.message import Message, read
from smartreply.model.layers import log_softmax
from smartreply.model.reader import load_reader
from smartreply_pipelines.training.examples import on_every_core
from smartreply_pipelines.training.sampling import sampled_rows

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


def own_pairs(preprocessed: Path, split: str) -> list[Row]:
    """In the order of their ids, which are hashes, so that any stretch is a sample."""
    pairs: list[Row] = sorted((row for row in sampled_rows(preprocessed, split) if row["reply"]), key=lambda r: r["id"])
    own = [row for row in pairs if row["reader_is_owner"]]
    return own if len(own) >= OWN_SHARE * len(pairs) else pairs


def trials(rows: Sequence[Row], with_thread: bool = True) -> list[Trial]:
    """A row's rivals are the replies of the rows after it, so each is encoded once."""

    def trial(number: int) -> Trial:
        row = rows[number]
        email = Email(row["text"], row["subject"], thread=row["turns"] if with_thread else ())
        return Trial(read(email, load_reader()), [rows[(number + step) % len(rows)]["reply"] for step in range(AMONG)])

    return on_every_core(trial, range(len(rows) if len(rows) >= AMONG else 0))


def hits(scores: np.ndarray) -> np.ndarray:
    """From scores [trials, AMONG]. A tie is a miss."""
    return scores[:, 0] > scores[:, 1:].max(axis=1)


def fit_weights(evidence: np.ndarray, start: np.ndarray) -> np.ndarray:
    """The weights of evidence [trials, AMONG, columns] under which the real replies are likeliest."""

    def loss(weights: np.ndarray) -> float:
        return float(PULL * np.square(weights - start).sum() - log_softmax(evidence @ weights)[:, 0].sum())

    return scipy.optimize.minimize(loss, start).x
