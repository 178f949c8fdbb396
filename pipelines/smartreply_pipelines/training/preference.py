"""Training the trigger, the dual encoder and the LSTM. The starter and every build are made by this one flow."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from smartreply.model.dual_encoder import message_points, reply_points
from smartreply.model.features import Features, featurize, padded
from smartreply.model.folder import as_stored
from smartreply.model.layers import Layers, Tensor, log_softmax, sigmoid
from smartreply.model.lstm import Decoder
from smartreply.model.model import Preference, Trained
from smartreply.model.responses import Response, unpacked
from smartreply.model.trigger import trigger_logits
from smartreply.model.vocabulary import BOUNDARY, Vocabulary
from smartreply.terminal import note
from smartreply.text.tokens import tokenize
from smartreply_pipelines.training.examples import Example
from smartreply_pipelines.training.fitting import Batch, Loss, descend

BATCH, REPLY_WORDS = 64, 12
LEAST_STEPS, EPOCHS = 400, {"trigger": 4, "dual": 6, "lstm": 6}
RATES = {"trigger": 2e-3, "dual": 1e-3, "lstm": 8e-3}
BLANK_SHARE = 0.05
"""The LSTM sees some messages blanked, which teaches how likely a reply is after any message: the generic penalty."""
UNCOVERED, LONG_REPLY_SAY = 0.3, 0.35
"""What a reply that is like no response counts to the LSTM, and a long one to the trigger."""

History = dict[str, dict[str, list[float]]]


def train_preference(
    training: Sequence[Example],
    validation: Sequence[Example],
    untrained: Preference,
    responses: Sequence[Response],
    random: np.random.Generator,
) -> tuple[Preference, History]:
    """Each network keeps the epoch that does best on the validation mail."""
    losses = Losses(untrained, responses)
    tables, held_out = (_table(examples, untrained, losses.spellings) for examples in (training, validation))
    weights, history = {}, {}
    for name, loss in {"trigger": losses.trigger, "dual": losses.dual, "lstm": losses.lstm}.items():
        note(f"Training the {name} network")
        teaching, judging = (np.flatnonzero((table["short"] > 0) | (name == "trigger")) for table in (tables, held_out))
        weights[name], history[name] = _fit(name, loss, _rows(tables, teaching), _rows(held_out, judging), random)
    layers = Layers({key: values for network in weights.values() for key, values in network.items()})
    blank = Features(*(0 * tables[name][:1] for name in Features._fields))
    of_responses = {
        "responses.points": reply_points(layers, losses.vectors, losses.labels),
        "responses.generic": losses.decoder(layers, blank).score(losses.spellings),
    }
    stored = as_stored({**of_responses, **layers.weights})
    return replace(
        untrained, weights={k: v for k, v in stored.items() if not k.startswith(("dual.reply", "dual.labels"))}
    ), history


def untrained_preference(
    responses: Sequence[Response], words: Sequence[str], reply_words: Sequence[str], reads: Sequence[str]
) -> Preference:
    spelling = Vocabulary([*(word for response in responses for word in tokenize(response.text)), *reply_words])
    trained = [Trained(*one.key, one.polarity, one.count, spelling.spell(one.text)) for one in responses]
    return Preference(trained, Vocabulary(words), spelling, reads, {})


class Losses:
    """Written in the layers' own operations, so that NumPy judges what Keras trains."""

    def __init__(self, preference: Preference, responses: Sequence[Response]) -> None:
        self._sizes = len(preference.words), len(preference.reply_words)
        self.spellings = np.array([padded([*one.words, BOUNDARY], REPLY_WORDS) for one in preference.responses])
        self.vectors = np.array([unpacked(response.vectors)[0] for response in responses])
        names = [(f"meaning {one.meaning}", f"act {one.act}") for one in preference.responses]
        self.labels = np.unique(names, return_inverse=True)[1].reshape(-1, 2)

    def decoder(self, layers: Layers, features: Features) -> Decoder:
        return Decoder(layers, features, *self._sizes)

    def trigger(self, layers: Layers, batch: Batch) -> Tensor:
        ops, short, chance = layers.ops, batch["short"], sigmoid(trigger_logits(layers, _features(batch)), layers.ops)
        return -batch["say"] * (short * ops.log(chance + 1e-6) + (1 - short) * ops.log(1 - chance + 1e-6))

    def dual(self, layers: Layers, batch: Batch) -> Tensor:
        """The right act and meaning matter more than the right wording, so each has a loss of its own."""
        ops, replies = layers.ops, reply_points(layers, self.vectors, self.labels)
        chances = ops.exp(log_softmax(message_points(layers, _features(batch)) @ ops.transpose(replies), ops))
        levels = [ops.take_along_axis(chances, batch["numbers"], 1)]
        for groups in self.labels.T:
            summed = chances @ np.eye(groups.max() + 1, dtype=np.float32)[groups]
            levels.append(ops.take_along_axis(summed, ops.take(groups, batch["numbers"]), 1))
        likelihood = sum(ops.log(level + 1e-9) for level in levels)
        return -batch["covered"] * batch["short"] * ops.sum(batch["shares"] * likelihood, axis=1)

    def lstm(self, layers: Layers, batch: Batch) -> Tensor:
        return -layers.ops.maximum(batch["covered"], UNCOVERED) * self.decoder(layers, _features(batch)).score(
            batch["reply"]
        )


