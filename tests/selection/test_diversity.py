from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from smartreply import Email
from smartreply.message import Message, Signals
from smartreply.model.reader import Reading
from smartreply.scoring.experts import Scored
from smartreply.selection.choice import select
from smartreply_graph.seeds import seed_responses

SEEDS = {response.text: response for response in seed_responses()}


def chosen(fits, options=(), force=False, rename=str):
    ranked = [Scored(replace(SEEDS[text], intent=rename(SEEDS[text].intent)), fit, fit) for text, fit in fits.items()]
    message = Message(Email("A message."), "A message.", Reading({}, {}, 0.0, options), [], [], Signals(), "")
    return [one.response for one in select(sorted(ranked, key=lambda one: -one.score), message, force)]


def texts(*arguments, **options):
    return [response.text for response in chosen(*arguments, **options)]


@settings(derandomize=True, deadline=None)
@given(st.dictionaries(st.sampled_from(sorted(SEEDS)), st.floats(0.3, 1), max_size=30))
def test_any_ranking_gives_different_intents_no_placeholder_and_a_no_beside_a_yes(fits):
    fits = {text: fit for text, fit in fits.items() if "echo" not in text and "either" not in SEEDS[text].intent}
    usable, replies = [SEEDS[text] for text in fits if "{" not in text], chosen(fits)
    assert set(replies) <= set(usable)
    assert len(replies) == len({reply.intent for reply in replies}) == min(3, len({reply.intent for reply in usable}))
    sides = ["positive" if reply.act in ("commit", "done") else reply.polarity for reply in replies]  # "Will do."
    for leading, other in (("positive", "negative"), ("negative", "positive")):
        if leading in sides[:2] and any(reply.polarity == other for reply in usable):
            assert other in sides


def test_a_place_stays_empty_unless_forced():
    fits = {"Thanks!": 0.9, "Got it.": 0.6, "Well done!": 0.01}
    assert (texts(fits), texts(fits, force=True)) == ([*fits][:2], [*fits])


def test_a_second_act_comes_before_a_second_kind_of_thanks():
    assert texts({"Thanks!": 0.8, "Thanks for the update.": 0.5, "Got it.": 0.45})[:2] == ["Thanks!", "Got it."]


def test_the_second_pass_puts_a_no_third():
    chances = {"Yes.": 0.8, "Let me check.": 0.6, "What time?": 0.4, "No.": 0.15}
    assert texts(chances) == ["Yes.", "Let me check.", "No."]


def test_the_second_pass_puts_a_yes_third():
    chances = {"No.": 0.8, "Let me check.": 0.6, "What time?": 0.4, "Yes.": 0.15}
    assert texts(chances) == ["No.", "Let me check.", "Yes."]


def test_thanks_summons_no_no():
    assert "No." not in texts({"Thanks!": 0.4, "Got it.": 0.3, "Well done!": 0.25, "No.": 0.15})


def test_a_far_fetched_no_is_not_forced_in():
    assert "No." not in texts({"See you then!": 0.5, "Thanks!": 0.3, "Got it.": 0.19, "No.": 0.001})


def test_neither_is_said_of_two_options_alone_whatever_its_intent_is_called():
    fits = {"{when} works for me.": 0.8, "Sorry, neither works for me.": 0.6, "Sorry, I can't make it.": 0.3}
    both = ["9am works for me.", "Noon works for me.", "Sorry, neither works for me."]
    assert texts(fits, ["9am", "noon"]) == texts(fits, ["9am", "noon"], rename=str.upper) == both
    assert texts(fits, ["9am", "10am", "noon"], rename=str.upper)[2] == "Sorry, I can't make it."
