"""What the reader is given, and the heads on its states: fit, risks, options and doubt."""

from collections.abc import Sequence
from typing import NamedTuple

from smartreply.model.encoder import END
from smartreply.model.layers import Layers, Tensor

RISKS = ("sensitive", "suspicious", "automated", "no_short_reply")
OUTSIDE, OPENS, CONTINUES = TAGS = range(3)
"""What a word piece is to an option that the sender offers."""
SUBJECT_PIECES, PIECES, LAST_PIECES = 14, 94, 36
LATENT = 12


class Heads(NamedTuple):
    pooled: Tensor
    fit: Tensor
    risks: Tensor
    """Logits [mails, kinds] and [mails, RISKS]."""
    tags: Tensor
    """Logits [mails, pieces, TAGS]."""


def window(subject: Sequence[int], length: int) -> tuple[list[int], list[int]]:
    """The pieces that lead a pass, and the places of a text's pieces that follow them: its first and its last."""
    lead = [*subject[:SUBJECT_PIECES], END]
    room = PIECES - len(lead)
    return lead, [*range(length)] if length <= room else [
        *range(room - LAST_PIECES),
        *range(length - LAST_PIECES, length),
    ]


def heads(layers: Layers, states: Tensor, shares: Tensor, kinds: int) -> Heads:
    """From states [mails, pieces, DIMENSION], and each piece's share [mails, 1, pieces] in its mail's mean."""
    pooled = layers.dropout(layers.ops.concatenate([(shares @ states)[:, 0], states[:, 0]], axis=1), 0.1)
    fit, risks = layers.dense("head.fit", pooled, kinds), layers.dense("head.risks", pooled, len(RISKS))
    return Heads(pooled, fit, risks, layers.dense("head.tags", states, len(TAGS)))


def latent_prior(layers: Layers, pooled: Tensor) -> tuple[Tensor, Tensor]:
    """Wang et al.'s prior network: the mean and log-variance of a latent z that stands for ways to read the mail."""
    hidden = layers.ops.tanh(layers.dense("head.prior_hidden", pooled, 64))
    return layers.ops.split(layers.dense("head.prior", hidden, 2 * LATENT, "zeros"), 2, axis=-1)


def fit_given(layers: Layers, fit: Tensor, z: Tensor) -> Tensor:
    return fit + layers.dense("head.latent", z, fit.shape[-1])
