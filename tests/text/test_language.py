"""English, or not."""

import pytest

from smartreply.text.language import is_english


@pytest.mark.parametrize(
    "text",
    [
        *("", "ok", "LGTM", "👍", "Thanks José", "Ciao Maria!", "pls fwd the Q3 docs asap", "CAN WE MEET AT NOON?"),
        "https://example.com/de/kontakt/anfahrt 0202 555 0101",
        "Could you send the invoice?\n\n" + "Tämä viesti on tarkoitettu ainoastaan sen vastaanottajalle. " * 4,
        "Shall we try La Maison du Pain\non Friday?",
    ],
)
def test_english_and_doubtful_text(text: str) -> None:
    assert is_english(text)


@pytest.mark.parametrize(
    "text",
    [
        *("Kannst du morgen früh vorbeikommen?", "Merci beaucoup, à demain", "¿Nos vemos el lunes por la tarde?"),
        *("Kun je morgen even bellen?", "Спасибо", "明天见"),
    ],
)
def test_other_languages(text: str) -> None:
    assert not is_english(text)
