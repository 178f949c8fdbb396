"""Fitting the trigger, the dual encoder and the LSTM."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import keras
import numpy as np
import tensorflow as tf

from smartreply.model.layers import Weights
from smartreply.model.model import Model, as_stored, label_names, label_rows
from smartreply.model.responses import Response
from smartreply.model.vocabulary import Vocabulary
from smartreply.text.tokens import tokenize
from smartreply_pipelines.training.dual_encoder import DualEncoder
from smartreply_pipelines.training.examples import Examples
from smartreply_pipelines.training.learner import Learner
from smartreply_pipelines.training.lstm import Lstm
from smartreply_pipelines.training.network import Batch, History, fit
from smartreply_pipelines.training.shards import Stream
from smartreply_pipelines.training.trigger import Trigger

VALIDATION_BATCH = 256


def seed_everything(seed: int) -> np.random.Generator:
    keras.utils.set_random_seed(seed)
    tf.config.experimental.enable_op_determinism()
    return np.random.default_rng(seed)


def grown(model: Model, responses: Sequence[Response], words: Sequence[str], reply_words: Sequence[str]) -> Model:
    """A model whose vocabularies have room for these responses and words; its weights do not fit them yet."""
    labels = Vocabulary([*model.labels.words, *(name for response in responses for name in label_names(response))])
    spelt = [word for response in responses for word in tokenize(response.text)]
    spelling = Vocabulary([*model.reply_words.words, *spelt, *reply_words])
    return replace(
        model.with_vectors(responses),
        words=Vocabulary([*model.words.words, *words]),
        reply_words=spelling,
        labels=labels,
        trained={
            response.id: [*label_rows(labels, response), *spelling.spell(response.text)] for response in responses
        },
    )


def with_weights(model: Model, weights: Weights) -> Model:
    rounded = {name: as_stored(values) for name, values in weights.items()}
    return replace(model, weights=rounded).serving(model.responses)


def learners(model: Model, sample: Examples) -> Iterator[Learner]:
    """The three networks, with their weights made by running a sample through them."""
    for network in (Trigger(), DualEncoder(model), Lstm(model)):
        network(batches(network, sample)[0], training=True)
        yield network


def batches(network: Learner, examples: Examples) -> list[Batch]:
    """Held-out examples, batched the same way each time."""
    random = np.random.default_rng(0)
    rows = random.permutation(np.flatnonzero(network.wanted(examples)))
    parts = np.array_split(rows, len(rows) // VALIDATION_BATCH + 1) if len(rows) else []
    return [network.batch(examples.take(part), random, training=False) for part in parts]


def learn(
    network: Learner, stream: Stream, validation: Examples, random: np.random.Generator, epochs: int, rate: float
) -> History:
    def epoch() -> Iterator[Batch]:
        return (network.batch(examples, random, training=True) for examples in stream.epoch(network.wanted, random))

    return fit(network, epoch, batches(network, validation), epochs, rate)
