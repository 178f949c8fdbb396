import hashlib

import pytest

from smartreply import SmartReplyError
from smartreply.model.heads import RISKS
from smartreply.model.reader import load_reader
from smartreply_graph.seeds import seed_responses
from smartreply_pipelines.training import corpus


def test_the_corpus_covers_every_intent_and_the_labels_hold_nothing_but_intents():
    mails = [*corpus.written_mail(), *corpus.written_mail(corpus.THREADS)]
    intents = {response.intent for response in seed_responses()}
    assert all(bool(mail.fits) != bool(mail.silence) for mail in mails)
    assert {intent for mail in mails for intent in mail.fits} == intents == set(load_reader().kinds)
    lines = (corpus.FOLDER / "enron-labels.txt").read_text().splitlines()
    assert {name for line in lines for name in line.split()[1:]} <= intents | set(RISKS)


def test_the_starter_model_serves_the_seeds(starter):
    assert [(one.id, one.text, one.kind, one.tone) for one in starter.responses] == [
        (one.id, one.text, one.kind, one.tone) for one in seed_responses()
    ]


def test_labels_find_a_message_and_its_quoted_original_or_say_that_they_cannot(tmp_path, monkeypatch):
    (mail := tmp_path / "1.eml").write_text(
        "Message-ID: <1@example.com>\nSubject: Re: lunch\n\nYes!\n\n> Lunch at noon?\n"
    )
    key, labels = hashlib.sha256(b"<1@example.com>").hexdigest()[:12], tmp_path / "enron-labels.txt"
    monkeypatch.setattr(corpus, "FOLDER", tmp_path)
    labels.write_text(f"{key} great\n{key}> yes no\n")
    found = [(one.email.text, one.fits) for one in corpus.real_mail([mail])]
    assert found == [("Yes!", ["great"]), ("Lunch at noon?", ["yes", "no"])]
    labels.write_text("0123456789ab great\n")
    with pytest.raises(SmartReplyError, match="missing"):
        list(corpus.real_mail([mail]))
