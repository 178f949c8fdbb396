import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from smartreply import SmartReplyError
from smartreply.decoding import decode


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["", "£5", "It’s €5 – “ok”", "charset=cp1252 é", "a,b\r\n" * 9_000 + "naïve"], ids=len)
def test_a_text_reads_the_same_however_it_was_saved(text, encoding):
    assert decode(text.encode(encoding)) == text


@settings(derandomize=True, deadline=None)
@given(st.text())
def test_utf8_is_never_taken_for_another_encoding(text):
    assert decode(f"a{text}".encode()) == f"a{text}"


def test_bytes_that_are_no_text_are_refused():
    with pytest.raises(SmartReplyError, match="save it as UTF-8"):
        decode(b"caf\x81\x8d")
