import csv
import json

import numpy as np
import pytest
import safetensors.numpy

from smartreply import Suggester
from smartreply.model.encoder import END, START, Encoder, encoder_folder, load_encoder
from smartreply.model.folder import load_model
from smartreply.model.layers import Layers
from smartreply.model.reader import FILE, load_reader
from smartreply_pipelines.training import reader
from smartreply_pipelines.training.corpus import written_mail
from smartreply_pipelines.training.fitting import seed_everything
from smartreply_pipelines.training.transformer import as_graph_tensors, pretrained, transformer

HABITS = {"request": "Consider it done.", "update": "Understood.", "apology": "Thanks for letting me know."}


@pytest.fixture(scope="module")
def habitual(cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("habitual")
    rows = [
        (mail.email.body, HABITS[mail.kind])
        for mail in written_mail()
        if mail.kind in HABITS and len(mail.email.body) < 130
    ]
    with (folder / "pairs.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("message", "reply"), *rows[:500]])
    return folder / "work", cli("build", folder / "pairs.csv", "--out", folder / "work")


def test_a_build_learns_habits_and_says_so(habitual, suggester):
    work, done = habitual
    assert "beats the starter model by more than chance" in done.stderr
    built, request = Suggester.load(work / "model"), "Please order more toner for the second floor."
    assert (
        built.suggest(request).suggestions[0].text
        == HABITS["request"]
        != suggester.suggest(request).suggestions[0].text
    )
    for curves in json.loads((work / "training.json").read_text())["networks"].values():
        assert min(curves["val_loss"]) < curves["val_loss"][0]
    assert (work / "report.html").read_text().count("<svg") >= 4


def test_a_build_does_not_spoil_fit(habitual, suggester, validation):
    mails = [mail for mail in validation if mail.fits and mail.kind not in HABITS][::4]
    built, starters = (
        np.mean([one.suggest(mail.email, force=True).suggestions[0].intent in mail.fits for mail in mails])
        for one in (Suggester.load(habitual[0] / "model"), suggester)
    )
    assert built >= starters - 0.05


def test_too_little_mail_keeps_the_starter(built):
    assert load_model(built / "model").preference is None


def test_keras_and_the_onnx_graph_agree_on_changed_weights():
    random = np.random.default_rng(0)
    weights = {
        name: values + 0.02 * random.standard_normal(values.shape, np.float32) * name.startswith("encoder")
        for name, values in pretrained().items()
    }
    pieces = load_encoder().pieces("Could you send me the slides before Friday?")
    ids = np.array([[START, *pieces, END, 0, 0]])
    expected = np.array(transformer(Layers(weights), ids, (ids > 0).astype(np.float32)))[0, :-2]
    trained = {
        name: values
        for name, values in weights.items()
        if name.startswith("encoder") and (values.ndim == 1 or "kernel" in name)
    }
    for encoder, agrees in ((Encoder(encoder_folder(), as_graph_tensors(trained)), True), (load_encoder(), False)):
        assert (np.corrcoef(encoder.states(pieces).ravel(), expected.ravel())[0, 1] > 0.97) == agrees


def test_fine_tuning_gives_the_tensors_that_ship(monkeypatch):
    monkeypatch.setattr(reader, "EPOCHS", 1)
    mails = [mail for mail in written_mail() if len(mail.email.body) < 25][:32]
    tensors = reader.fine_tune(mails, load_reader().kinds, seed_everything(0))
    assert {*tensors, "head.gravity", "head.calibration"} == safetensors.numpy.load_file(FILE).keys()
    assert all(np.isfinite(values).all() for values in tensors.values())
