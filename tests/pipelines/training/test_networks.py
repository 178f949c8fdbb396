"""What is served in NumPy must be what was trained in Keras."""

import numpy as np
import pytest

from smartreply.model.dual_encoder import message_points
from smartreply.model.encoder import load_encoder
from smartreply.model.layers import sigmoid
from smartreply.model.lstm import Decoder
from smartreply.model.resemblance import resemblance
from smartreply.model.screen import screen
from smartreply.model.trigger import trigger_scores
from smartreply.model.vocabulary import BOUNDARY
from smartreply.text.tokens import normalize
from smartreply_pipelines.training import screen as screen_training
from smartreply_pipelines.training.adapting import blend
from smartreply_pipelines.training.corpus import read_corpus
from smartreply_pipelines.training.examples import Labeller
from smartreply_pipelines.training.learning import learners
from smartreply_pipelines.training.resemblance import Resemblance


@pytest.fixture(scope="module")
def mails():
    return [mail for mail in read_corpus()[1] if mail.replies and len(mail.body.split()) < 70][::10]


@pytest.fixture(scope="module")
def examples(starter, mails):
    return Labeller(starter, {normalize(reply.text): reply.id for reply in starter.responses}).starter_examples(mails)


@pytest.fixture
def networks(starter, examples):
    loaded = {network.name: network for network in learners(starter, examples)}
    for network in loaded.values():
        network.load_named(starter.weights)
    return loaded


def batch_of(network, examples):
    return network.batch(examples, np.random.default_rng(0), training=False)


def test_trigger(starter, networks, examples):
    trained = networks["trigger"].logits(batch_of(networks["trigger"], examples))
    assert trigger_scores(starter.weights, examples.features) == pytest.approx(sigmoid(trained.numpy()), abs=1e-4)


def test_dual_encoder(starter, networks, examples):
    messages, responses = networks["dual"].points(batch_of(networks["dual"], examples))
    served = message_points(starter.weights, examples.features) @ starter.points.T
    np.testing.assert_allclose(served, messages.numpy() @ responses.numpy().T, atol=1e-3)


def test_lstm(starter, networks, examples):
    batch = batch_of(networks["lstm"], examples)
    served = [
        Decoder(starter.weights, examples.features.take([row])).score([reply[: reply.index(BOUNDARY)]])[0]
        for row, reply in enumerate(batch["reply"].tolist())
    ]
    assert served == pytest.approx(networks["lstm"].log_probabilities(batch).numpy(), abs=1e-3)


def test_resemblance(examples):
    network, random = Resemblance(), np.random.default_rng(0)
    network(batch := batch_of(network, examples))
    network.set_weights([random.normal(0, 0.05, values.shape) for values in network.get_weights()])
    served = resemblance(network.named_weights(), examples.features)
    assert served == pytest.approx(sigmoid(network.logits(batch).numpy()), abs=1e-4)


def test_screen(mails):
    network, batch = screen_training.Screen(), screen_training.batch(screen_training.read_texts(mails))
    network(batch)
    network.grams.embeddings.assign(np.random.default_rng(0).normal(0, 0.05, network.grams.embeddings.shape))
    served = [screen(network.named_weights(), load_encoder(), mail.subject, mail.message().text)[0] for mail in mails]
    np.testing.assert_allclose(served, sigmoid(sum(network.logits(batch)).numpy()), atol=2e-3)


def test_blending_keeps_a_clear_gain_and_undoes_a_loss(networks, examples):
    network = networks["dual"]
    good = network.named_weights()
    bad = {name: 0.1 * values for name, values in good.items()}
    assert blend(network, bad, examples) >= 0.75
    network.load_named(bad)
    assert blend(network, good, examples) == 0
    assert all((values == good[name]).all() for name, values in network.named_weights().items())
