"""A build's training: the starter's networks, adapted to the user's mail as far as validation mail approves."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from smartreply.atomic import write_atomically
from smartreply.model.dual_encoder import STARTER_DUAL
from smartreply.model.folder import STARTER, load_model, save_model
from smartreply.model.layers import Weights
from smartreply.model.matching import opener
from smartreply.terminal import note
from smartreply.text.tokens import tokenize
from smartreply_pipelines.layout import HISTORY, PREPROCESSED, TRAINED
from smartreply_pipelines.preprocessing.tables import read_rows, read_summary
from smartreply_pipelines.training.calibration import calibrate
from smartreply_pipelines.training.corpus import StarterMail, read_corpus
from smartreply_pipelines.training.examples import Examples, Labeller, response_set
from smartreply_pipelines.training.learner import Learner
from smartreply_pipelines.training.learning import batches, grown, learn, learners, seed_everything, with_weights
from smartreply_pipelines.training.resemblance import Resemblance
from smartreply_pipelines.training.sampling import sampled_rows
from smartreply_pipelines.training.shards import Stream, write_shards

MOST_WORDS, MOST_REPLY_WORDS = 6_000, 800
LEAST_REPLAYED = 400
EPOCHS = 10
BLENDS = (0.0, 0.25, 0.5, 0.75, 1.0)
LEAST_VALIDATION = 10


def train(work: Path, seed: int = 0) -> None:
    random, preprocessed = seed_everything(seed), work / PREPROCESSED
    responses, wordings = response_set(work)
    starter = load_model(STARTER)
    words = [row["token"] for row in islice(read_rows(preprocessed, "vocabulary"), MOST_WORDS)]
    model = grown(starter, responses, words, _reply_words(sampled_rows(preprocessed, "train"), set(words)))

    note("Encoding mail")
    labeller, pairs = Labeller(model, wordings), read_summary(preprocessed)["pairs"]["train"]
    training, validation = map(_teaching, read_corpus())
    shuffled, replayed = [training[row] for row in random.permutation(len(training))], max(pairs // 3, LEAST_REPLAYED)
    starter_validation = labeller.starter_examples(validation[::2])
    own_validation = labeller.real_examples(sampled_rows(preprocessed, "validation"))

    weights, history = dict(starter.weights), {}
    with TemporaryDirectory(dir=work, prefix=".shards-") as folder:
        shards = write_shards(sampled_rows(preprocessed, "train"), labeller, Path(folder))
        stream = Stream(labeller.starter_examples(shuffled[:replayed]), shards)
        for network in learners(model, starter_validation):
            network.load_named(starter.weights)
            before = network.named_weights()
            is_enough = network.wanted(own_validation).sum() >= LEAST_VALIDATION
            watched = own_validation if is_enough else starter_validation
            curves = learn(network, stream, watched, random, EPOCHS, network.rate)
            history[network.name] = {**curves, "blend": blend(network, before, own_validation)}
            weights |= network.named_weights()
            if network.name == "dual" and history["dual"]["blend"]:
                weights |= {name.replace("dual", STARTER_DUAL, 1): values for name, values in before.items()}
                # With less starter mail than the user's, it would take unusual starter mail for the user's.
                as_many = Examples.join([stream.starter, labeller.starter_examples(shuffled[replayed:pairs])])
                both = Examples.join([starter_validation, own_validation])
                weights |= _resemblance(Stream(as_many, shards), both, random)

    note("Fitting fusion and thresholds")
    model = with_weights(model, weights)
    save_model(replace(model, calibration=calibrate(model, starter_validation, own_validation)), work / TRAINED)
    write_atomically(work / HISTORY, json.dumps({"format": 1, "networks": history, "pairs": pairs}).encode())


def blend(network: Learner, before: Weights, own: Examples) -> float:
    """Set the weights to the best point between the starter's (0) and the adapted ones (1), and say which.

    It stays at the starter unless the gain on the user's validation mail is more than chance.
    """
    after = network.named_weights()

    def move_to(share: float) -> None:
        network.load_named({name: (1 - share) * before[name] + share * after[name] for name in after})

    losses = {}
    for share in BLENDS:
        move_to(share)
        losses[share] = np.concatenate([np.zeros(0), *map(network, batches(network, own))])
    best = min(BLENDS, key=lambda share: losses[share].sum())
    gains = losses[0.0] - losses[best]
    if len(gains) < LEAST_VALIDATION or gains.mean() <= 2 * gains.std() / len(gains) ** 0.5:
        best = 0.0
    move_to(best)
    return best


def _resemblance(stream: Stream, validation: Examples, random: np.random.Generator) -> Weights:
    network = Resemblance()
    learn(network, stream, validation, random, EPOCHS, network.rate)
    return network.named_weights()


def _teaching(mails: Iterable[StarterMail]) -> list[StarterMail]:
    """Sensitive mail teaches only the screen, which a build leaves alone."""
    return [mail for mail in mails if mail.silence != "sensitive"]


def _reply_words(rows: Iterable[dict[str, Any]], allowed: set[str]) -> list[str]:
    """The commonest words that replies open with. Only words that many people wrote may enter a model."""
    openers = (opener(row["reply_anonymized"]) for row in rows if row["reply"])
    counts = Counter(word for sentence in openers for word in tokenize(sentence) if word in allowed)
    return sorted(counts, key=lambda word: (-counts[word], word))[:MOST_REPLY_WORDS]
