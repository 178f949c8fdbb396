import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from smartreply import Email, SmartReplyError, Suggester
from smartreply.model.folder import STARTER, replace_responses
from smartreply.profile import store

RESET = "Please use the reset link on the login page."
LOCKED_OUT = [
    "I forgot my password, what should I do?",
    "How can I change my password? The old one stopped working.",
    "Can't sign in, it keeps saying wrong password. Help?",
    "I've lost the password to my account. Can you give me a new one?",
    "Locked out after too many password attempts. How do I get back in?",
]
SIXTH = "My password isn't accepted any more, how do I set another?"
LUNCH = "Would you like to have lunch on Friday?"
FAVOURS = ["I've sent you the slides.", "The parcel is on your desk.", "Here are the figures you asked for."]


@pytest.fixture
def file(tmp_path):
    return tmp_path / "me.db"


def taught(file, messages, sent, model=None):
    suggester = Suggester.load(model, profile=file)
    for message in messages:
        suggester.learn(message, sent=sent)
    return suggester


def texts(suggester, message, force=False):
    return [reply.text for reply in suggester.suggest(message, force=force).suggestions]


def lines(count):
    return "".join(json.dumps({"body": f"Is room {n} free?", "sent": "Yes, it is."}) + "\n" for n in range(count))


def test_a_stock_answer_comes_for_its_question_and_for_no_other(file, suggester):
    mine = taught(file, LOCKED_OUT, RESET)
    assert texts(mine, SIXTH)[0] == RESET
    assert texts(mine, LUNCH) == texts(suggester, LUNCH)
    assert RESET not in texts(Suggester.load(profile=file.with_name("other.db")), SIXTH, force=True)


def test_a_reply_joins_at_the_third_sending_and_is_not_stored_before(file):
    assert RESET not in texts(taught(file, LOCKED_OUT[:2], RESET), LOCKED_OUT[0], force=True)
    assert b"reset" not in file.read_bytes()
    assert RESET in texts(taught(file, LOCKED_OUT[2:3], RESET), LOCKED_OUT[0])


def test_the_users_wording_replaces_ours(file):
    offered = taught(file, FAVOURS, "Cheers!").suggest("I've booked the room for you.").suggestions
    assert [reply.intent for reply in offered if reply.text == "Cheers!"] == ["thanks"]


@pytest.mark.parametrize("sent", ["The password is tulip.", "Reset your password to tulip.", "Try it on Tuesday."])
def test_secrets_and_occasions_never_join(file, sent):
    assert sent not in texts(taught(file, LOCKED_OUT, sent), SIXTH, force=True)
    assert sent.encode() not in file.read_bytes()


def test_a_profile_outlives_its_model_and_obeys_the_new_ones_blocks(file, built, starter, tmp_path):
    taught(file, LOCKED_OUT, RESET)
    assert RESET in texts(Suggester.load(built / "model", profile=file), SIXTH)
    blocking = shutil.copytree(STARTER, tmp_path / "model")
    replace_responses(blocking, starter.responses, [RESET.lower()])
    assert RESET not in texts(Suggester.load(blocking, profile=file), SIXTH, force=True)


def test_a_stock_answer_is_never_offered_for_grave_mail(file):
    grave = "My husband died on Sunday and I don't know his password, what should I do?"
    assert taught(file, LOCKED_OUT, RESET).suggest(grave).status == "sensitive"


def test_the_file_is_private_and_holds_nothing_of_the_message(file):
    mine = taught(file, [Email("Is the zeppelin ready?", "Airship", "ann@example.com")] * 3, "Yes.")
    assert file.stat().st_mode & 0o777 == 0o600
    assert not any(word in file.read_bytes() for word in (b"zeppelin", b"Airship", b"example.com"))
    known = mine._profile.current()
    assert [known.has_answered(who) for who in ("Ann@example.com", "bo@example.com", "")] == [True, False, None]


def test_two_writers_and_a_kill_lose_nothing_that_was_acknowledged(cli, file, tmp_path):
    (tmp_path / "lines").write_text(lines(400))
    command = [sys.executable, "-m", "smartreply", "learn", "--jsonl", "--profile", file]
    with (tmp_path / "lines").open() as stdin, subprocess.Popen(command, stdin=stdin, stdout=subprocess.PIPE) as killed:
        killed.stdout.readline()
        assert cli("learn", "--jsonl", "--profile", file, stdin=lines(30)).stdout.count('"learned"') == 30
        killed.kill()
        acknowledged = 31 + killed.stdout.read().count(b'"learned"')
    assert int(cli("profile", "show", file).stdout.split()[0]) in (acknowledged, acknowledged + 1)


