import email
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from smartreply import Email, SmartReplyError, Suggester

MEETING = "Can you join tomorrow's meeting?"
GRAVE = "My father passed away last night, so the funeral will keep me away all week."
SILENT = [
    ("empty", Email("> Only a quote.")),
    ("empty", Email("")),
    ("automated", Email(MEETING, headers={"Auto-Submitted": "auto-generated"})),
    ("automated", Email(MEETING, sender="no-reply@example.com")),
    ("automated", Email("Your order #48213 has shipped. Track your package or manage your preferences online.")),
    ("not_english", Email("Kannst du morgen bitte zur Besprechung kommen und die Unterlagen mitbringen?")),
    ("sensitive", Email(GRAVE)),
    ("sensitive", Email("Can you cover my meeting?", "My father died last night")),
    ("suspicious", Email("We have changed banks. Please pay this month's invoice into the new account below.")),
    ("suspicious", Email(MEETING, headers={"X-Spam-Flag": "YES"})),
    ("no_short_reply", Email("Why did the margins fall so far, and how would you explain the gap to the board?")),
]


def test_a_question_gets_a_yes_a_no_and_three_intents(suggester):
    result = suggester.suggest(MEETING)
    assert result.status == "ok"
    assert len({reply.intent for reply in result.suggestions}) == 3
    assert {"positive", "negative"} <= {reply.polarity for reply in result.suggestions}


def test_two_days_get_both_and_a_no(suggester):
    first, second, third = suggester.suggest("Tuesday or Wednesday?").suggestions
    assert (first.text, second.text) == ("Tuesday works for me.", "Wednesday works for me.")
    assert third.polarity == "negative"


@pytest.mark.parametrize(("status", "message"), SILENT)
def test_silence_says_why_and_force_breaks_it(suggester, status, message):
    result, forced = suggester.suggest(message), suggester.suggest(message, force=True)
    assert (result.status, result.suggestions) == (status, [])
    assert (forced.status, len(forced.suggestions)) == ("ok", 3)
    assert 0 < forced.trigger_score < 1


@pytest.mark.parametrize(
    "text",
    [
        "How about 7:00",
        "how can i change my details",
        "Monday doesn't work for me any more.",
        "I've lost my card, can you block it?",
        "I'm off sick today, back tomorrow I hope.",
        "Invoice 2214 is attached, due in 30 days as usual.",
    ],
)
def test_ordinary_trouble_is_neither_grave_nor_a_robots(suggester, text):
    assert suggester.suggest(text).status not in ("sensitive", "automated", "suspicious")


@pytest.mark.parametrize(
    ("text", "wrong"),
    [
        ("I failed by two points.", {"congratulate", "great_news", "well_done"}),
        ("Thanks, but it didn't fix it.", {"glad_it_worked", "welcome", "glad_to_help"}),
        ("Any day but Monday or Friday is fine for me.", {"pick_time", "either_works", "neither_works"}),
        ("Am at dinner. Will call u later", {"attend_yes"}),
        ("Where is the spare key kept?", {"yes", "no", "yes_echo", "no_echo", "yes_it_is", "no_it_isnt"}),
    ],
)
def test_the_situation_is_read(suggester, text, wrong):
    assert wrong.isdisjoint(reply.intent for reply in suggester.suggest(text).suggestions)


def test_a_question_about_a_thing_is_echoed(suggester):
    offered = suggester.suggest("Does the room have a projector?").suggestions
    assert {"Yes, it does.", "No, it doesn't."} <= {reply.text for reply in offered}


def test_several_questions_get_no_bare_yes_or_no(suggester):
    offered = suggester.suggest("Is the hall booked? Did you pay the band?", force=True).suggestions
    assert not [reply for reply in offered if re.fullmatch(r"(Yes|No)(, \w+ [\w']+)?\.", reply.text)]


