import json
import mailbox
from email.message import EmailMessage

import pytest

from smartreply import Email, SmartReplyError, Suggester
from smartreply.mail.saved_answers import read_saved_answers

REFUND = "Hi {{contact.first_name || 'there'}},\n\nRefunds take 5 days.\n\nSee https://example.com/refunds?a=1"
ANSWERS = (
    f'title,text\nRefunds,"{REFUND}"\nOpening hours,The shop is open from 9 to 5.\nWifi,The password is tulip42.\n'
)
HISTORY = "message,reply\n" + "".join(
    f'{message},"Hello Ann, the shop is open from 9 till 5."\n'
    for message in ("Can I drop in after work?", "Is anyone there if I come by after work?")
)


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    folder = tmp_path_factory.mktemp("desk")
    (folder / "answers.csv").write_text(ANSWERS)
    (folder / "history.csv").write_text(HISTORY)
    return folder


@pytest.fixture(scope="module")
def learned(cli, desk):
    return cli("learn", desk / "answers.csv", desk / "history.csv", "--profile", desk / "desk.db")


def test_learning_says_what_it_kept_and_left_out(learned, desk):
    assert learned.stdout.splitlines()[:3] == [
        "Saved answers: 2 learned, 0 known already",
        "  1 left out, since they held a password or the like",
        "Replies: 2 learned, 0 known already",
    ]
    assert b"tulip" not in (desk / "desk.db").read_bytes()


def test_learning_again_changes_nothing(cli, learned, desk):
    before = (desk / "desk.db").read_bytes()
    again = cli("learn", desk / "history.csv", desk / "answers.csv", "--profile", desk / "desk.db")
    assert again.stdout.count("0 learned, 2 known already") == 2
    assert (desk / "desk.db").read_bytes() == before


def test_an_answer_comes_whole_with_its_title_and_the_senders_name(learned, desk):
    ticket = Email("how long does a refnud take", sender="Noor Haddad <noor@example.com>")
    first = Suggester.load(profile=desk / "desk.db").suggest(ticket).suggestions[0]
    assert (first.text, first.title, first.origin) == ("Hi Noor," + REFUND.partition("}},")[2], "Refunds", "answer")


def test_tickets_teach_an_answer_in_other_words_and_in_any_order(cli, learned, desk):
    for file in ("history.csv", "answers.csv"):
        cli("learn", desk / file, "--profile", desk / "reversed.db")
    one, other = (
        Suggester.load(profile=desk / name).suggest("Could I come by after work?")
        for name in ("desk.db", "reversed.db")
    )
    assert one == other
    assert one.suggestions[0].title == "Opening hours"


def test_only_answers_offers_no_small_talk(learned, desk):
    suggester = Suggester.load(profile=desk / "desk.db", only_answers=True)
    assert suggester.suggest("Can you join tomorrow's meeting?").suggestions == []
    assert {one.origin for one in suggester.suggest("When do I get my refund?").suggestions} == {"answer"}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "chatwoot.json",
            json.dumps([{"id": 1, "short_code": "help", "content": "Hi,\n\nsee this (https://example.com)"}]),
        ),
        (
            "zammad.json",
            json.dumps([{"name": "help", "content": 'Hi,<br><br>see <a href="https://example.com">this</a>'}]),
        ),
        ("excel.csv", '\ufeffTitle;Text\r\nhelp;"Hi,\r\n\r\nsee this (https://example.com)"\r\n;\r\n'),
    ],
)
def test_each_desks_export_gives_the_same_answer(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    assert read_saved_answers(tmp_path / name) == [("help", "Hi,\n\nsee this (https://example.com)")]


def test_customers_messages_are_not_taken_for_answers_and_a_broken_row_is_named(tmp_path):
    (file := tmp_path / "table.csv").write_text("title,text,from\nHelp,It broke,ann@example.com\n")
    assert read_saved_answers(file) is None
    file.write_text("title,text\nHelp,Hello, there\n")
    with pytest.raises(SmartReplyError, match="line 2"):
        read_saved_answers(file)


def test_a_mailbox_is_paired_and_gives_drafts_in_the_users_voice(cli, tmp_path):
    box = mailbox.mbox(tmp_path / "mail.mbox")
    for number, name in enumerate(["Ann Lee", "Ivo Park", "Maria Cole"] * 4):
        asked, answer, other = EmailMessage(), EmailMessage(), f"{name} <{name[:3]}@example.com>"
        asked.set_content(f"Could you book room {number}?")
        answer.set_content(f"Hey {name.split()[0]},\n\nRoom {number} is yours.\n\nCheers, WH")
        answer["In-Reply-To"] = asked["Message-ID"] = f"<{number}@example.com>"
        asked["From"], asked["To"], answer["From"], answer["To"] = other, "wh@example.com", "wh@example.com", other
        box.add(answer)
        box.add(asked)
    box.close()
    done = cli("learn", tmp_path / "mail.mbox", "--profile", tmp_path / "me.db")
    assert "Replies of wh@example.com: 12 learned" in done.stdout
    suggester = Suggester.load(profile=tmp_path / "me.db")
    for sender, greeting in (("Noor Haddad <noor@example.com>", "Hey Noor,"), ("nh42@example.com", "Hey,")):
        first = suggester.suggest(Email("Can you join tomorrow's meeting?", sender=sender)).suggestions[0]
        assert first.draft == f"{greeting}\n\n{first.text}\n\nCheers, WH"
    assert b"Maria" not in (tmp_path / "me.db").read_bytes()


def test_an_answer_learned_from_five_questions_is_offered_for_a_sixth_in_other_words(tmp_path):
    desk, answer = Suggester.load(profile=tmp_path / "desk.db"), "They are all under Account, then Billing, as PDFs."
    for question in (
        "Where can I find my invoice?",
        "How do I download last month's invoice?",
        "I need a copy of my invoice.",
        "Can't locate the invoice for my order",
        "Is there a page with my past invoices?",
    ):
        desk.learn(question, answer)
    assert answer in [one.text for one in desk.suggest("Where do you keep my old bills and receipts?").suggestions]
    assert answer not in [one.text for one in desk.suggest("Where do you keep the spare chairs?").suggestions]
