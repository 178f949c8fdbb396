import pytest

from smartreply.text.replies import addressees, bare_reply


@pytest.mark.parametrize(
    ("written", "bare"),
    [
        ("Hi Wendeline, your parcel left today.", "Your parcel left today."),
        ("Hello there! It is fixed. ^AB", "It is fixed."),
        ("Sorry about that, Ann. It is fixed.", "Sorry about that. It is fixed."),
        ("Thanks Ann, it is fixed.", "Thanks, it is fixed."),
        ("Ann, it is fixed.", "It is fixed."),
        ("Ann. It is fixed.", "It is fixed."),
        ("it is fixed. Try again.", "It is fixed. Try again."),
        ("How can we help, Ivo?", "How can we help?"),
        ("Hi Ann, example.com/help has it.", "example.com/help has it."),
    ],
)
def test_greeting_and_name_go(written, bare):
    assert bare_reply(written, {"ivo"}) == bare


@pytest.mark.parametrize(
    "text",
    [
        "Open the last tab, Billing.\n\nThen call 555-010-4477, or see https://example.com/a.",
        "Ask Bob, Ann, or Eve.",
        "Ann, Bob and I will come.",
        "Please ask Ann.",
        "Hello!",
        "will do, thanks",
        "The odds are 1/2",
        "",
    ],
)
def test_all_else_stays_as_written(text):
    assert bare_reply(text) == text


def test_an_unknown_name_shows_by_its_place():
    assert addressees("Sorry about that, Wendeline. We fly to Oslo. See you then, Monday.") == {"wendeline"}
