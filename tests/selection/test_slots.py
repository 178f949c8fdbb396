from types import SimpleNamespace

import pytest

from smartreply import Email
from smartreply.message import read
from smartreply.model.reader import load_reader
from smartreply.model.responses import Response
from smartreply.selection.slots import filled

OFFERS = [
    ("Tuesday or Wednesday?", ["Tuesday", "Wednesday"]),
    ("Can we do 10:15 or 4?", ["10:15", "4"]),
    ("Would 2 or 3pm suit you?", ["2", "3pm"]),
    ("I could come at 8.30am or 5 p.m. Which is best?", ["8.30am", "5 p.m."]),
    ("thurs or fri for the pickup", ["thurs", "fri"]),
    ("Is Friday morning good, or would Monday at 3pm be better?", ["Friday morning", "Monday at 3pm"]),
    ("The fitter has June 4th or June 9th.", ["June 4th", "June 9th"]),
    ("Shall we say the 3rd or the 17th?", ["the 3rd", "the 17th"]),
    ("We can deliver on 2 May or on 9 May.", ["2 May", "9 May"]),
    ("Today, tomorrow or next week?", ["Today", "tomorrow", "next week"]),
    ("I have Monday 9-10am and Thursday 2pm open. Which do you prefer?", ["Monday 9-10am", "Thursday 2pm"]),
    ("Free slots:\n- Mon 10am\n- Wed 2pm\nTake your pick.", ["Mon 10am", "Wed 2pm"]),
    ("I can't do Monday or Tuesday, but could we try Thursday or Friday?", ["Thursday", "Friday"]),
    ("Friday is out. How about Saturday or Sunday?", ["Saturday", "Sunday"]),
    ("I'm away Monday, so Tuesday or Thursday?", ["Tuesday", "Thursday"]),
    ("Are you free Mon or Tue", ["Mon", "Tue"]),
    ("Monday (9am) or Tuesday (2pm)?", ["Monday (9am)", "Tuesday (2pm)"]),
    ("can do tues am or weds pm", ["tues am", "weds pm"]),
    ("Tuesday works. Or Wednesday?", ["Tuesday", "Wednesday"]),
    ("The vet has a gap at 1pm and another at 5pm. Which would you like?", ["1pm", "5pm"]),
    ("Morning or afternoon?", ["Morning", "afternoon"]),
    ("Dinner on Friday at 6 or 8?", ["6", "8"]),
    ("Does Friday at 1pm or 4pm work?", ["1pm", "4pm"]),
    ("The window or the aisle?", ["The window", "the aisle"]),
    ("Do you want the invoice by post or by email?", ["by post", "by email"]),
]
MENTIONS = [
    "I can't do Monday or Tuesday.",
    "I won't be free on Monday or Tuesday.",
    "Did the parcel leave on Monday or Tuesday?",
    "We need 2 or 3 volunteers.",
    "It left on Monday and should arrive on Friday.",
    "Is it $5 or $10?",
    "I'm in on Monday and Friday.",
    "Is Friday all right, or not?",
    "Should we ship version 2 or 3?",
    "It takes 2 or 3 days.",
    "We sat in the sun or the shade.",
    "I'm free on Monday or Tuesday except mornings. Actually, I'm not free Monday or Tuesday.",
]


def picks(suggester, text):
    offered = suggester.suggest(text, force=True).suggestions
    return [one.text for one in offered if one.intent in ("pick_time", "pick_option")]


def fill(template, email, polarity="neutral"):
    return filled(Response("id", template, "intent", "act", polarity), read(email, load_reader()))


def test_the_pointer_copies_what_is_offered():
    right = [load_reader().read("", text).options == options for text, options in OFFERS]
    assert sum(right) >= 0.75 * len(OFFERS)


def test_what_is_only_mentioned_is_not_offered_as_a_choice(suggester):
    assert sum(len(picks(suggester, text)) > 1 for text in MENTIONS) <= 2


def test_things_are_picked_in_the_senders_words(suggester):
    assert picks(suggester, "The window or the aisle?") == ["The window, please.", "The aisle, please."]


def test_a_no_names_one_day_but_never_one_of_two():
    template = "Sorry, {when} doesn't work for me."
    assert fill(template, Email("Can you do Tuesday?"), "negative") == ["Sorry, Tuesday doesn't work for me."]
    assert fill(template, Email("Tuesday or Wednesday?"), "negative") == []


@pytest.mark.parametrize(
    ("template", "known", "unknown"),
    [
        ("Hi {{contact.name}}!", "Hi Noor Haddad!", "Hi {{contact.name}}!"),
        ("Hi {{ contact.first_name || 'there' }}!", "Hi Noor!", "Hi there!"),
        ("Hi #{ticket.customer.firstname}!", "Hi Noor!", "Hi #{ticket.customer.firstname}!"),
        ("Hi {%customer.firstName,fallback=there%}!", "Hi Noor!", "Hi there!"),
        (
            "Dear {%customer.lastName%}, {{agent.name}}",
            "Dear Haddad, {{agent.name}}",
            "Dear {%customer.lastName%}, {{agent.name}}",
        ),
    ],
)
def test_a_desks_placeholders_take_the_name_or_the_fallback_or_stay(template, known, unknown):
    assert fill(template, Email("Help?", sender='"Haddad, Noor" <noor@example.com>')) == [known]
    assert fill(template, Email("Help?", sender="Acme Support <support@example.com>")) == [unknown]


def test_a_reply_may_be_nothing_but_a_slot_for_one_character():
    message = SimpleNamespace(email=Email("6 or 8?"), reading=SimpleNamespace(options=["6", "8"]))
    assert filled(Response("id", "{when}", "intent", "act", "positive"), message) == ["6", "8"]
