"""The starter or a build as an expert: the dual encoder scores every response, and the LSTM searches the trie."""

from collections import defaultdict
from collections.abc import Collection
from functools import cache

import numpy as np

from smartreply.message import Message
from smartreply.model.dual_encoder import message_points
from smartreply.model.features import Features, featurize
from smartreply.model.folder import load_starter
from smartreply.model.layers import Layers, log_softmax, sigmoid, softmax
from smartreply.model.lstm import Decoder
from smartreply.model.model import Preference
from smartreply.model.trigger import trigger_logits
from smartreply.model.vocabulary import PADDING
from smartreply.scoring.beam_search import beam_search
from smartreply.scoring.experts import Opinion
from smartreply.scoring.tones import word_energies
from smartreply.scoring.trie import Trie

SCORES = ("dual", "lstm", "generic", "frequency")
SOFTNESS = 0.03
"""The span of cosines over which a message turns from strange to familiar."""
NEGLIGIBLE = 2e-3


class Networks:
    def __init__(self, preference: Preference) -> None:
        self.preference, self.layers = preference, Layers(preference.weights)
        self.trie = Trie(response.words for response in preference.responses)
        self._keys = [response.key for response in preference.responses]
        self._frequency = np.log1p([response.times_sent for response in preference.responses])
        self._numbers = defaultdict(list)
        for number, response in enumerate(preference.responses):
            self._numbers[response.meaning].append(number)
        self._groups = np.unique([response.meaning for response in preference.responses], return_inverse=True)[1]
        self._energies = cache(self._energy)

    def consult(self, message: Message, meanings: Collection[str]) -> Opinion:
        if not self._keys:
            return Opinion()
        # A build puts one message to the starter twice: beside its own networks, and alone.
        chances = message.once(
            (self, message.signals, message.tone, *meanings), lambda: self.chances(message, meanings)
        )
        is_told = chances > NEGLIGIBLE
        is_told[[number for meaning in meanings for number in self._numbers.get(meaning, ())]] = True
        told = zip(np.flatnonzero(is_told).tolist(), chances[is_told].tolist(), strict=True)
        by_key = {self._keys[number]: chance for number, chance in told}
        return Opinion(self._familiarity(message), by_key, self.preference.calibration.power)

    def chances(self, message: Message, meanings: Collection[str]) -> np.ndarray:
        """Of every trained response."""
        chances, numbers, scores = self.search(self.features(message), meanings, message.tone)
        # Fusion shares out what the dual encoder gave the replies that the search reached; the rest keep theirs.
        if len(numbers):
            chances[numbers] = chances[numbers].sum() * softmax(scores @ self.preference.calibration.fusion)
        if message.tone:  # It moves chance among the wordings of a meaning, and none between meanings.
            steered = chances * np.exp(self._energies(message.tone)[1])
            chances = (
                steered
                * (np.bincount(self._groups, chances) / (np.bincount(self._groups, steered) + 1e-30))[self._groups]
            )
        return chances

    def search(self, features: Features, meanings: Collection[str], tone: str = "") -> tuple[np.ndarray, ...]:
        """The dual encoder's chances; the fitting responses that the LSTM reaches; and their SCORES [reached, 4]."""
        dual = log_softmax(self.layers.weights["responses.points"] @ message_points(self.layers, features)[0])
        # A beam for each polarity is the paper's second pass: likely yeses cannot crowd out the noes.
        groups = defaultdict(list)
        for number in sorted(number for meaning in meanings for number in self._numbers.get(meaning, ())):
            groups[self.preference.responses[number].polarity].append(number)
        of_words, of_replies = self._energies(tone)
        found = beam_search(self.decoder(features), self.trie, list(groups.values()), energy=of_words)
        numbers = np.array(list(found), int)
        lstm = [*found.values()] - of_replies[numbers]
        generic, frequency = self.layers.weights["responses.generic"][numbers], self._frequency[numbers]
        return np.exp(dual), numbers, np.column_stack([dual[numbers], lstm, generic, frequency])

    def trigger_score(self, message: Message) -> float:
        return float(sigmoid(trigger_logits(self.layers, self.features(message)))[0])

    def features(self, message: Message) -> Features:
        return message.once(
            (self, message.signals), lambda: featurize(message, self.preference.words, self.preference.reads)
        )

    def decoder(self, features: Features) -> Decoder:
        features = features._replace(opening=features.opening[:, features.opening[0] != PADDING])
        return Decoder(self.layers, features, len(self.preference.words), len(self.preference.reply_words))

    def _energy(self, tone: str) -> tuple[np.ndarray, np.ndarray]:
        """Affect-LM's term: of each word of the vocabulary, and of each response."""
        vocabulary = self.preference.reply_words
        of_words = np.zeros(len(vocabulary), np.float32)
        of_words[vocabulary.ids(vocabulary.words)] = [word_energies(tone).get(word, 0) for word in vocabulary.words]
        listed = of_words.tolist()
        return of_words, np.array([sum(listed[word] for word in one.words) for one in self.preference.responses])

    def _familiarity(self, message: Message) -> float:
        """The starter has no centres: it is for any mail."""
        if (centres := self.layers.weights.get("mail.centres")) is None:
            return 1.0
        return float(sigmoid(((centres @ message.vector()).max() - self.preference.calibration.familiar) / SOFTNESS))


@cache
def starter_networks() -> Networks:
    preference = load_starter().preference
    assert preference, "The starter is the one model that must have networks."
    return Networks(preference)
