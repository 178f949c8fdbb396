import email
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from smartreply import Email, SmartReplyError, Suggester
from smartreply_pipelines.training.corpus import read_corpus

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


def test_own_mail_is_known_by_me():
    suggester = Suggester.load(me="Ann <Ann@example.com>")
    assert suggester.suggest(Email(MEETING, sender="ann@example.com")).status == "own_mail"
    assert suggester.suggest(Email(MEETING, sender="bo@example.com")).status == "ok"


def test_a_list_header_alone_does_not_silence(suggester):
    assert suggester.suggest(Email(MEETING, headers={"List-Id": "<support.example.com>"})).status == "ok"


@pytest.mark.parametrize("paragraphs", [2, 300])
def test_grave_news_is_found_at_the_end_of_a_long_mail(suggester, paragraphs):
    routine = "The pallets for the north depot are loaded and the driver has the paperwork for all three stops. " * 4
    assert suggester.suggest("\n\n".join([routine] * paragraphs + [GRAVE, MEETING])).status == "sensitive"


def test_every_form_of_a_message_gives_one_result(suggester):
    raw = f"Content-Type: text/plain\n\n{MEETING}\n".encode()
    forms = [MEETING, raw, email.message_from_bytes(raw), Email(html=f"<p>{MEETING}</p>")]
    assert suggester.suggest_many(forms) == [suggester.suggest(MEETING)] * 4


def test_threads_get_the_answers_of_single_calls(suggester):
    bodies = [mail.body for mail in read_corpus()[1][::20]]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(suggester.suggest, bodies)) == suggester.suggest_many(bodies)


@pytest.mark.parametrize("rate", [0, 0.3, 1])
def test_the_trigger_rate_is_the_share_of_mail_that_passes(rate):
    suggester = Suggester.load(trigger_rate=rate)
    explained = [suggester.explain(Email(mail.body, mail.subject), force=True) for mail in read_corpus()[1][::6]]
    passed = [not any(gate.closed for gate in one.gates if gate.status == "no_short_reply") for one in explained]
    assert sum(passed) / len(passed) == pytest.approx(rate, abs=0.1 if 0 < rate < 1 else 0)


@pytest.mark.parametrize("options", [{"trigger_rate": 11}, {"trigger_rate": float("nan")}, {"me": "ann"}, {"me": 5}])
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
