"""A build's ranker of candidates, kept only where it beats the untrained one on validation mail."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, chain
from string import punctuation

import numpy as np

from smartreply.candidates.encoded import Conversation, Voice, conversation_of, pieces_of, spoken, voice_of
from smartreply.candidates.esim import PROJECTED, Side, match_scores, side, stacked
from smartreply.candidates.ranker import UNTRAINED, Ranker
from smartreply.mail.email import Turn
from smartreply.model.encoder import MAX_PIECES, VOCABULARY
from smartreply.model.folder import as_stored
from smartreply.model.layers import Layers, Tensor, Weights, log_softmax
from smartreply.terminal import note
from smartreply_pipelines.evaluation.verdict import Comparison, paired
from smartreply_pipelines.training.examples import on_every_core
from smartreply_pipelines.training.trials import Row, Trial, fit_weights, hits

LEAST_PAIRS, MOST_PAIRS = 500, 20_000
LEAST_TRIALS, MOST_TRIALS = 50, 400
SAMPLE_PIECES = 60_000
"""Passes of the encoder are most of the cost, so it reads a sample of threads with so many word pieces."""
BATCH, RIVALS, EPOCHS, RATE = 32, 3, 3, 4e-3
"""The matcher learns to tell the real reply from RIVALS others of its batch."""
MARKS = punctuation + "‘’“”–—…🙂"
"""Every emoji is the same piece."""


def train_ranker(
    pairs: Sequence[Row], trials: Sequence[Trial], words: Sequence[str], seed: int
) -> tuple[Weights, Comparison | None]:
    """`words` are those that many people wrote. The weights are empty unless they help."""
    if len(pairs) < LEAST_PAIRS or len(trials) < LEAST_TRIALS:
        return {}, None
    note("Learning to rank candidates")
    weights, comparison = fused(train_networks(pairs[:MOST_PAIRS], words, seed), trials[:MOST_TRIALS])
    note(
        f"The real reply is first among ten {comparison.model:.0%} of the time, and {comparison.starter:.0%} untrained"
        + ("" if comparison.is_better else "; that may be chance, so the model ranks candidates untrained")
    )
    return weights if comparison.is_better else {}, comparison


def train_networks(pairs: Sequence[Row], words: Sequence[str], seed: int) -> Weights:
    # The libraries take seconds to import, and a build with too little mail never needs them.
    from smartreply_pipelines.training.retriever import principal_axes, train_retriever

    pairs = sorted(pairs, key=lambda row: row["thread"])  # So a turn is still remembered when it comes again.
    threads = [[Turn(**turn) for turn in row["turns"]] for row in pairs]
    pieces = [
        (pieces_of(row["text"]), spoken(turns, True), spoken(turns, False), pieces_of(row["reply"]))
        for row, turns in zip(pairs, threads, strict=True)
    ]

    def encode(number: int) -> tuple[Conversation, Voice]:
        return conversation_of(pairs[number]["text"], threads[number]), voice_of(pairs[number]["reply"])

    costs = accumulate(len(text[:MAX_PIECES]) + len(reply[:MAX_PIECES]) for text, *_, reply in pieces)
    sample = on_every_core(encode, range(sum(cost <= SAMPLE_PIECES for cost in costs)))
    texts = [text for conversation, reply in sample for text in (*conversation.newest.texts, *reply.texts)]
    states = np.concatenate([text.states for text in texts], dtype=np.float32)
    kernel = principal_axes(states, PROJECTED)
    kernel /= (states @ kernel).std(axis=0).mean()
    rarity = _rarity([text for pair in pieces for text in (pair[0], pair[-1])], words)
    shared = as_stored(
        {"rarity": rarity, "projection.kernel": kernel, "projection.bias": -states.mean(axis=0) @ kernel}
    )
    retriever = train_retriever(pieces, texts, shared["rarity"], seed)
    return as_stored({**shared, **retriever, **_train_matcher(sample, shared, seed)})


def fused(weights: Weights, trials: Sequence[Trial]) -> tuple[Weights, Comparison]:
    """With what each score counts. To judge it, each half of the trials is ranked as the other half would have it."""
    rankers = Ranker({**weights, "fusion.retrieved": np.zeros(len(UNTRAINED) + 1)}), Ranker({})
    both = on_every_core(lambda trial: [ranker.shortlist(*trial).evidence for ranker in rankers], trials)
    found, untrained = map(np.array, zip(*both, strict=True))
    (first, second), start = np.array_split(found, 2), np.r_[UNTRAINED, 0, 0]
    scores = np.concatenate([first @ fit_weights(second, start), second @ fit_weights(first, start)])
    fusion = {"fusion.retrieved": fit_weights(found[..., :-1], start[:-1]), "fusion.matched": fit_weights(found, start)}
    return {**weights, **as_stored(fusion)}, paired(hits(scores), hits(untrained @ UNTRAINED))


def _train_matcher(sample: Sequence[tuple[Conversation, Voice]], shared: Weights, seed: int) -> Weights:
    from smartreply_pipelines.training.fitting import descend, seed_everything

    asked = stacked([side(conversation, shared) for conversation, _ in sample])
    said, random = stacked([side([reply], shared) for _, reply in sample]), seed_everything(seed)
    pairs = (np.arange(BATCH)[:, None] + np.arange(1 + RIVALS)) % BATCH

    def epoch() -> Iterator[dict[str, Side]]:
        for numbers in np.resize(random.permutation(len(sample)), (len(sample) // BATCH + 1, BATCH)):
            yield {"asked": Side(*(part[numbers] for part in asked)), "said": Side(*(part[numbers] for part in said))}

    def loss(layers: Layers, batch: Mapping[str, Side]) -> Tensor:
        return -log_softmax(match_scores(layers, batch["asked"], batch["said"], pairs), layers.ops)[:, 0]

    *_, (weights, _) = descend(loss, {}, epoch, EPOCHS, {"matcher": RATE})
    return weights


def _rarity(texts: Sequence[Sequence[int]], words: Sequence[str]) -> np.ndarray:
    """Each piece's inverse document frequency, up to 1.

    A piece that is no common word by itself gets 1, as if never seen: the parts of words could spell a name.
    """
    counts = np.bincount([*chain.from_iterable(map(set, texts))], minlength=VOCABULARY)
    spelt = map(pieces_of, {*MARKS, *(part for word in words for part in word.split("'"))})
    rarity, common = np.ones(VOCABULARY), [pieces[0] for pieces in spelt if len(pieces) == 1]
    rarity[common] = 1 - np.log(np.maximum(counts[common], 1)) / np.log(len(texts))
    return rarity
