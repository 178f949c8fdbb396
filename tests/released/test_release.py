"""91aa6e7.tar.xz is what that commit wrote: a work folder with decisions, built on model-written mail, and a profile.

Its user answered every request with "Consider it done." and every update with "Understood.".
"""

import tarfile
from pathlib import Path

import pytest

from smartreply import Suggester
from smartreply.model.folder import load_model
from smartreply_graph.curation import publish

REQUEST, UPDATE = "Please order more toner for the second floor.", "The lift will be out of service on Monday morning."


@pytest.fixture
def stored(tmp_path):
    with tarfile.open(Path(__file__).with_name("91aa6e7.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path


def texts(suggester, message):
    return [one.text for one in suggester.suggest(message).suggestions]


def test_a_model_keeps_its_replies_decisions_and_habits_also_once_it_is_saved_anew(stored, suggester):
    for _ in ("as written", "after a review"):
        model = stored / "work" / "model"
        built, served = Suggester.load(model), {one.text: one for one in load_model(model).responses}
        assert "Congratulations!" not in served
        assert served["Sorry, neither works for me."].intent == "both_bad"
        assert "Do feel better soon!" in texts(built, "I've got a cold, so I'm staying in bed today.")
        assert texts(built, "Where do I get a parking permit?")[0] == "Parking permits are issued at the gatehouse."
        assert not any("VAT" in text for text in texts(built, "Can you send me the slides?"))
        for message, habit in ((REQUEST, "Consider it done."), (UPDATE, "Understood.")):
            assert habit in texts(built, message)
            assert habit not in texts(suggester, message)
        publish(stored / "work")


def test_a_profile_is_read_unchanged_and_keeps_all_when_it_learns_more(cli, stored):
    file = stored / "me.db"
    before, mine = file.read_bytes(), Suggester.load(profile=file)
    for examples in (7, 8):
        assert texts(mine, "My password isn't accepted, how do I set another?")[0].startswith("Please use the reset")
        assert "Cheers!" in texts(mine, "I've booked the room for you.")
        assert cli("profile", "show", file).stdout.startswith(f"{examples} examples, 1 contacts, 2 own replies")
        assert (file.read_bytes() == before) == (examples == 7)
        mine.learn("Lunch?", "Yes please.")
