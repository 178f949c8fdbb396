"""What the trigger, the dual encoder and the LSTM read."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from smartreply.message import Message
from smartreply.model.layers import BUCKETS, VECTOR_SCALE, Tensor
from smartreply.model.vocabulary import BOUNDARY, PADDING, Vocabulary
from smartreply.text.ask import find_ask
from smartreply.text.tokens import tokenize

ASK_WORDS, BODY_WORDS, SUBJECT_WORDS, LSTM_WORDS = 32, 128, 12, 16
TEXT_VECTOR, ASK_VECTOR = "vector of the text", "vector of the ask"
GRAM_TYPES = np.eye(5, dtype=np.float32).repeat([ASK_WORDS, ASK_WORDS, BODY_WORDS, BODY_WORDS, SUBJECT_WORDS], axis=1)
"""The places in `Features.grams` of the unigrams and bigrams of the ask, the same of the body, and subject words."""


class Features(NamedTuple):
    """One row a message."""

    dense: Tensor
    """The reader's outputs and the sentence vectors that the model asks for."""
    grams: Tensor
    """The buckets of five types of n-gram, end to end."""
    opening: Tensor
    """Word ids of the start of the ask, or else of the body, backwards: the first word tells most."""
    cues: Tensor
    """The text's length, whether it asks, whether by a question, whether it replies or forwards."""
    signals: Tensor
    """1 for yes, -1 for no, 0 for unknown."""


def featurize(message: Message, words: Vocabulary, reads: Sequence[str]) -> Features:
    """`reads` names the dense inputs. They go by name, so that a model outlives the reader that it was built with."""
    subject = message.email.subject.lower()
    ask, body = padded(words.ids(message.ask_words), ASK_WORDS), padded(words.ids(message.words), BODY_WORDS)
    title = padded(words.ids(tokenize(subject[:1_000])), SUBJECT_WORDS)
    grams = [buckets(ask, 1), buckets(ask, 2, True), buckets(body, 3), buckets(body, 4, True), buckets(title, 5)]
    form = bool(message.ask_words), "?" in message.ask_words, subject[:3] == "re:", subject.startswith(("fw:", "fwd:"))
    outputs = {**message.reading.fit, **message.reading.risks}
    chances = np.array([outputs.get(name, 0) for name in reads if name not in (TEXT_VECTOR, ASK_VECTOR)], np.float32)
    vectors = [message.vector()] if TEXT_VECTOR in reads else []
    vectors += [message.vector(find_ask(message.text))] if ASK_VECTOR in reads else []
    return Features(
        np.concatenate([np.log1p(100 * chances), *(VECTOR_SCALE * vector for vector in vectors)])[None],
        np.concatenate(grams)[None],
        (ask if message.ask_words else body)[None, LSTM_WORDS - 1 :: -1],
        np.array([[np.log1p(len(message.words)) - 3, *form]], np.float32),
        np.array([[0 if signal is None else 2 * signal - 1 for signal in message.signals]], np.float32),
    )


def padded(ids: Sequence[int], length: int) -> np.ndarray:
    row = np.full(length, PADDING, dtype=np.int32)
    row[: len(ids)] = ids[:length]
    return row


def buckets(ids: np.ndarray, salt: int, with_previous: bool = False) -> np.ndarray:
    """A bucket for each word, alone or with the word before. Padding stays padding."""
    keys = ids.astype(np.uint64) + np.uint64(salt << 48)
    if with_previous:
        previous = np.concatenate([[BOUNDARY], ids[:-1]])
        keys += previous.astype(np.uint64) << np.uint64(24)
    keys *= np.uint64(0x9E3779B97F4A7C15)
    keys = (keys ^ (keys >> np.uint64(32))) * np.uint64(0xBF58476D1CE4E5B9)
    return np.where(ids == PADDING, PADDING, 1 + (keys >> np.uint64(40)) % (BUCKETS - 1)).astype(np.int32)
