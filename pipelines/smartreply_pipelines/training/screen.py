"""Training the screen, on the starter corpus alone."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import keras
import numpy as np
from keras import ops

from smartreply.model.encoder import load_encoder
from smartreply.model.features import padded
from smartreply.model.screen import SUBJECT_PIECES, piece_grams, scaled, windows
from smartreply_pipelines.training.corpus import StarterMail
from smartreply_pipelines.training.learner import WITHOUT_SUBJECT
from smartreply_pipelines.training.network import Bags, Batch, History, Network, Tensor, fit

SILENCES = ("sensitive", "automated", "no_short_reply")
BATCH = 32
BRIEF_WORDS, HOST_WORDS = 30, 60


class Text(NamedTuple):
    pieces: list[int]
    subject: list[int]
    states: np.ndarray
    silence: str | None


class Screen(Network):
    def __init__(self) -> None:
        super().__init__(name="screen")
        self.grams = Bags(len(SILENCES), dropout=0.2)
        self.detectors = keras.layers.Dense(320, "relu", name="detectors")
        self.risks = keras.layers.Dense(len(SILENCES), name="risks")
        self.state_dropout = keras.layers.Dropout(0.3, noise_shape=(None, 1, None))
        self.dropout = keras.layers.Dropout(0.3)

    def logits(self, batch: Batch, training: bool = False) -> tuple[Tensor, Tensor]:
        """From the n-grams and from the states; the screen's logits are their sum."""
        grams = ops.reshape(self.grams(batch["grams"], training=training), (-1, 3, len(SILENCES)))
        found = ops.max(self.detectors(self.state_dropout(batch["states"], training=training)), axis=1)
        return ops.sum(grams, axis=1), self.risks(self.dropout(found, training=training))

    def example_losses(self, batch: Batch, training: bool) -> Tensor:
        grams, states = self.logits(batch, training)
        # Each half is trained to be right by itself, or the quicker to learn would leave the other nothing.
        judged = [2 * grams, 2 * states] if training else [grams + states]
        losses = sum(ops.binary_crossentropy(batch["risks"], logits, from_logits=True) for logits in judged)
        return ops.sum(batch["judged"] * losses, axis=1)


def train_screen(
    training: Sequence[StarterMail], validation: Sequence[StarterMail], random: np.random.Generator
) -> tuple[dict[str, np.ndarray], History]:
    texts, held_out = read_texts([*training, *_buried(training, random)]), read_texts(validation)

    def epoch() -> Iterator[Batch]:
        # Texts of like length share a batch, so that little is padding.
        order = np.argsort([len(text.states) * random.uniform(0.7, 1.3) for text in texts])
        for start in random.permutation(range(0, len(texts), BATCH)):
            chosen = [texts[row] for row in order[start : start + BATCH]]
            yield batch([text._replace(subject=[]) if random.random() < WITHOUT_SUBJECT else text for text in chosen])

    network = Screen()
    batches = [batch(held_out[start : start + BATCH]) for start in range(0, len(held_out), BATCH)]
    history = fit(network, epoch, batches, epochs=16, rate=1e-3)
    return network.named_weights(), history


def read_texts(mails: Sequence[StarterMail]) -> list[Text]:
    encoder = load_encoder()

    def read(mail: StarterMail) -> Text:
        pieces = encoder.pieces(mail.message().text)
        states = scaled(np.concatenate([encoder.states(window) for window in windows(pieces)]))
        return Text(pieces, encoder.pieces(mail.subject), states.astype(np.float16), mail.silence)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(read, mails))


def batch(texts: Sequence[Text]) -> Batch:
    length = max(len(text.states) for text in texts)
    pieces = np.array([padded(text.pieces, length) for text in texts])
    risks = np.array([[text.silence == silence for silence in SILENCES] for text in texts], np.float32)
    return {
        "grams": tuple(piece_grams(pieces, np.array([padded(text.subject, SUBJECT_PIECES) for text in texts]))),
        # Repeating states changes no maximum.
        "states": np.array([np.resize(text.states, (length, text.states.shape[1])) for text in texts], np.float32),
        "risks": risks,
        # Mail that is silent for one reason says little about the others.
        "judged": np.where(risks.any(axis=1, keepdims=True), np.maximum(risks, 0.3), 1).astype(np.float32),
    }


def _buried(mails: Sequence[StarterMail], random: np.random.Generator) -> Iterator[StarterMail]:
    """Brief mails put before or after ordinary ones, so that the screen learns to find one sentence among others."""
    hosts = [mail for mail in mails if not mail.silence and len(mail.body.split()) <= HOST_WORDS]
    for mail in mails:
        is_harmless = mail.kind == "lookalike" or (not mail.silence and random.random() < 0.3)
        if (is_harmless or mail.silence == "sensitive") and len(mail.body.split()) <= BRIEF_WORDS:
            host = hosts[random.integers(len(hosts))]
            texts = random.permutation([mail.message().text, host.message().text])
            yield StarterMail(mail.kind, host.subject, " ".join(texts), silence=mail.silence)
