import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from smartreply.model.encoder import load_encoder
from smartreply.model.folder import STARTER
from smartreply.model.responses import response_id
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
    ("The boiler is in the cellar.", 4, 4),
    ("And then the", 3, 3),
    ("Keep up the good work.", 12, 1),
    ("Thanks, <name>.", 9, 9),
    ("Thanks, Wendeline.", 9, 9),
    ("Call 555 0100.", 4, 4),
    ("The password is tulip.", 4, 4),
    ("Damn, thanks.", 4, 4),
]
EXAMPLES = [
    ("train", "Thanks!", "My pleasure! It took no time."),
    ("train", "Is the van back?", "Looks fine to me."),
    ("train", "The van is back.", None),
    ("test", "Thanks a lot!", "My pleasure!"),
]


@pytest.fixture(scope="session")
def preprocess(tmp_path_factory):
    """Writes a preprocessed folder, with more sentences if they are given."""

    def write(*more):
        folder = tmp_path_factory.mktemp("preprocessed")
        tables = {
            "sentences": pd.DataFrame([*SENTENCES, *more], columns=["text", "count", "opening_count"]).assign(
                senders=3
            ),
            "examples": pd.DataFrame(EXAMPLES * 100, columns=["split", "anonymized", "reply_anonymized"]),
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
