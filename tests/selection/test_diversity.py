from hypothesis import given, settings
from hypothesis import strategies as st

from smartreply.model.responses import SLOT
from smartreply.selection.choice import choose
from smartreply.selection.diversity import Scored
from smartreply_graph.seeds import seed_responses

SEEDS = {response.text: response for response in seed_responses()}


def chosen(chances, text="A message."):
    ranked = [Scored(SEEDS[reply], chance) for reply, chance in sorted(chances.items(), key=lambda pair: -pair[1])]
    return [scored.response for scored in choose(lambda _: ranked, text)]


def texts(chances, text="A message."):
    return [response.text for response in chosen(chances, text)]


@settings(derandomize=True, deadline=None)
@given(st.dictionaries(st.sampled_from(sorted(SEEDS)), st.floats(0.02, 1), max_size=30))
def test_any_ranking_gives_different_intents_no_placeholder_and_a_no_beside_a_yes(chances):
    usable = [SEEDS[text] for text in chances if SLOT not in text and "either" not in SEEDS[text].intent]
    replies = chosen(chances)
    assert set(replies) <= set(usable)
    assert len(replies) == len({reply.intent for reply in replies}) == min(3, len({reply.intent for reply in usable}))
    for leading, other in (("positive", "negative"), ("negative", "positive")):
        if leading in [reply.polarity for reply in replies[:2]] and any(reply.polarity == other for reply in usable):
            assert other in [reply.polarity for reply in replies]


def test_an_intent_is_as_likely_as_its_wordings_together_and_shown_in_the_best():
    assert texts({"Got it.": 0.3, "Thanks!": 0.2, "Thank you!": 0.19}) == ["Thanks!", "Got it."]


def test_a_second_act_comes_before_a_second_kind_of_thanks():
    assert texts({"Thanks!": 0.4, "Thanks for the update.": 0.2, "Got it.": 0.15})[:2] == ["Thanks!", "Got it."]


def test_the_second_pass_puts_a_no_third():
    chances = {"Yes.": 0.4, "Let me check.": 0.3, "What time?": 0.2, "No.": 0.03}
    assert texts(chances) == ["Yes.", "Let me check.", "No."]


def test_the_second_pass_puts_a_yes_third():
    chances = {"No.": 0.4, "Let me check.": 0.3, "What time?": 0.2, "Yes.": 0.03}
    assert texts(chances) == ["No.", "Let me check.", "Yes."]


def test_thanks_summons_no_no():
    assert "No." not in texts({"Thanks!": 0.4, "Got it.": 0.3, "Well done!": 0.2, "No.": 0.05})


def test_a_far_fetched_no_is_not_forced_in():
    assert "No." not in texts({"See you then!": 0.5, "Thanks!": 0.3, "Got it.": 0.19, "No.": 0.001})


def test_neither_is_not_said_of_three_options():
    chances = {"{when} works for me.": 0.5, "Sorry, neither works for me.": 0.3, "Sorry, I can't make it.": 0.1}
    assert texts(chances, "9am or noon?") == ["9am works for me.", "Noon works for me.", "Sorry, neither works for me."]
    assert texts(chances, "9am, 10am or noon?")[2] == "Sorry, I can't make it."
