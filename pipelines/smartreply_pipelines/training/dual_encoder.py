"""The dual encoder, with the prior and inference networks of its latent z."""

import keras
import numpy as np
from keras import ops

from smartreply.model.dual_encoder import LABEL_SCALE
from smartreply.model.layers import VECTOR_SCALE
from smartreply.model.model import Model
from smartreply_pipelines.training.examples import Examples
from smartreply_pipelines.training.learner import Learner, draw_responses, message_inputs, thinned
from smartreply_pipelines.training.network import Bags, Batch, Tensor

POINT, LATENT = 128, 12
IN_BATCH = 0.3


class DualEncoder(Learner):
    starter_epochs, rate = 32, 5e-4

    def __init__(self, model: Model) -> None:
        super().__init__(name="dual")
        self._vectors = ops.convert_to_tensor(model.vectors * VECTOR_SCALE)
        self._rows = np.array([model.trained[response.id][:2] for response in model.responses])
        groups = (np.unique(rows, return_inverse=True)[1] for rows in self._rows.T)
        self._groups = [(group, np.eye(group.max() + 1, dtype=np.float32)[group]) for group in groups]
        """For intents and for acts: each response's group, as a number and as a one-hot row."""
        self.grams = Bags(40, dropout=0.5)
        self.hidden = keras.layers.Dense(384, "relu", name="hidden")
        self.message = keras.layers.Dense(POINT, name="message")
        self.reply = keras.layers.Dense(
            POINT, kernel_initializer=keras.initializers.RandomNormal(0, 0.01), name="reply"
        )
        self.labels = keras.layers.Embedding(len(model.labels), POINT, embeddings_initializer="zeros", name="labels")
        self.covered = keras.layers.Dense(1, name="covered")
        self.prior_hidden = keras.layers.Dense(64, "tanh", name="prior_hidden")
        self.prior = keras.layers.Dense(2 * LATENT, kernel_initializer="zeros", name="prior")
        self.inference = keras.layers.Dense(2 * LATENT, kernel_initializer="zeros", name="inference")
        self.latent = keras.layers.Dense(POINT, use_bias=False, name="latent")
        self.dropout, self.vector_dropout = keras.layers.Dropout(0.5), keras.layers.Dropout(0.5)

    def wanted(self, examples: Examples) -> np.ndarray:
        return ~np.isnan(examples.labels.covered)

    def batch(self, examples: Examples, random: np.random.Generator, training: bool) -> Batch:
        labels = examples.labels
        return message_inputs(thinned(examples.features, random) if training else examples.features) | {
            "covered": labels.covered,
            # A suggestion is of most use where the whole reply was short.
            "say": labels.covered * labels.short**2,
            "numbers": labels.numbers,
            "shares": labels.shares,
            "reply": labels.reply_vector * VECTOR_SCALE,
            "drawn": draw_responses(labels, random),
            "noise": random.standard_normal((len(examples), LATENT), np.float32),
        }

    def points(self, batch: Batch, training: bool = False) -> tuple[Tensor, Tensor]:
        """Of the messages [batch, POINT] and of all responses [responses, POINT]."""
        vectors = self.vector_dropout(batch["vectors"], training=training)
        inputs = ops.concatenate([vectors, self.grams(batch["grams"], training=training), batch["cues"]], axis=1)
        messages = self.message(self.dropout(self.hidden(inputs), training=training))
        return messages, self.reply(self._vectors) + LABEL_SCALE * ops.sum(self.labels(self._rows), axis=1)

    def example_losses(self, batch: Batch, training: bool) -> Tensor:
        messages, responses = self.points(batch, training)
        chances = ops.softmax(messages @ ops.transpose(responses))
        # The right act and intent matter more than the right wording, so each has a loss of its own.
        levels = [(chances, batch["numbers"])]
        levels += [(chances @ members, ops.take(group, batch["numbers"])) for group, members in self._groups]
        fitting = sum(ops.log(ops.take_along_axis(level, numbers, axis=1) + 1e-9) for level, numbers in levels)
        losses = -batch["say"] * ops.sum(batch["shares"] * fitting, axis=1)
        if not training:
            return losses
        losses += ops.binary_crossentropy(batch["covered"], self.covered(messages)[:, 0], from_logits=True)
        losses += IN_BATCH * self._in_batch_losses(messages, batch["reply"])
        # The latent explains what the ranking leaves open, and must not change the ranking.
        bound = self._lower_bound(ops.stop_gradient(messages), ops.stop_gradient(responses), batch)
        return losses - batch["covered"] * bound

    def _in_batch_losses(self, messages: Tensor, replies: Tensor) -> Tensor:
        """Tell each message's real reply from the others in the batch, whether or not the set has it."""
        real = ops.cast(ops.any(ops.not_equal(replies, 0), axis=1), "float32")
        logits = messages @ ops.transpose(self.reply(replies)) - 1e4 * (1 - real)
        return -real * ops.diagonal(ops.log_softmax(logits))

    def _lower_bound(self, messages: Tensor, responses: Tensor, batch: Batch) -> Tensor:
        """E_q[log p(reply | z, message)] − KL(q(z | message, reply) ‖ p(z | message))."""
        hidden = self.prior_hidden(messages)
        prior = self.prior(hidden)
        seen = ops.concatenate([hidden, ops.take(responses, batch["drawn"], axis=0)], axis=1)
        prior_mean, prior_log_variance = ops.split(prior, 2, axis=1)
        mean, log_variance = ops.split(prior + self.inference(seen), 2, axis=1)
        z = mean + batch["noise"] * ops.exp(log_variance / 2)
        logits = (messages + self.latent(z)) @ ops.transpose(responses)
        ratio = log_variance - prior_log_variance
        divergence = ops.exp(ratio) - ratio - 1 + ops.square(mean - prior_mean) / ops.exp(prior_log_variance)
        misfit = ops.sparse_categorical_crossentropy(batch["drawn"], logits, from_logits=True)
        return -misfit - ops.sum(divergence, axis=1) / 2
