"""Replies that the reader does not know, as an expert: each is found by its text, its title and the mail it answered."""

from collections.abc import Collection, Sequence

import numpy as np

from smartreply.message import Message
from smartreply.model.layers import sigmoid, softmax
from smartreply.model.responses import Response, unpacked
from smartreply.scoring.experts import Opinion

NEIGHBOURS, SHARPNESS, RIDGE = 128, 2.0, 0.2
"""Of the kernel ridge regression, which is solved anew on each message's nearest evidence, and so needs no training."""
TEMPERATURE = 0.15
ON_TOPIC, SOFTNESS = 0.45, 0.015
"""The closeness at which a reply fits as likely as not: the mean of its average cosine and its best one."""


class Answers:
    def __init__(self, responses: Sequence[Response]) -> None:
        self._responses = responses
        evidence = [unpacked(response.vectors + response.answered) for response in responses]
        self._owners = np.repeat(np.arange(len(responses)), [*map(len, evidence)] or 0)
        self._evidence = np.concatenate([unpacked(b""), *evidence])

    def consult(self, message: Message, meanings: Collection[str]) -> Opinion:
        if not self._responses:
            return Opinion()
        cosines = self._evidence @ message.vector()
        nearest = np.argsort(-cosines, kind="stable")[:NEIGHBOURS]
        numbers, first, owners = np.unique(self._owners[nearest], return_index=True, return_inverse=True)
        average = (np.bincount(self._owners, cosines) / np.bincount(self._owners))[numbers]
        fit = sigmoid(((average + cosines[nearest[first]]) / 2 - ON_TOPIC) / SOFTNESS)
        kernel = np.exp(SHARPNESS * (self._evidence[nearest] @ self._evidence[nearest].T - 1))
        votes = np.linalg.solve(kernel + RIDGE * np.eye(len(nearest)), np.exp(SHARPNESS * (cosines[nearest] - 1)))
        chances = softmax(np.bincount(owners, votes) / TEMPERATURE)
        found = {self._responses[numbers[row]]: row for row in np.flatnonzero(fit > 0.5)}
        if not found:
            return Opinion()
        by_key = {response.key: float(chances[row]) for response, row in found.items()}
        return Opinion(float(fit.max()), by_key, fit={response: float(fit[row]) for response, row in found.items()})
