from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from smartreply import Email, Suggester
from smartreply.candidates.encoded import pieces_of
from smartreply.candidates.retriever import dual_scores
from smartreply.message import read
from smartreply.model.folder import load_model, save_model
from smartreply.model.reader import load_reader
from smartreply_pipelines.evaluation.selection import selection_figures
from smartreply_pipelines.training.examples import Example
from smartreply_pipelines.training.ranker import LEAST_PAIRS, LEAST_TRIALS, train_ranker
from smartreply_pipelines.training.trials import AMONG, trials

# Nothing but this desk's past mail says which colour handles which thing.
DESKS = {"piano": "red", "boat": "blue", "lamp": "green", "tent": "gold", "sofa": "pink", "clock": "grey"}
DESKS |= {"bike": "black", "phone": "white", "door": "brown", "oven": "purple"}
REPLIES = [f"Ask the {colour} desk." for colour in DESKS.values()]
WORDS = [*DESKS, *DESKS.values(), "my", "broke", "ask", "the", "desk", "any", "news", "skylight"]


def row(number):
    thing, is_follow_up = [*DESKS][number % 10], number // 10 % 2
    problem = f"My {thing} broke, Maria. Skylight."
    return {
        "id": f"{number:04}",
        "thread": f"{number:04}",
        "text": "Any news?" if is_follow_up else problem,
        "turns": [{"body": problem, "mine": False}] * is_follow_up,
        "reply": REPLIES[number % 10],
        "reader_is_owner": True,
    }


@pytest.fixture(scope="module")
def held_out():
    rows = [*map(row, range(20))]
    messages = [read(Email(one["text"], thread=one["turns"]), load_reader()) for one in rows]
    return rows * 3, messages * 3


@pytest.fixture(scope="module")
def model(starter, held_out, tmp_path_factory):
    weights, comparison = train_ranker([*map(row, range(LEAST_PAIRS))], trials(*held_out), WORDS, seed=0)
    assert comparison.is_better
    folder = tmp_path_factory.mktemp("model")
    save_model(replace(starter, preference=None, ranker=weights), folder)
    return load_model(folder)


@pytest.mark.parametrize("email", [Email("My tent broke."), Email("Any news?", thread=[("My tent broke.", False)])])
def test_a_build_learns_which_reply_follows(model, email):
    candidates = [*(f"Ticket {number} is closed." for number in range(5)), *REPLIES, "\u200b"]
    assert (
        Suggester(model).suggest(email, candidates=candidates, force=True).suggestions[0].text == "Ask the gold desk."
    )


def test_a_name_and_the_parts_of_a_word_leave_no_trace(model):
    assert len(pieces_of("skylight")) > 1
    assert np.all(model.ranker["rarity"][pieces_of("Maria skylight")] == 1)
    voices = [[pieces_of(f"My tent broke, {name}."), [], []] for name in ("Maria", "Robert")]
    assert np.array_equal(*(dual_scores(model.ranker, one, [*map(pieces_of, REPLIES)]) for one in voices))


def test_too_little_mail_trains_nothing(held_out):
    assert train_ranker([*map(row, range(LEAST_PAIRS - 1))], trials(*held_out), WORDS, 0) == ({}, None)
    assert train_ranker([*map(row, range(LEAST_PAIRS))], trials(*held_out)[: LEAST_TRIALS - 1], WORDS, 0) == ({}, None)


def test_a_trial_has_its_real_reply_first_and_only_once(held_out):
    for trial, one in zip(trials(*held_out), sorted(held_out[0], key=lambda one: one["id"]), strict=True):
        assert (trial.candidates[0], len({*trial.candidates})) == (one["reply"], AMONG)


def test_evaluation_shows_what_the_thread_adds(model, held_out):
    rows, messages = held_out
    test = SimpleNamespace(model=model, rows=rows, pairs=[Example(message, 1.0) for message in messages])
    found = {(one.measure, one.system): one.value for one in selection_figures(test)}
    assert {measure for measure, _ in found} == {"R10@1", "R10@2", "R10@5"}
    for system in ("dual encoder", "matcher"):
        assert found["R10@1", f"{system}, with the thread"] > 0.9
        assert found["R10@1", f"{system}, last message only"] < 0.3
    assert found["R10@1", "TF-IDF, with the thread"] < 0.3
