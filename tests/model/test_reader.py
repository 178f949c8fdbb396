from hypothesis import given, settings
from hypothesis import strategies as st

from smartreply.model.encoder import load_encoder
from smartreply.model.heads import PIECES
from smartreply.model.reader import OVERLAP, STOPS, windows_over

STOP = min(STOPS)


def test_the_stops_are_the_encoders():
    assert {*load_encoder().pieces(". ! ?")} == STOPS


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(1, 150), max_size=12))
def test_windows_miss_no_piece_and_cut_no_short_sentence(lengths):
    numbers = iter(range(2_000, 5_000))
    sentences = [[*(next(numbers) for _ in range(length)), STOP] for length in lengths]
    pieces = [piece for sentence in sentences for piece in sentence]
    windows = [*windows_over(pieces)]
    assert all(0 < len(window) < PIECES for window in windows)
    assert {piece for window in windows for piece in window} == {*pieces}
    for sentence in (sentence for sentence in sentences if len(sentence) <= OVERLAP):
        assert any({*sentence} <= {*window} for window in windows)


def test_short_sentences_are_read_once():
    pieces = [2_000, 2_001, 2_002, 2_003, STOP] * 100
    assert [piece for window in windows_over(pieces) for piece in window] == pieces