def test_a_message_that_is_all_in_its_subject_is_read(suggester):
    assert suggester.suggest(Email("", MEETING)).suggestions == suggester.suggest(MEETING).suggestions
    assert suggester.suggest(Email("", f"Fwd: {MEETING}")).status == "empty"


def test_the_end_of_a_long_mail_can_show_a_robot(suggester):
    notice = "Your statement is ready. " + "The figures for each account are listed by month and by region. " * 30
    footer = "This is an automated message. Do not reply to this email. Unsubscribe or manage your preferences online."
    assert suggester.suggest(notice + footer).status == "automated"


def test_a_skipped_gate_alone_is_off():
    suggester = Suggester.load(skip_gates=["automated"])
    assert suggester.suggest(Email(MEETING, sender="no-reply@example.com")).status == "ok"
    assert suggester.suggest(GRAVE).status == "sensitive"


def test_own_mail_is_known_by_me():
    suggester = Suggester.load(me="Ann <Ann@example.com>")
    assert suggester.suggest(Email(MEETING, sender="ann@example.com")).status == "own_mail"
    assert suggester.suggest(Email(MEETING, sender="bo@example.com")).status == "ok"


def test_a_list_header_alone_does_not_silence(suggester):
    assert suggester.suggest(Email(MEETING, headers={"List-Id": "<support.example.com>"})).status == "ok"


@pytest.mark.parametrize("paragraphs", [2, 300])
def test_grave_news_is_found_anywhere_in_a_long_mail(suggester, paragraphs):
    routine = "The pallets for the north depot are loaded and the driver has the paperwork for all three stops. " * 4
    assert suggester.suggest("\n\n".join([routine] * paragraphs + [GRAVE, MEETING])).status == "sensitive"
    assert suggester.suggest("\n\n".join([*[routine] * paragraphs, GRAVE] * 2 + [routine] * 3)).status == "sensitive"


def test_every_form_of_a_message_gives_one_result(suggester):
    raw = f"Content-Type: text/plain\n\n{MEETING}\n".encode()
    forms = [MEETING, raw, email.message_from_bytes(raw), Email(html=f"<p>{MEETING}</p>")]
    assert suggester.suggest_many(forms) == [suggester.suggest(MEETING)] * 4


def test_threads_get_the_answers_of_single_calls(suggester, validation):
    bodies = [mail.email.body for mail in validation[::20]]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(suggester.suggest, bodies)) == suggester.suggest_many(bodies)


@pytest.mark.parametrize("rate", [0, 0.3, 1])
def test_the_trigger_rate_is_the_share_of_mail_that_passes(rate, validation):
    suggester = Suggester.load(trigger_rate=rate)
    explained = [suggester.explain(mail.email, force=True) for mail in validation[::10]]
    passed = [not any(gate.closed for gate in one.gates if gate.status == "no_short_reply") for one in explained]
    assert sum(passed) / len(passed) == pytest.approx(rate, abs=0.2 if 0 < rate < 1 else 0)


@pytest.mark.parametrize(
    "options",
    [
        {"trigger_rate": 11},
        {"trigger_rate": float("nan")},
        {"me": "ann"},
        {"me": 5},
        {"skip_gates": ["sad"]},
        {"tone": "rude"},
    ],
)
def test_bad_options_are_our_errors(options):
    with pytest.raises(SmartReplyError):
        Suggester.load(**options)


def test_one_email_is_not_taken_for_many(suggester):
    with pytest.raises(SmartReplyError, match="list"):
        suggester.suggest_many(MEETING)


def test_serving_imports_no_training_library():
    heavy = {"tensorflow", "keras", "apache_beam", "spacy", "pandas", "smartreply_graph", "smartreply_pipelines"}
    code = (
        "import sys, smartreply.cli.serve, smartreply as s; s.Suggester.load().suggest('Lunch?'); print(*sys.modules)"
    )
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "onnxruntime" in modules
    assert heavy.isdisjoint(modules)
