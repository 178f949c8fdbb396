"""A build's ranker of candidates, kept only where it beats the untrained one on validation mail."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from string import punctuation
from typing import Any

import numpy as np

from smartreply.candidates.encoded import conversation_of, encoded, pieces_of, voice_of
from smartreply.candidates.evidence import VOCABULARY
from smartreply.candidates.networks import PROJECTED, Side, dual_scores, match_scores, side, stacked
from smartreply.candidates.ranker import UNTRAINED, Ranker
from smartreply.mail.email import Turn
from smartreply.model.encoder import load_encoder
from smartreply.model.layers import Layers, Tensor, Weights, log_softmax
from smartreply.terminal import note
from smartreply_pipelines.evaluation.verdict import Comparison, paired
from smartreply_pipelines.training.examples import on_every_core
from smartreply_pipelines.training.trials import Row, fit_weights, hits, own_pairs, trials

LEAST_PAIRS, MOST_PAIRS = 1_000, 12_000
LEAST_TRIALS, MOST_TRIALS = 100, 1_000
RIVALS = 3
"""The matcher learns to tell the real reply from so many others."""
MARKS = punctuation + "‘’“”–—…🙂"
"""Every emoji is the same piece."""
PROJECTION_PAIRS = 300


def train_ranker(preprocessed: Path, words: Sequence[str], seed: int) -> tuple[Weights, Comparison | None]:
    """`words` are those that many people wrote. The weights are empty unless they help."""
    training, validation = own_pairs(preprocessed, "train"), own_pairs(preprocessed, "validation")
    if len(training) < LEAST_PAIRS or len(validation) < LEAST_TRIALS:
        return {}, None
    note("Learning to rank candidates")
    weights = train_networks(training[:MOST_PAIRS], words, seed)
    weights, comparison = fused(weights, validation[:MOST_TRIALS])
    note(
        f"The real reply is first among ten {comparison.model:.0%} of the time, and {comparison.starter:.0%} untrained"
        + ("" if comparison.is_better else "; that may be chance, so the model ranks candidates untrained")
    )
    return weights if comparison.is_better else {}, comparison


def train_networks(rows: Sequence[Row], words: Sequence[str], seed: int) -> Weights:
    # TensorFlow takes seconds to import, and a build with too little mail never needs it.
    from smartreply_pipelines.training.fitting import descend, seed_everything

    random = seed_everything(seed)
    weights = _rounded({"rarity": _rarity(rows, words), **_projection(rows[:PROJECTION_PAIRS])})

    def sides(row: Row) -> tuple[Side, Side]:
        conversation = conversation_of(row["text"], [Turn(**turn) for turn in row["turns"]])
        return side(conversation, weights), side([voice_of(row["reply"])], weights)

    # By thread, so that a turn is still remembered when it comes again.
    asked, said = map(stacked, zip(*on_every_core(sides, sorted(rows, key=lambda row: row["thread"])), strict=True))

    def fit(loss: Any, name: str, size: int, epochs: int, rate: float) -> Weights:
        def epoch() -> Iterator[dict[str, Side]]:
            for numbers in np.resize(random.permutation(len(rows)), (max(len(rows) // size, 1), size)):
                yield {"asked": _taken(asked, numbers), "said": _taken(said, numbers)}

        *_, (trained, _) = descend(loss, {}, epoch, epochs, {name: rate})
        return trained

    trained = {**fit(_dual_loss, "retriever", 256, 4, 2e-3), **fit(_match_loss, "matcher", 32, 2, 4e-3)}
    return weights | _rounded(trained)


def fused(weights: Weights, rows: Sequence[Row]) -> tuple[Weights, Comparison]:
    """With what each score counts. Half of the trials fit that, and the other half judge it."""
    rankers = Ranker({**weights, "fusion.retrieved": np.zeros(len(UNTRAINED) + 1)}), Ranker({})
    both = on_every_core(lambda trial: [ranker.shortlist(*trial).evidence for ranker in rankers], trials(rows))
    found, untrained = map(np.array, zip(*both, strict=True))
    half, start = len(found) // 2, np.r_[UNTRAINED, 0, 0]
    comparison = paired(hits(found[half:] @ fit_weights(found[:half], start)), hits(untrained[half:] @ UNTRAINED))
    fusion = {"fusion.retrieved": fit_weights(found[..., :-1], start[:-1]), "fusion.matched": fit_weights(found, start)}
    return {**weights, **_rounded(fusion)}, comparison


def _dual_loss(layers: Layers, batch: Mapping[str, Side]) -> Tensor:
    """The other replies of the batch are the wrong ones."""
    return -layers.ops.diagonal(log_softmax(dual_scores(layers, batch["asked"], batch["said"]), layers.ops))


def _match_loss(layers: Layers, batch: Mapping[str, Side]) -> Tensor:
    size = batch["said"].pieces.shape[0]
    pairs = (np.arange(size)[:, None] + np.arange(1 + RIVALS)) % size
    return -log_softmax(match_scores(layers, batch["asked"], batch["said"], pairs), layers.ops)[:, 0]


def _rarity(rows: Sequence[Row], words: Sequence[str]) -> np.ndarray:
    """Each piece's inverse document frequency, up to 1. Those of no common word all get 1, as if never seen."""
    texts = [{*pieces_of(row[part])} for row in rows for part in ("text", "reply")]
    counts = np.bincount([*chain.from_iterable(texts)], minlength=VOCABULARY)
    rarity, common = np.ones(VOCABULARY), load_encoder().pieces(" ".join([*words, *MARKS]))
    rarity[common] -= np.log(np.maximum(counts[common], 1)) / np.log(len(texts))
    return rarity


def _projection(rows: Sequence[Row]) -> Weights:
    """The principal components of the states, half whitened, at unit size."""
    states = np.concatenate([encoded(row[part]).states for row in rows for part in ("text", "reply")], dtype=np.float32)
    variances, axes = (part[..., -PROJECTED:] for part in np.linalg.eigh(np.cov(states.T)))
    kernel = axes / (np.abs(variances) + 1e-6) ** 0.25
    kernel /= ((states - states.mean(axis=0)) @ kernel).std()
    return {"projection.kernel": kernel, "projection.bias": -states.mean(axis=0) @ kernel}


def _taken(table: Side, numbers: np.ndarray) -> Side:
    batch = Side(*(column[numbers] for column in table))
    return batch._replace(states=batch.states.astype(np.float32))


def _rounded(weights: Weights) -> dict[str, np.ndarray]:
    """As the model folder will, so that saving changes no answer."""
    return {name: values.astype(np.float16).astype(np.float32) for name, values in weights.items()}
