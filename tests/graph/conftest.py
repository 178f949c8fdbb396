import shutil

import pandas as pd
import pytest

from smartreply_graph.response_set import build_response_set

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
