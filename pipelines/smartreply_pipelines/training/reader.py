"""Fine-tuning the reader."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from keras import ops

from smartreply.mail.email import Email
from smartreply.message import subject_and_text
from smartreply.model.encoder import END, START, load_encoder
from smartreply.model.heads import CONTINUES, LATENT, OPENS, RISKS, Heads, fit_given, heads, latent_prior, window
from smartreply.model.layers import Layers, Tensor
from smartreply.terminal import note
from smartreply_pipelines.training.corpus import LabelledMail
from smartreply_pipelines.training.fitting import Batch, descend
from smartreply_pipelines.training.transformer import as_graph_tensors, pretrained, transformer

EPOCHS, BATCH, RATES = 2, 32, {"encoder": 2.5e-4, "head": 3e-3}
MASK, MASKED, WITHOUT_SUBJECT = 103, 0.08, 0.25
"""Hiding pieces and subjects keeps the reader from leaning on one office's names and trade."""
EACH_FIT, TAGGING = 0.1, 0.3
"""Weights of the summed losses of each kind's fit and of each piece's tag, beside the loss of the ranking."""
BURIED = 400
ON_OFFER = frozenset(["pick_time", "pick_option", "either_works", "time_works", "time_does_not_work"])
"""Mail that these fit offers something, so it teaches the tags only if its label says what."""


def fine_tune(
    mails: Sequence[LabelledMail], kinds: Sequence[str], random: np.random.Generator
) -> dict[str, np.ndarray]:
    """The reader's tensors: those of the ONNX graph, and the heads'."""
    mails = [*mails, *_buried(mails, random)]
    encoder = load_encoder()
    spelt = [[*map(encoder.pieces, subject_and_text(mail.email))] for mail in mails]

    def epoch() -> Iterator[Batch]:
        rows = [
            _example(mail, subject, text, kinds, random) for mail, (subject, text) in zip(mails, spelt, strict=True)
        ]
        rows.sort(key=lambda row: len(row["pieces"]) + 4 * random.random())
        for first in random.permutation(len(rows) // BATCH) * BATCH:
            yield {name: _stacked([row[name] for row in rows[first : first + BATCH]]) for name in rows[0]}

    # The heads start out saying "hardly ever", so that their first steps do not wreck the encoder.
    rare = {"fit": [-3.5] * len(kinds), "risks": [-3.0] * len(RISKS), "tags": [6.0, 0.0, 0.0]}
    start = pretrained() | {f"head.{name}.bias": np.array(bias) for name, bias in rare.items()}
    for number, (weights, loss) in enumerate(descend(reader_loss, start, epoch, EPOCHS, RATES), 1):
        note(f"The reader's loss in epoch {number} of {EPOCHS}: {loss:.3f}")
        tensors = as_graph_tensors(weights)
    return tensors


def reader_loss(layers: Layers, batch: Batch) -> Tensor:
    present, ranks = ops.cast(batch["pieces"] > 0, "float32"), batch["ranks"]
    shares = (present / ops.sum(present, axis=1, keepdims=True))[:, None]
    out = heads(layers, transformer(layers, batch["pieces"], present), shares, ranks.shape[-1])
    fits, answerable = ops.sign(ranks), ops.sign(ops.sum(ranks, axis=1))
    ranking = -ops.sum(ranks * ops.log_softmax(out.fit), axis=1)
    tagging = ops.sum(batch["tagged"] * ops.sparse_categorical_crossentropy(batch["tags"], out.tags, True), axis=1)
    fitting = EACH_FIT * (_misfit(fits, out.fit) + _latent_loss(layers, out, fits, batch["noise"]))
    return ranking + answerable * fitting + _misfit(batch["risks"], out.risks) + TAGGING * tagging


def _latent_loss(layers: Layers, out: Heads, fits: Tensor, noise: Tensor) -> Tensor:
    """Minus the evidence lower bound. The latent explains what the fit leaves open, and must not change the fit."""
    fit = ops.stop_gradient(out.fit)
    prior_mean, prior_log_variance = latent_prior(layers, ops.stop_gradient(out.pooled))
    shift, log_ratio = ops.split(layers.dense("head.inference", fits - ops.sigmoid(fit), 2 * LATENT), 2, axis=1)
    z = prior_mean + ops.exp(prior_log_variance / 2) * (shift + noise * ops.exp(log_ratio / 2))
    return _misfit(fits, fit_given(layers, fit, z)) + ops.sum(ops.exp(log_ratio) - log_ratio - 1 + shift**2, axis=1) / 2


def _misfit(labels: Tensor, logits: Tensor) -> Tensor:
    return ops.sum(ops.binary_crossentropy(labels, logits, from_logits=True), axis=1)


def _example(
    mail: LabelledMail, subject: list[int], text: list[int], kinds: Sequence[str], random: np.random.Generator
) -> dict[str, Any]:
    needs_subject = not text or (mail.silence and mail.kind == "trouble")  # It may be all that is grave.
    lead, places = window(subject if needs_subject or random.random() > WITHOUT_SUBJECT else [], len(text))
    pieces = np.array([START, *lead, *(text[place] for place in places), END], np.int32)
    pieces[(random.random(len(pieces)) < MASKED) & (pieces > MASK) & (len(places) > 8)] = MASK
    tags = np.zeros(len(text), np.int32)
    for option in map(load_encoder().pieces, mail.options or ()):
        for at in [at for at in range(len(text)) if text[at : at + len(option)] == option][-1:]:
            tags[at : at + len(option)] = [OPENS] + [CONTINUES] * (len(option) - 1)
    ranks = np.zeros(len(kinds), np.float32)
    ranks[[kinds.index(name) for name in mail.fits]] = 1 / (np.arange(len(mail.fits)) + 3)
    return {
        "pieces": pieces,
        "ranks": ranks / (ranks.sum() or 1),
        "risks": np.array([risk == mail.silence for risk in RISKS], np.float32),
        "tags": np.pad(tags[places], (1 + len(lead), 1)),
        "tagged": np.full(len(pieces), mail.options is not None or ON_OFFER.isdisjoint(mail.fits), np.float32),
        "noise": random.standard_normal(LATENT, np.float32),
    }


def _buried(mails: Sequence[LabelledMail], random: np.random.Generator) -> Iterator[LabelledMail]:
    """Written mail inside real mail: grave news is rare in the real kind, and style must not stand in for it."""
    hosts = [mail.email for mail in mails if mail.kind == "real" and mail.fits and len(mail.email.text) < 200]
    brief = [mail for mail in mails if mail.kind not in ("real", "trouble") and len(mail.email.text) < 160]
    for silence in ("sensitive", None) if hosts else ():
        for mail in random.choice(np.array([mail for mail in brief if mail.silence == silence]), BURIED):
            host = hosts[random.integers(len(hosts))]
            body = " ".join(random.permutation([host.text, mail.email.text]))
            yield replace(mail, email=Email(body, host.subject), fits=())


def _stacked(rows: Sequence[np.ndarray]) -> np.ndarray:
    longest = max(map(len, rows))
    return np.array([np.pad(row, (0, longest - len(row))) for row in rows])
