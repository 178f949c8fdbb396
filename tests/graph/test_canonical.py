import pytest

from smartreply_graph.canonical import canonical_form, mood, stance
from smartreply_graph.display import display_text
from smartreply_graph.parser import load_parser
from smartreply_graph.seeds import seed_responses


def form(text):
    return canonical_form(load_parser()(text))


def test_three_ways_to_thank_for_an_update_share_a_form():
    texts = ["Thanks for your kind update", "Thank you for updating!", "Thanks for the status update"]
    assert set(map(form, texts)) == {"thank for update"}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("I can make it", "I can't make it"),
        ("I can make it", "I cannot make it"),
        ("I can make it", "I can never make it"),
        ("I can make it.", "I might make it."),
        ("I can make it.", "Can I make it?"),
        ("It works.", "It works?"),
        ("I sent it.", "I'll send it."),
        ("Good idea.", "Bad idea."),
        ("That's a good idea.", "That's a terrible idea."),
        ("Yes, thanks.", "No, thanks."),
        ("I'm in.", "I'm out."),
    ],
)
def test_negation_modality_tense_and_question_survive(one, other):
    assert form(one) != form(other)


def test_no_seeded_yes_has_the_form_of_a_seeded_no():
    yes, no = ({form(s.text) for s in seed_responses() if s.polarity == side} for side in ("positive", "negative"))
    assert yes and no and not yes & no


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I can’t make it.", "negated"),
        ("I'm unable to.", "negated"),
        ("Sure, no problem.", "plain"),
        ("No problem, but I won't be there.", "negated"),
        ("Can't you come?", "question"),
    ],
)
def test_stance(text, expected):
    assert stance(text) == expected


def test_a_request_and_a_promise_differ_in_mood():
    assert mood("Please send it.") != mood("I'll send it.") == mood("We will send them.")


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("ok - i dont mind!!!", "OK, I don't mind!"),
        ("SOUNDS GOOD", "Sounds good."),
        ("yes it is...", "Yes, it is."),
        ("no problem,", "No problem."),
        ("what time ??", "What time?"),
        ("Thanks for the e-mail", "Thanks for the e-mail."),
        ("can you resend it", "Can you resend it?"),
    ],
)
def test_display_text(written, shown):
    assert display_text(written) == shown


@pytest.mark.parametrize(
    "text",
    [
        "Sorry you were charged twice.",
        "Sorry it took so long.",
        "Great that you can come!",
        "No thanks needed.",
        "No IT support is included.",
        "It costs 1,000 euros and takes 5–7 days.",
        "See example.com/u/i?ok=1 for the IM settings.",
        "iPhones are supported.",
    ],
)
def test_a_well_written_sentence_is_shown_as_written(text):
    assert display_text(text) == text
