"""The starter model: the ordinary training, from nothing, on the starter corpus alone.

python -m smartreply_pipelines.training.starter smartreply/model/starter
"""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from smartreply.model.features import Signals
from smartreply.model.folder import save_model
from smartreply.model.model import Model
from smartreply.model.vocabulary import Vocabulary
from smartreply.text.tokens import tokenize
from smartreply_graph.response_set import build_response_set
from smartreply_pipelines.layout import RESPONSES
from smartreply_pipelines.training.calibration import calibrate, calibrate_screen
from smartreply_pipelines.training.corpus import read_corpus
from smartreply_pipelines.training.examples import Labeller, response_set
from smartreply_pipelines.training.learning import grown, learn, learners, seed_everything, with_weights
from smartreply_pipelines.training.screen import train_screen
from smartreply_pipelines.training.shards import Stream

LEAST_MAILS_PER_WORD = 3


def train_starter(out: Path, seed: int = 0) -> None:
    """Train the starter model into the folder OUT."""
    random = seed_everything(seed)
    with TemporaryDirectory() as work:
        build_response_set(None, Path(work, RESPONSES), seed=seed)
        responses, known = response_set(Path(work))
    training, validation = read_corpus()
    counts = Counter(word for mail in training for word in set(tokenize(mail.message().anonymized)))
    words = sorted(word for word, count in counts.items() if count >= LEAST_MAILS_PER_WORD)
    model = grown(Model(Vocabulary([]), Vocabulary([]), Vocabulary([]), {}, {}), responses, words, [])

    labeller = Labeller(model, known)
    stream, held_out = Stream(labeller.starter_examples(training)), labeller.starter_examples(validation)
    weights, _ = train_screen(training, validation, random)
    for network in learners(model, held_out):
        learn(network, stream, held_out, random, network.starter_epochs, network.rate)
        weights |= network.named_weights()
    # The corpus has no social signals, so their weights are still the random ones.
    weights["trigger.first.kernel"][-len(Signals._fields) :] = 0

    model = with_weights(model, weights)
    model = replace(model, calibration=calibrate_screen(model, validation))
    save_model(replace(model, calibration=calibrate(model, held_out, held_out.take(slice(0)))), out)


if __name__ == "__main__":
    typer.run(train_starter)
