import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from smartreply.model.encoder import load_encoder
from smartreply.model.features import Message, featurize
from smartreply.model.lstm import Decoder
from smartreply.selection.beam_search import beam_search
from smartreply.selection.trie import Trie
from smartreply_pipelines.training.corpus import read_corpus

spellings = st.lists(st.lists(st.integers(3, 8), max_size=5), max_size=25)


def decoder_for(model, text):
    return Decoder(model.weights, featurize(Message(text, text), model.words, load_encoder()))


@pytest.fixture(scope="module")
def decoder(starter):
    return decoder_for(starter, "Can you join the call?")


@settings(derandomize=True, deadline=None)
@given(spellings)
def test_walking_the_trie_spells_exactly_the_responses(replies):
    trie, spelt = Trie(dict(enumerate(replies))), {}
    nodes, prefixes = np.array([0]), [[]]
    while len(nodes):
        for node, prefix in zip(nodes, prefixes, strict=True):
            spelt |= dict.fromkeys(trie.endings.get(node, ()), prefix)
        nodes, parents = trie.children(nodes)
        prefixes = [[*prefixes[parent], trie.words[node]] for node, parent in zip(nodes, parents, strict=True)]
    assert spelt == dict(enumerate(replies))


@settings(derandomize=True, deadline=None, max_examples=40)
@given(spellings)
def test_replies_asked_for_get_their_exhaustive_scores_however_narrow_the_beam(decoder, replies):
    found = beam_search(decoder, Trie(dict(enumerate(replies))), width=1, also=range(len(replies)))
    assert [found[number] for number in range(len(replies))] == pytest.approx(decoder.score(replies), abs=1e-3)


@pytest.mark.parametrize(("width", "least"), [(16, 0.93), (128, 0.99)])
def test_the_beam_finds_the_exhaustive_best(starter, width, least):
    trie, agreed = Trie(dict(enumerate(starter.spellings))), []
    for mail in [mail for mail in read_corpus()[1] if mail.replies][::5]:
        decoder = decoder_for(starter, mail.body)
        found = beam_search(decoder, trie, width)
        agreed.append(max(found.values()) == pytest.approx(decoder.score(starter.spellings).max(), abs=1e-3))
    assert np.mean(agreed) >= least
