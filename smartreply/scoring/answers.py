"""Replies that the reader does not know, as an expert: found by their text, title and the mail they answered."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from smartreply.message import Message
from smartreply.model.encoder import load_encoder
from smartreply.model.layers import sigmoid, softmax
from smartreply.model.responses import Response, unpacked
from smartreply.scoring.experts import Opinion
from smartreply.text.spelling import Speller

NEIGHBOURS, SHARPNESS, RIDGE, TEMPERATURE = 256, 2.0, 0.2, 0.3
"""Of the kernel ridge regression, which is solved anew on each message's nearest evidence, and so needs no training."""
ON_TOPIC, SOFTNESS = 0.46, 0.015
"""The closeness at which a reply fits as likely as not: the mean of its average cosine and its best one."""
RIVAL = 0.12
"""Once one reply is on topic, so are those within this closeness of it."""
MOST_WEIGHT = 0.94
"""What is left lets a bundled reply stand beside an answer only if it fits well."""


class Answers:
    def __init__(self, responses: Sequence[Response]) -> None:
        # Each is an act of its own: no answer stands in for another.
        self._responses = [replace(response, act=response.id) for response in responses]
        evidence = [unpacked(response.vectors + response.answered) for response in responses]
        self._owners = np.repeat(np.arange(len(responses)), [*map(len, evidence)] or 0)
        self._evidence = np.concatenate([unpacked(b""), *evidence])
        self._speller = Speller(f"{response.title} {response.text}" for response in responses)

    def consult(self, message: Message, meanings: Collection[str]) -> Opinion:
        if not self._responses:
            return Opinion()
        text = self._speller.mended(message.text, lambda word: len(load_encoder().pieces(word)) == 1)
        cosines = self._evidence @ message.vector(text)
        nearest = np.argsort(-cosines, kind="stable")[:NEIGHBOURS]
        numbers, first, owners = np.unique(self._owners[nearest], return_index=True, return_inverse=True)
        average = (np.bincount(self._owners, cosines) / np.bincount(self._owners))[numbers]
        closeness = (average + cosines[nearest[first]]) / 2
        if closeness.max() < ON_TOPIC:
            return Opinion()
        fit = float(sigmoid((closeness.max() - ON_TOPIC) / SOFTNESS))
        kernel = np.exp(SHARPNESS * (self._evidence[nearest] @ self._evidence[nearest].T - 1))
        votes = np.linalg.solve(kernel + RIDGE * np.eye(len(nearest)), np.exp(SHARPNESS * (cosines[nearest] - 1)))
        chances = softmax(np.bincount(owners, votes) / TEMPERATURE)
        rows = np.flatnonzero(closeness >= min(ON_TOPIC, closeness.max() - RIVAL))
        found = [self._responses[number] for number in numbers[rows]]
        by_key = {one.key: chance for one, chance in zip(found, chances[rows].tolist(), strict=True)}
        return Opinion(MOST_WEIGHT * fit, by_key, fit=[(one, fit) for one in found])
