"""What a build mines from a small invented desk, where one person writes the replies."""

import numpy as np
import pytest

from smartreply.model.encoder import DIMENSION, load_encoder
from smartreply.model.responses import response_id
from smartreply_graph import exchanges
from smartreply_graph.curation import served_responses
from smartreply_graph.members import read_set
from smartreply_graph.naming import intent_name
from smartreply_graph.neighbours import neighbours
from smartreply_graph.network import build_graph
from smartreply_graph.response_set import build_response_set

RETURNS = "Sorry you were sent the wrong size.\n\nPrint a return label at https://example.com/returns within 30 days."
STANDARD = "Standard delivery to the mainland takes 5 days from the day of your order."
EXPRESS = "Express delivery to the mainland takes 2 days from the day of your order."
RESET = "Tap Forgot password on the login screen, and we'll mail you a link."
SHARED = "We ship to every country in the world."
SERIAL = [
    "What is the serial number?",
    "Could you tell me the serial number?",
    "Can you tell us the serial number?",
    "What is its serial number?",
]
ASKED = [
    "I need a return label for these boots.",
    "Where do I get a return label? Call me on 555-010-4477.",
    "The jacket is too small.",
    "Can you send a label for my return?",
    "I paid with 4111 1111 1111 1111 and want to return it.",
]
OWN = [
    *zip(
        ASKED,
        [
            RETURNS,
            f"Hi Wendeline, {RETURNS[0].lower()}{RETURNS[1:]}",
            RETURNS.replace("size.", "size, Ottoline."),
            RETURNS.replace("Print", "Just print out"),
            f"{RETURNS} Have a great day!",
        ],
        strict=True,
    ),
    *[("When will it come?", text) for text in (STANDARD, EXPRESS) * 3],
    *[("I forgot my password.", RESET), ("Do you ship abroad?", SHARED), ("Thanks!", "My pleasure!")] * 3,
    *[("How do I get in?", "Go to the side door, where the password is marzipan.")] * 3,
    *[("What is the wifi password?", "It is purple monkey dishwasher today.")] * 3,
    *[("Who mends it?", "Try the spare shed behind the orchard.")] * 2,
    *[(f"Kettle {number} is broken.", f"Oh dear. {text}") for number, text in enumerate(SERIAL)],
    ("Is it blue?", "The lid comes in green only."),
]


@pytest.fixture(scope="module")
def folder(preprocess):
    others = [("We sent it.", "My parcel has still not arrived at my house.")] * 4
    later = [("Is there a sale?", "Our winter sale opens in all the shops soon."), ("Thanks!", "My pleasure!")] * 4
    return preprocess(shared=[(SHARED, 0, 0)], own=OWN, others=others, later=later)


@pytest.fixture(scope="module")
def desk(folder, tmp_path_factory):
    work = tmp_path_factory.mktemp("desk")
    build_response_set(folder, work / "responses")
    return work


@pytest.fixture(scope="module")
def found(desk):
    return {member.text: member for member in read_set(desk / "responses").members if member.origin != "bundled"}


def test_only_what_the_owner_repeats_in_the_training_mail_is_mined_and_never_a_secret(found):
    assert {text for text, member in found.items() if member.origin == "answer"} == {
        *(RETURNS, STANDARD, EXPRESS, RESET, SHARED)
    }
    assert found.keys() - {RETURNS, STANDARD, EXPRESS, RESET, SHARED} <= {*SERIAL, "Oh dear."}


def test_an_answer_gathers_its_uses_apart_from_greeting_name_and_small_edits(found):
    assert (found[RETURNS].count, found[RETURNS].title, found[RETURNS].intent) == (5, "Return label", "return_label")


def test_each_answer_has_an_intent_of_its_own(found):
    intents = [member.intent for member in found.values()]
    assert all(m.intent and intents.count(m.intent) == 1 for m in found.values() if m.origin == "answer")


def test_an_answer_keeps_its_messages_masked_and_their_vectors_but_none_with_a_secret(found):
    vectors = np.frombuffer(found[RETURNS].answered, "<f2").reshape(-1, DIMENSION)
    expected = load_encoder().encode_all(ASKED[:4])
    assert len(vectors) == 4
    np.testing.assert_allclose((vectors @ expected.T).max(axis=0), 1, atol=0.01)
    assert "Where do I get a return label? Call me on <phone>." in found[RETURNS].messages


def test_sentences_that_recur_only_in_other_words_become_a_named_intent(found):
    assert {found[text].intent for text in SERIAL if text in found} == {"ask_serial_number"}
    assert sum(len(found[text].variants) for text in SERIAL if text in found) == len(SERIAL)


@pytest.mark.parametrize(
    ("act", "root", "other", "name"),
    [
        ("commit", "We'll send you a new kettle.", "A new kettle is coming.", "will_send_you_new_kettle"),
        ("commit", "I will be sure to tell the night staff.", "The night staff will know.", "will_tell_night_staff"),
        ("yes", "Yes, you can.", "Yes, you may.", "yes_you_can"),
    ],
)
def test_an_intent_s_name_reads_as_a_phrase(act, root, other, name):
    assert intent_name(act, root, [root, other], taken=()) == name


def test_wordings_of_one_form_stay_apart_if_they_ask_for_different_things(preprocess, tmp_path):
    asks = ["Send your order number.", "Send your account number."]
    build_response_set(preprocess(shared=[(text, 3, 3) for text in asks]), tmp_path / "responses")
    assert {member.text for member in read_set(tmp_path / "responses").members} >= set(asks)


def test_what_one_person_wrote_is_not_served_and_what_several_wrote_is(desk, found):
    assert [response.text for response in served_responses(desk) if response.origin != "bundled"] == [SHARED]


def test_counts_and_reply_edges_come_from_the_training_split(desk):
    found = read_set(desk / "responses")
    index = {member.text: i for i, member in enumerate(found.members)}
    pleasure = found.members[index["My pleasure!"]]
    assert (found.replies, pleasure.count, pleasure.answers) == (len(OWN), 3, [response_id("Thanks!")])
    assert build_graph(found).has_edge(index["My pleasure!"], index["Thanks!"])


def test_much_mail_is_sampled(folder, monkeypatch):
    monkeypatch.setattr(exchanges, "SAMPLE", 7)
    assert [use.message for use in exchanges.read_sample(folder).exchanges] == [message for message, _ in OWN[:7]]


def test_the_index_finds_the_neighbours_that_exact_search_does():
    vectors = np.random.default_rng(0).normal(size=(300, 8)).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    exact = np.argsort(-vectors @ vectors.T, axis=1)[:, 1:4]
    assert np.mean([[other for other, _ in near] for near in neighbours(vectors, 3, -1)] == exact) > 0.99
    assert neighbours(vectors[:1], 3, -1) == [[]]
