import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from smartreply import Email
from smartreply.message import read
from smartreply.model.features import padded
from smartreply.model.lstm import Decoder
from smartreply.model.reader import load_reader
from smartreply.model.vocabulary import BOUNDARY, PADDING
from smartreply.scoring.beam_search import beam_search
from smartreply.scoring.networks import starter_networks
from smartreply.scoring.trie import Trie

ASK = "Can you join the call?"
spellings = st.lists(st.lists(st.integers(3, 8), max_size=5), min_size=1, max_size=25)


def decoder_for(email):
    return starter_networks().decoder(starter_networks().features(read(email, load_reader())))


def exhaustive(decoder, replies):
    return decoder.score(np.array([padded([*words, BOUNDARY], 14) for words in replies]))


@pytest.fixture(scope="module")
def decoder():
    return decoder_for(Email(ASK))


@settings(derandomize=True, deadline=None)
@given(spellings, st.integers(1, 3))
def test_the_forks_of_some_responses_spell_exactly_their_prefixes(replies, step):
    trie, numbers = Trie(replies), range(0, len(replies), step)
    walked, ended = [((), numbers)], {}
    for prefix, below in walked:
        children = trie.fork(below, len(prefix))
        ended |= dict.fromkeys(children.pop(None, ()), prefix)
        walked.extend(((*prefix, trie.words[child]), further) for child, further in children.items())
    prefixes = {tuple(replies[number][:length]) for number in numbers for length in range(6)}
    assert sorted(prefix for prefix, _ in walked) == sorted(prefixes)
    assert ended == {number: tuple(replies[number]) for number in numbers}


@settings(derandomize=True, deadline=None, max_examples=40)
@given(spellings)
def test_a_group_of_its_own_gives_a_reply_its_exhaustive_score_however_narrow_the_beam(decoder, replies):
    found = beam_search(decoder, Trie(replies), [[number] for number in range(len(replies))], width=1)
    assert [found[number] for number in range(len(replies))] == pytest.approx(exhaustive(decoder, replies), abs=1e-3)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(spellings)
def test_a_beam_as_wide_as_the_set_scores_every_reply(decoder, replies):
    found = beam_search(decoder, Trie(replies), [range(len(replies))], width=len(replies))
    assert [found[number] for number in range(len(replies))] == pytest.approx(exhaustive(decoder, replies), abs=1e-3)


def test_the_padding_that_training_needs_changes_no_score(decoder):
    networks, replies = starter_networks(), [[3], [4, 5, 6]]
    features = networks.features(read(Email(ASK), load_reader()))
    assert PADDING in features.opening
    as_trained = Decoder(
        networks.layers, features, len(networks.preference.words), len(networks.preference.reply_words)
    )
    assert exhaustive(as_trained, replies) == pytest.approx(exhaustive(decoder, replies), abs=1e-4)


def test_the_search_keeps_to_its_groups(decoder):
    assert beam_search(decoder, Trie([[3], [3, 4], [5]]), [[1]]).keys() == {1}


def test_the_beam_finds_the_exhaustive_best(starter, validation):
    replies, agreed = [response.words for response in starter.preference.responses], []
    for mail in [mail for mail in validation if mail.fits][::20]:
        decoder = decoder_for(mail.email)
        found = beam_search(decoder, starter_networks().trie, [range(len(replies))])
        agreed.append(max(found.values()) == pytest.approx(exhaustive(decoder, replies).max(), abs=1e-3))
    assert np.mean(agreed) >= 0.9
