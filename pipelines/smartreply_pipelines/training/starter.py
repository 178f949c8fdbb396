"""Remaking the shipped model: `python -m smartreply_pipelines.training.starter ENRON_MAILDIR`."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import safetensors.numpy
import scipy.special
import typer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import MultiLabelBinarizer

from smartreply.message import subject_and_text
from smartreply.model.encoder import VOCABULARY, load_encoder
from smartreply.model.folder import ENCODER, STARTER, save_model
from smartreply.model.heads import RISKS
from smartreply.model.kinds import with_vectors
from smartreply.model.model import Model
from smartreply.model.reader import FILE, GRAVE, Reader, load_reader
from smartreply.text.ask import find_ask
from smartreply_graph.seeds import seed_responses
from smartreply_pipelines.training.calibration import calibrated
from smartreply_pipelines.training.context import save_context, train_context
from smartreply_pipelines.training.corpus import THREADS, LabelledMail, real_mail, written_mail
from smartreply_pipelines.training.examples import labelled_examples, on_every_core
from smartreply_pipelines.training.fitting import seed_everything
from smartreply_pipelines.training.preference import train_preference, untrained_preference
from smartreply_pipelines.training.reader import fine_tune

SILENCED = {
    "sensitive": 0.008,
    "suspicious": 0.002,
    "automated": 0.01,
    "no_short_reply": 0.01,
    "doubt": 0.02,
    "misfit": 0.04,
    "unasked": 0.2,
}
"""The share of answerable validation mail that each of the reader's gates may silence."""
FIT_TO_LOSE = 0.003
MOST_EXAMPLES, LEAST_MAILS_PER_WORD = 6_000, 5


def remake(enron: Path, keep_reader: bool = False, seed: int = 0) -> None:
    """Train the reader, and on it the context RNN and the starter's networks. ENRON is the public corpus's maildir."""
    random, mails = seed_everything(seed), [*written_mail(), *written_mail(THREADS), *real_mail([enron])]
    training, validation = ([mail for mail in mails if mail.is_validation == side] for side in (False, True))
    if not keep_reader:
        kinds = list(dict.fromkeys(response.kind for response in seed_responses()))
        alone, held_out = ([mail for mail in side if not mail.email.thread] for side in (training, validation))
        save_reader(fine_tune(alone, kinds, random), kinds, alone, held_out)
        save_context(train_context(training, load_reader(), random), load_reader(), validation)
    save_model(starter(training, validation, load_reader(), random), STARTER)


def save_reader(
    tensors: dict[str, np.ndarray],
    kinds: list[str],
    training: Sequence[LabelledMail],
    validation: Sequence[LabelledMail],
) -> None:
    """With the weights that pick windows, Platt's scaling of the fit, and the gates' limits."""
    pieces = MultiLabelBinarizer(classes=range(VOCABULARY), sparse_output=True)
    present = pieces.fit_transform(load_encoder().pieces(mail.email.text) for mail in training)
    gravity = LogisticRegression(max_iter=300).fit(present, [mail.silence in GRAVE for mail in training]).coef_[0]
    tensors = tensors | {"head.gravity": gravity.astype(np.float32), "head.calibration": np.array([1, 0], np.float32)}
    answerable, reader = [mail for mail in validation if mail.fits], Reader(tensors, kinds, {})
    readings = on_every_core(lambda mail: reader.read(*subject_and_text(mail.email)), answerable)
    logits = scipy.special.logit(np.clip([[*reading.fit.values()] for reading in readings], 1e-6, 1 - 1e-6))
    scaling = LogisticRegression().fit(
        logits.reshape(-1, 1), [kind in mail.fits for mail in answerable for kind in kinds]
    )
    tensors["head.calibration"] = np.array([scaling.coef_[0, 0], scaling.intercept_[0]], np.float32)
    measures = {risk: [reading.risks[risk] for reading in readings] for risk in RISKS}
    misfit = scaling.predict_proba(logits.max(axis=1)[:, None])[:, 0]
    unasked = misfit * [not find_ask(subject_and_text(mail.email)[1]) for mail in answerable]
    measures |= {"doubt": [reading.doubt for reading in readings], "misfit": misfit, "unasked": unasked}
    limits = {name: float(np.quantile(measures[name], 1 - share)) for name, share in SILENCED.items()}
    about = json.dumps({"encoder": ENCODER, "kinds": kinds, "limits": limits})
    safetensors.numpy.save_file({k: np.ascontiguousarray(v) for k, v in tensors.items()}, FILE, {"smartreply": about})


def starter(
    training: Sequence[LabelledMail], validation: Sequence[LabelledMail], reader: Reader, random: np.random.Generator
) -> Model:
    responses = with_vectors(seed_responses())
    sample, validation = (
        [mails[row] for row in random.permutation(len(mails))[:MOST_EXAMPLES]] for mails in (training, validation)
    )
    examples, held_out = (labelled_examples(mails, reader, responses) for mails in (sample, validation))
    # No word of real mail enters a vocabulary that ships.
    written = {mail.email for mail in sample if mail.kind != "real"}
    counts = Counter(word for one in examples if one.message.email in written for word in set(one.message.words))
    words = sorted(word for word, count in counts.items() if count >= LEAST_MAILS_PER_WORD)
    untrained = untrained_preference(responses, words, [], [*reader.kinds, *RISKS])
    preference, _ = train_preference(examples, held_out, untrained, responses, random)
    # The corpus has no social signals, so their weights are still the random ones.
    preference.weights["trigger.first.kernel"][-len(examples[0].message.signals) :] = 0
    return Model(responses, preference=calibrated(preference, held_out, FIT_TO_LOSE))


if __name__ == "__main__":
    typer.run(remake)
