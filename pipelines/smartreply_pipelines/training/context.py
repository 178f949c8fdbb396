"""Training the context RNN on the frozen reader."""

import json
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
import safetensors.numpy
from keras import ops

from smartreply.mail.turns import turns_before
from smartreply.message import subject_and_text
from smartreply.model.context import Turns, as_turns, in_context
from smartreply.model.layers import Layers, Tensor, Weights
from smartreply.model.reader import Reader
from smartreply.model.threads import FILE, ThreadReader, near
from smartreply_pipelines.training.composing import composed
from smartreply_pipelines.training.corpus import LabelledMail
from smartreply_pipelines.training.examples import on_every_core
from smartreply_pipelines.training.fitting import Batch, descend

EPOCHS, BATCH, RATE = 6, 64, 3e-3
COMPOSED, REAL = 3_000, 1_200
"""Real threads teach it to leave ordinary replies alone."""
EACH_FIT = 0.3
SILENCED = 0.02
"""The share of answerable validation mail with a thread that its earlier turns may silence."""


def train_context(mails: Sequence[LabelledMail], reader: Reader, random: np.random.Generator) -> Weights:
    real = [mail for mail in mails if mail.kind == "real" and near(mail.email.text, turns_before(mail.email))]
    written = [mail for mail in mails if mail.email.thread]
    threads = [*real[:: len(real) // REAL + 1], *written * 3, *composed(mails, COMPOSED, random)]
    return fitted(thread_table(threads, reader), random)


def thread_table(mails: Sequence[LabelledMail], reader: Reader) -> Batch:
    """What the network reads and should say, for the answerable mail that leans on a thread."""
    read = cache(reader.read)

    def row(mail: LabelledMail) -> Batch | None:
        subject, text = subject_and_text(mail.email)
        if not (mail.fits and (turns := near(text, turns_before(mail.email)))):
            return None
        readings = [*(read("", turn.body, 0) for turn in turns), read(subject, text, 0)]
        ranks = np.zeros((1, len(reader.kinds)), np.float32)
        ranks[0, [*map(reader.kinds.index, mail.fits)]] = 1 / (np.arange(len(mail.fits)) + 3)
        return as_turns(readings, [*(turn.mine for turn in turns), False])._asdict() | {"ranks": ranks / ranks.sum()}

    rows = [*filter(None, on_every_core(row, mails))]
    return {name: np.concatenate([row[name] for row in rows]) for name in rows[0]}


def fitted(table: Batch, random: np.random.Generator) -> Weights:
    def epoch() -> Iterator[Batch]:
        order = random.permutation(len(table["ranks"]))
        for rows in order[: len(order) // BATCH * BATCH].reshape(-1, BATCH):
            yield {name: values[rows] for name, values in table.items()}

    *_, (weights, _) = descend(context_loss, {}, epoch, EPOCHS, {"context": RATE})
    return weights


def context_loss(layers: Layers, batch: Batch) -> Tensor:
    fit = ops.clip(in_context(layers, Turns(*map(batch.get, Turns._fields))).fit, 1e-6, 1 - 1e-6)
    ranking = -ops.sum(batch["ranks"] * ops.log(fit / ops.sum(fit, axis=1, keepdims=True)), axis=1)
    return ranking + EACH_FIT * ops.sum(ops.binary_crossentropy(ops.sign(batch["ranks"]), fit), axis=1)


def save_context(weights: Weights, reader: Reader, validation: Sequence[LabelledMail]) -> None:
    """With the limit of the gate that reads the thread."""
    threads = ThreadReader(reader, weights, {})
    answerable = [turns for mail in validation if mail.fits and (turns := turns_before(mail.email))]
    risks = on_every_core(threads.gravest, answerable)
    limit = max(float(np.quantile(risks, 1 - SILENCED)), reader.limits["sensitive"])
    about = {"limits": {"grave_thread": limit}}
    safetensors.numpy.save_file(dict(weights), FILE, {"smartreply": json.dumps(about)})