def test_forgetting_and_erasing_reach_a_running_suggester(cli, file):
    mine = taught(file, LOCKED_OUT, RESET)
    taught(file, [Email(text, sender="ann@example.com") for text in FAVOURS], "Cheers!")
    assert RESET in texts(mine, SIXTH)
    assert RESET in cli("profile", "show", "--profile", file).stdout
    assert cli("profile", "forget", file, "--reply", RESET).stdout == "Forgot 5 examples\n"
    assert RESET not in texts(mine, SIXTH, force=True)
    assert b"reset" not in file.read_bytes()
    assert cli("profile", "forget", file, "--before", "2001-01-01").stdout == "Forgot 0 examples\n"
    assert "Cheers!" in texts(mine, FAVOURS[0])
    cli("profile", "erase", file)
    assert not file.exists()
    assert "Cheers!" not in texts(mine, FAVOURS[0])


@pytest.mark.parametrize("content", [b"x", b"Somebody's notes, which must stay as they are." * 9])
def test_another_file_is_refused_and_left_alone(cli, file, content):
    file.write_bytes(content)
    with pytest.raises(SmartReplyError, match="profile"):
        Suggester.load(profile=file)
    assert cli("profile", "erase", file).returncode == 1
    assert file.read_bytes() == content


def test_a_newer_format_is_refused(file):
    taught(file, FAVOURS[:1], "Thanks!")
    with closing(sqlite3.connect(file)) as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(SmartReplyError, match="format 99"):
        Suggester.load(profile=file)


def test_learning_needs_a_profile_and_a_reply(suggester, file):
    with pytest.raises(SmartReplyError, match="profile"):
        suggester.learn(LUNCH, sent="Yes.")
    with pytest.raises(SmartReplyError, match="sent"):
        taught(file, [LUNCH], "> only a quote")


def test_an_answer_is_found_for_a_question_that_shares_few_words(file):
    answer = "Every invoice is under Settings > Billing: https://example.com/billing"
    asked = [
        "Where can I find my invoice?",
        "I need a copy of last month's invoice.",
        "How do I download invoices?",
        "Can't locate the invoice for March, where is it?",
        "Could you tell me where the invoices are kept?",
    ]
    assert (
        texts(taught(file, asked, answer), "Our accountant wants the bills for what we paid you, how do I get them?")[0]
        == answer
    )


def test_a_line_with_an_id_is_learned_once_but_an_id_may_be_used_again(cli, file):
    rows = [{"id": 1, "body": body, "sent": "Thanks!"} for body in (FAVOURS[0], FAVOURS[0], FAVOURS[1])]
    cli("learn", "--jsonl", "--profile", file, stdin="".join(json.dumps(row) + "\n" for row in rows))
    assert cli("profile", "show", file).stdout.startswith("2 examples")


def test_a_reply_is_forgotten_as_it_was_sent(cli, file):
    sent = "Hi Ann,\n\nCall me on 555-123-4567.\n\nBest,\nRobin"
    taught(file, FAVOURS, sent)
    assert cli("profile", "forget", file, "--reply", sent).stdout == "Forgot 3 examples\n"
    assert b"4567" not in file.read_bytes()


def test_only_the_newest_examples_are_kept(file, monkeypatch):
    monkeypatch.setattr(store, "MOST_EXAMPLES", 3)
    taught(file, LOCKED_OUT, RESET)
    taught(file, FAVOURS, "Thanks!")
    with store.reading(file) as kept:
        assert kept.counts()[0] == 3
    assert b"reset" not in file.read_bytes()


def test_erasing_overwrites_even_a_truncated_profile(cli, file, tmp_path):
    taught(file, LOCKED_OUT, RESET)
    file.write_bytes(file.read_bytes()[:-999])
    (same_blocks := tmp_path / "link").hardlink_to(file)
    assert cli("profile", "erase", file).returncode == 0
    assert set(same_blocks.read_bytes()) == {0}
