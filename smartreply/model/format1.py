"""Opening a model folder of format 1. Its networks are today's, but read sentence vectors in place of the reader."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from smartreply.model.dual_encoder import reply_points
from smartreply.model.features import ASK_VECTOR, TEXT_VECTOR
from smartreply.model.kinds import with_kinds, with_vectors
from smartreply.model.layers import Layers, Weights
from smartreply.model.model import Calibration, Preference, Trained
from smartreply.model.responses import Origin, Response, response_id
from smartreply.model.vocabulary import Vocabulary

POWER = 0.25
"""The folder holds no mail to fit this on; it is about what a build on an office's mail arrives at."""


def from_format_1(
    manifest: Mapping[str, Any], weights: Weights, per_response: Weights, bundled: Sequence[Response]
) -> tuple[list[Response], Preference]:
    rows, kinds = manifest["trained"], {response.id: response.kind for response in bundled}
    responses = with_kinds(with_vectors([Response(**fields) for fields in manifest["responses"]], bundled), bundled)
    for number, response in enumerate(responses):
        is_as_trained = response.id in rows and response.id == response_id(response.text)
        origin: Origin = "added" if not is_as_trained else "bundled" if response.id in kinds else "mined"
        responses[number] = replace(response, origin=origin)
    kept = [number for number, response in enumerate(responses) if response.id in rows]
    trained = [
        Trained(one.id, kinds.get(one.id, one.key.meaning), one.act, one.polarity, one.count, rows[one.id][2:])
        for one in map(responses.__getitem__, kept)
    ]
    labels = np.array([rows[one.id][:2] for one in trained], int).reshape(-1, 2)
    networks = {name: values for name, values in weights.items() if name.startswith(("trigger", "dual", "lstm"))}
    networks["responses.points"] = reply_points(Layers(weights), per_response["vectors"][kept], labels)
    networks["responses.generic"] = per_response["genericness"][kept]
    old = manifest["calibration"]
    calibration = Calibration(old["own_fusion"], POWER, -1.0, old["trigger"], old["trigger_percentiles"])
    words, reply_words = Vocabulary(manifest["words"]), Vocabulary(manifest["reply_words"])
    return responses, Preference(trained, words, reply_words, (TEXT_VECTOR, ASK_VECTOR), networks, calibration)