def _fit(name: str, loss: Loss, training: Batch, validation: Batch, random: np.random.Generator) -> tuple[Any, Any]:
    size = len(training["short"])

    def epoch() -> Iterator[Batch]:
        for rows in np.resize(random.permutation(size), (max(size // BATCH, 1), BATCH)):
            yield _thinned(_rows(training, rows), random, BLANK_SHARE * (name == "lstm"))

    epochs = min(max(EPOCHS[name], LEAST_STEPS * BATCH // size), 4 * EPOCHS[name])
    curves: dict[str, list[float]] = {"loss": [], "val_loss": []}
    for weights, mean in descend(loss, {}, epoch, epochs, {name: RATES[name]}):
        curves["loss"].append(mean)
        curves["val_loss"].append(float(loss(Layers(weights), validation).mean()))
        if curves["val_loss"][-1] <= min(curves["val_loss"]):
            best = weights
    return best, curves


def _table(examples: Sequence[Example], preference: Preference, spellings: np.ndarray) -> dict[str, np.ndarray]:
    features = zip(*(featurize(one.message, preference.words, preference.reads) for one in examples), strict=True)
    table = dict(zip(Features._fields, map(np.concatenate, features), strict=True))
    table |= {
        name: np.array([getattr(one, name) for one in examples], np.float32) for name in ("short", "covered", "shares")
    }
    table["numbers"] = np.array([one.numbers for one in examples], np.int32)
    # Both classes weigh the same to the trigger.
    answered, say = table["short"] > 0, np.where(np.isin(table["short"], (0, 1)), 1, LONG_REPLY_SAY)
    table["say"] = (say / np.where(answered, np.mean(say * answered), np.mean(say * ~answered)) / 2).astype(np.float32)
    # The LSTM learns a reply as it was written, or else the responses that it is like, in turn.
    written = [padded([*preference.reply_words.spell(one.opener), BOUNDARY], REPLY_WORDS) for one in examples]
    as_written = np.array([bool(one.opener) and not one.is_exact for one in examples])[:, None, None]
    table["replies"] = np.where(as_written, np.array(written)[:, None], spellings[table["numbers"]])
    return table | {"reply": table["replies"][:, 0]}


def _thinned(batch: dict[str, np.ndarray], random: np.random.Generator, blank_share: float) -> Batch:
    """Callers often know only some signals, so training must often do without."""
    shown = random.random((BATCH, 1)) >= blank_share
    known = (random.random(batch["signals"].shape) > 0.3) & (random.random((BATCH, 1)) > 0.4)
    drawn = (batch["shares"] / random.exponential(size=batch["shares"].shape)).argmax(axis=1)
    changed = {
        "dense": batch["dense"] * shown,
        "opening": batch["opening"] * shown,
        "signals": batch["signals"] * known,
    }
    return batch | changed | {"reply": batch["replies"][np.arange(BATCH), drawn]}


def _rows(table: Batch, rows: np.ndarray) -> dict[str, np.ndarray]:
    return {name: column[rows] for name, column in table.items()}


def _features(batch: Batch) -> Features:
    return Features(*(batch[name] for name in Features._fields))
