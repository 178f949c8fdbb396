import pytest

from smartreply.text.ask import find_ask


@pytest.mark.parametrize(
    ("text", "ask"),
    [
        ("The van is booked. Can you bring the ramp? I'll be in at six.", "Can you bring the ramp?"),
        ("How are you? Please sign page two. Let me know if you have any questions.", "Please sign page two."),
        ("We could move the stall indoors. Thoughts?", "We could move the stall indoors. Thoughts?"),
        ("ran out of tape\ncould u grab some", "ran out of tape could u grab some"),
        ("Please find the minutes attached.", ""),
        ("", ""),
    ],
)
def test_the_ask_is_the_last_earnest_question_or_request(text, ask):
    assert find_ask(text) == ask
