"""The trigger: will this message get a short reply?"""

from smartreply.model.features import GRAM_TYPES, Features
from smartreply.model.layers import Layers, Tensor

HIDDEN_LAYERS = {"first": 96, "second": 48, "third": 24}
DENSE, GRAMS, CUES = 0.15, 0.12, 3.0
"""How loudly each input speaks. What a message is about changes from month to month, and its form does not;
for that reason the subject's words are left out altogether."""


def trigger_logits(layers: Layers, features: Features) -> Tensor:
    grams = layers.bags("trigger.grams", features.grams, GRAM_TYPES[:-1], 4)
    inputs = [DENSE * layers.dropout(features.dense, 0.3), GRAMS * grams, CUES * features.cues, features.signals]
    values = layers.ops.concatenate(inputs, axis=1)
    for name, size in HIDDEN_LAYERS.items():
        values = layers.dropout(layers.relu(layers.dense(f"trigger.{name}", values, size)), 0.2)
    return layers.dense("trigger.score", values, 1)[:, 0]
