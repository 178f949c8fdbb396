"""A build's training: the user's preference, kept only where it beats the starter's on their validation mail."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from smartreply.atomic import write_atomically
from smartreply.message import Message
from smartreply.model.folder import load_starter, save_model
from smartreply.model.heads import RISKS
from smartreply.model.kinds import with_kinds, with_vectors
from smartreply.model.model import Calibration, Model, Preference
from smartreply.model.reader import load_reader
from smartreply.terminal import note
from smartreply.text.tokens import normalize, tokenize
from smartreply_graph.curation import Curated
from smartreply_graph.decisions import Decisions
from smartreply_graph.members import read_set
from smartreply_pipelines.evaluation.verdict import LEAST_VALIDATION, compare
from smartreply_pipelines.layout import HISTORY, PREPROCESSED, RESPONSES, SHARDS, TRAINED
from smartreply_pipelines.preprocessing.tables import read_rows, read_summary
from smartreply_pipelines.training.encoding import encode
from smartreply_pipelines.training.examples import Example, on_every_core
from smartreply_pipelines.training.ranker import train_ranker
from smartreply_pipelines.training.sampling import sampled_rows
from smartreply_pipelines.training.trials import own_pairs, trials

MOST_WORDS, MOST_REPLY_WORDS = 6_000, 800
FIT_TO_LOSE = 0.02
CENTRES, SUMMED_UP, STRANGE = 16, 400, 0.02
"""So many centres sum up so many training messages. This share of validation mail is far enough off to count half."""


def train(work: Path, seed: int = 0, beam_args: Sequence[str] = ()) -> None:
    pairs = read_summary(work / PREPROCESSED)["pairs"]
    model, wordings = _response_set(work)
    history: dict[str, Any] = {
        "format": 2,
        "pairs": pairs["train"],
        "held_out": pairs.get("validation", 0),
        "networks": {},
    }
    if history["held_out"] >= LEAST_VALIDATION:
        note("Reading mail")
        training, validation = (
            encode(
                sampled_rows(work / PREPROCESSED, split),
                model.responses,
                wordings,
                str(work.absolute() / SHARDS),
                beam_args,
            )
            for split in ("train", "validation")
        )
        preference, history["networks"] = _preference(work, model, training, validation, seed)
        note("Comparing with the starter")
        ranking, trigger = compare(replace(model, preference=preference), validation)
        history |= {"ranking": ranking._asdict(), "trigger": trigger._asdict()}
        fitted = preference.calibration
        kept = replace(
            fitted,
            power=fitted.power * ranking.is_better,
            trigger_percentiles=fitted.trigger_percentiles if trigger.is_better else (),
        )
        if ranking.is_better or trigger.is_better:
            model = replace(model, preference=replace(preference, calibration=kept))
        held_out = trials(sampled_rows(work / PREPROCESSED, "validation"), (one.message for one in validation))
        answered = own_pairs(sampled_rows(work / PREPROCESSED, "train"))
        ranker, candidates = train_ranker(answered, held_out, _common_words(work), seed)
        history |= {"candidates": candidates._asdict()} if candidates else {}
        model = replace(model, ranker=ranker)
    save_model(model, work / TRAINED)
    write_atomically(work / HISTORY, json.dumps(history).encode())


def _preference(
    work: Path, model: Model, training: Sequence[Example], validation: Sequence[Example], seed: int
) -> tuple[Preference, Any]:
    # TensorFlow takes seconds to import, and a build with too little mail never needs it.
    from sklearn.cluster import KMeans

    from smartreply_pipelines.training.calibration import calibrated
    from smartreply_pipelines.training.fitting import seed_everything
    from smartreply_pipelines.training.preference import train_preference, untrained_preference

    words = _common_words(work)
    said = Counter(word for one in training for word in tokenize(one.opener))
    reply_words = sorted(said.keys() & words, key=lambda word: (-said[word], word))[:MOST_REPLY_WORDS]
    untrained = untrained_preference(model.responses, words, reply_words, [*load_reader().kinds, *RISKS])
    preference, history = train_preference(training, validation, untrained, model.responses, seed_everything(seed))

    answered, unseen = ([one.message for one in part if one.short] for part in (training, validation))
    sample = answered[:: len(answered) // SUMMED_UP + 1]
    known, held_out = (np.array(on_every_core(Message.vector, part)) for part in (sample, unseen))
    centres = KMeans(min(CENTRES, len(np.unique(known, axis=0))), random_state=seed).fit(known).cluster_centers_
    familiar = Calibration(familiar=float(np.quantile((held_out @ centres.T).max(axis=1), STRANGE)))
    preference = replace(preference, weights={**preference.weights, "mail.centres": centres}, calibration=familiar)
    return calibrated(preference, validation, FIT_TO_LOSE), history


def _common_words(work: Path) -> list[str]:
    """Only words that many people wrote may enter a model."""
    return [row["token"] for row in islice(read_rows(work / PREPROCESSED, "vocabulary"), MOST_WORDS)]


def _response_set(work: Path) -> tuple[Model, dict[str, str]]:
    """The responses to train, and their wordings. A reviewer's decisions apply afterwards, so they need no training."""
    found, bundled = read_set(work / RESPONSES), load_starter().responses
    members = {member.id: member for member in found.members if member.origin != "added"}
    responses = [one for one in Curated(found, Decisions(format=1)).served() if one.id in members]
    variants = {normalize(text): id for id, member in members.items() for text in (*member.variants, member.text)}
    return Model(with_kinds(with_vectors(responses, bundled), bundled)), variants
