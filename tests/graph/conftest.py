import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from smartreply.model.encoder import load_encoder
from smartreply.model.folder import STARTER
from smartreply.model.responses import response_id
from smartreply.text.anonymize import anonymize
from smartreply.text.tokens import normalize
from smartreply_graph.curation import publish
from smartreply_graph.members import Intent, Member, read_set, write_set
from smartreply_graph.response_set import build_response_set, embed

# Invented frequent sentences: text, count, and how often it opens a reply.
SENTENCES = [
    ("Thanks!", 60, 40),
    ("Thanks for your kind update", 6, 6),
    ("Thank you for updating!", 5, 5),
    ("Thanks for the status update", 4, 4),
    ("looks fine to me", 30, 30),
    ("Looks really fine to me.", 3, 3),
    ("We can make it.", 5, 5),
    ("We can't make it.", 5, 5),
    ("Can we make it?", 3, 3),
    ("Please send it over.", 4, 4),
    ("Please restart the router.", 9, 9),
    ("Please reboot the router.", 7, 7),
    ("Please restart the modem.", 5, 5),
    ("Happy gardening!", 4, 4),
    ("Enjoy the gardening!", 3, 3),
    ("Let me know if you have any questions.", 20, 10),
    ("I'll call you tomorrow.", 8, 8),
    ("The boiler is broken.", 4, 4),
    ("And then the", 3, 3),
    ("Mind the step.", 12, 1),
    ("Thanks, Wendeline.", 9, 9),
    ("Call 555 0100.", 4, 4),
    ("The password is tulip.", 4, 4),
    ("Damn, thanks.", 4, 4),
]


def exchanges(sentences):
    """Replies that hold each sentence as often as is said: message and reply."""
    for text, count, opening in sentences:
        for use in range(count):
            yield f"Is box {use} packed?", text if use < opening else f"{use}!\n\n{text}"


@pytest.fixture(scope="session")
def preprocess(tmp_path_factory):
    """Writes a preprocessed folder. Several people wrote the `shared` sentences, and the owner the `own` replies."""

    def write(*more, shared=SENTENCES, own=(), others=(), later=()):
        folder = tmp_path_factory.mktemp("preprocessed")
        shared = [*shared, *more]
        parts = [([*exchanges(shared), *own], "train", True), (others, "train", False), (later, "test", True)]
        rows = [(*pair, split, is_owner) for pairs, split, is_owner in parts for pair in pairs]
        examples = pd.DataFrame(rows, columns=["text", "reply", "split", "reader_is_owner"])
        ids = [f"{number:016x}" for number in range(len(rows))]
        tables = {
            "sentences": pd.DataFrame({"normalized": [normalize(text) for text, *_ in shared], "senders": 3}),
            "examples": examples.assign(id=ids, thread=ids, reply_anonymized=examples["reply"].map(anonymize)),
        }
        for name, table in tables.items():
            (folder / name).mkdir()
            table.to_parquet(folder / name / "0.parquet")
        return folder

    return write


@pytest.fixture(scope="session")
def mined(preprocess, tmp_path_factory):
    """A work folder with a response set and no model."""
    work = tmp_path_factory.mktemp("mined")
    build_response_set(preprocess(), work / "responses")
    return work


@pytest.fixture
def work(mined, tmp_path):
    return shutil.copytree(mined, tmp_path / "work")


@pytest.fixture(scope="session")
def proposing(tmp_path_factory):
    """A work folder with the starter's networks, and a set that holds what a small shop's mail might give."""
    work = tmp_path_factory.mktemp("proposing")
    build_response_set(None, work / "responses")
    asked = [
        "How do I send these boots back?",
        "The jacket is too small, can I return it?",
        "I want to return my order",
    ]
    answered = load_encoder().encode_all(asked).astype("<f2").tobytes()
    answer = {"origin": "answer", "title": "Returns", "messages": asked, "answered": answered}
    described = [
        ("Returns are free within 30 days.\n\nPrint a label at https://example.com/returns.", "returns", 50, answer),
        ("Please restart the router.", "restart_router", 9, {"messages": ["The wifi is down at <number>."]}),
        ("Please reboot the router.", "restart_router", 7, {}),
        ("Please restart the modem.", "restart_router", 5, {}),
        ("Looks fine to me.", "looks_good", 33, {"proposed": False, "variants": ["Looks really fine to me."]}),
        ("Happy gardening!", "", 4, {"proposed": False}),
        ("Enjoy the gardening!", "", 3, {"proposed": False}),
    ]
    members = [
        replace(
            Member(response_id(text), text, normalize(text), [text], count, origin="mined", proposed=True),
            intent=intent,
            **rest,
        )
        for text, intent, count, rest in described
    ]
    found = read_set(work / "responses")
    vectors = np.vstack([found.vectors, embed(member.text for member in members)])
    intents = found.intents | {"returns": Intent("inform", "neutral"), "restart_router": Intent("request", "neutral")}
    write_set(
        replace(found, members=found.members + members, vectors=vectors, intents=intents, replies=200),
        work / "responses",
    )
    publish(work, trained=STARTER)
    return work


@pytest.fixture
def shop(proposing, tmp_path):
    return shutil.copytree(proposing, tmp_path / "shop")
