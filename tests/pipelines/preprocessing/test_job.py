import errno
import mailbox
import subprocess
import sys
from collections import Counter
from pathlib import Path

import psutil
import pytest

from smartreply import SmartReplyError
from smartreply.mail.mailboxes.source import ReadFailure
from smartreply_pipelines import cores
from smartreply_pipelines.preprocessing import fingerprint, job, preprocess
from smartreply_pipelines.preprocessing.tables import read_rows

SAMPLE = Path(__file__).parents[3] / "data_samples" / "mailbox.mbox"


@pytest.fixture(scope="module")
def sample(shared_mail):
    return shared_mail.run(SAMPLE)


def test_threads_stay_on_one_side_and_the_test_is_on_later_mail(sample):
    rows = sample["examples"]
    assert len({(row["thread"], row["split"]) for row in rows}) == len({row["thread"] for row in rows})
    began = {row["thread"]: row for row in sorted(rows, key=lambda row: -row["date"])}
    order = [row["split"] for row in sorted(began.values(), key=lambda row: row["date"])]
    assert order == sorted(order, key=["train", "validation", "test"].index)
    pairs = Counter(row["split"] for row in rows if row["reply"])
    assert pairs == sample["summary"]["pairs"]
    assert [pairs[split] / pairs.total() for split in ("train", "test")] == pytest.approx([0.8, 0.1], abs=0.03)


def test_an_mbox_cut_into_ranges_gives_the_same_tables(sample, mail, monkeypatch):
    monkeypatch.setattr(job, "LOAD_BYTES", 20_000)
    assert mail.run(SAMPLE) == sample


def test_further_processes_give_the_same_tables_and_open_no_port(sample, mail, monkeypatch):
    monkeypatch.setattr(job, "FEW_BYTES", 0)
    monkeypatch.setattr(cores, "cpu_count", lambda: 2)
    assert mail.run(SAMPLE) == sample
    workers = [child for child in psutil.Process().children() if "LokyProcess" in " ".join(child.cmdline())]
    assert [worker.net_connections() for worker in workers] == [[], []]


def test_a_failed_read_reaches_the_caller_of_further_processes():
    def items():
        yield from range(1_000)
        raise ReadFailure("gone")

    with cores.every_core(), pytest.raises(ReadFailure, match="gone"):
        list(cores.spread(abs, items()))


def test_single_messages_give_the_same_tables_as_their_mbox(sample, mail):
    box, folder = mailbox.mbox(SAMPLE, create=False), mail.folder / "messages"
    folder.mkdir()
    for key in box.iterkeys():
        (folder / f"{key:04}.eml").write_bytes(box.get_bytes(key).replace(b"\n>From ", b"\nFrom "))
    assert mail.run(folder) == sample


def test_an_excluded_person_leaves_nothing_behind(mail):
    mail.exchange("ann", "Is the budget final?", "It is.", 1)
    mail.exchange("bo", "Did my test results come?", "They did.", 2)
    mail.add("robin/inbox", "bo", "robin", "Alone", "Nobody answered this.", 1)
    mail.add(
        "robin/sent", "robin", "cy", "Re: Rash", "I see.\n\nOn Monday, Bo <bo@example.com> wrote:\n> It itches.", 3
    )
    assert [row["text"] for row in mail.run(exclude=["Bo <BO@example.com>"])["examples"]] == ["Is the budget final?"]


def test_exclusion_reads_every_header_of_every_copy_and_warns_of_an_unknown_address(mail, capsys):
    mail.exchange("jimbo", "Is the budget final?", "It is.", 1)
    hidden = [{"Bcc": "bo@example.com"}, {"X_Original_Sender": "Bo@example.com"}]
    hidden += [{"Cc": "cy@example.com\nCc: bo@example.com"}]
    for number, headers in enumerate(hidden):
        question = "ann", "robin", f"Test {number}", f"Did result {number} come?", 2
        mail.add("ann/sent", *question, **headers)
        asked = mail.add("robin/inbox", *question)
        mail.add("robin/sent", "robin", "ann", f"Re: Test {number}", "It did.", 3, In_Reply_To=asked)
    examples = mail.run(exclude=["bo@example.com", "typo@example.com"])["examples"]
    assert [row["text"] for row in examples] == ["Is the budget final?"]
    [warning] = [line for line in capsys.readouterr().err.splitlines() if line.startswith("Warning")]
    assert "typo@example.com" in warning


def test_the_last_line_counts_what_was_not_read_and_mending_it_changes_the_fingerprint(mail, capsys):
    mail.exchange("ann", "Is the budget final?", "It is.", 1, owner="robin")
    mail.add("caf\udce9", "bo", "robin", "Menu", "Here is the menu.", 1, Date="01/02/2026")
    (mail.folder / "mail" / "empty.eml").touch()
    (mail.folder / "mail" / "old").symlink_to(mail.folder / "unmounted")
    assert mail.run()["summary"]["unread"] == {"messages": 1, "files": 1}
    said = capsys.readouterr().err
    assert said.endswith("Not read: 1 message, and all or part of 1 file or folder\n")
    assert "mail/old: cannot be opened" in said and "1 dates are unreadable" in said
    before = fingerprint([str(mail.folder / "mail")])
    (mail.folder / "unmounted").mkdir()
    assert fingerprint([str(mail.folder / "mail")]) != before


def test_the_owner_of_unmarked_mail_is_found_or_set(mail):
    for day, person in enumerate(["ann", "bo", "cy"]):
        original = mail.add("all", person, "robin", f"Box {day}", f"Is box {day} packed?", day)
        mail.add("all", "robin", person, f"Re: Box {day}", "It is.", day + 0.1, In_Reply_To=original)
    mail.add("all", "di", "old", "News", "This went to an old address.", 1)
    assert mail.run()["summary"]["owners"] == ["robin@example.com"]
    result = mail.run(me=["robin@example.com", "old@example.com"])
    assert [row["direct"] for row in result["examples"] if row["origin"] == "unanswered"] == [True]


def test_a_table_gives_pairs_and_unanswered_messages(mail):
    table = mail.folder / "desk.csv"
    rows = [f"Where is parcel {number}?;It ships today." for number in range(20)]
    table.write_text("\n".join(["Message;Reply", *rows, rows[0], "Just saying thanks.;"]))
    result = mail.run(table)
    assert Counter(row["origin"] for row in result["examples"]) == {"table": 20, "unanswered": 1}
    assert result["sentences"] == [], "the nameless writers of a table count as one person"


def test_a_second_run_replaces_the_first_and_leaves_no_scratch(mail):
    mail.exchange("ann", "Is the budget final?", "It is.", 1)
    out = mail.folder / "[out]"
    (out / "examples").mkdir(parents=True)
    (out / "examples" / "999999-0000.parquet").write_bytes(b"stale")
    preprocess([str(mail.folder / "mail")], str(out))
    assert list(read_rows(out, "examples", ["reply", "reply_words"])) == [{"reply": "It is.", "reply_words": 2}]
    assert {path.name for path in out.iterdir()} == {"examples", "sentences", "vocabulary", "summary.json"}


def test_bad_input_names_its_cause(mail):
    with pytest.raises(SmartReplyError, match="no such file"):
        mail.run()
    (mail.folder / "mail").mkdir()
    with pytest.raises(SmartReplyError, match="no mail found"):
        mail.run()
    mail.add("spam", "ann", "robin", "Prize", "You have won.", 1)
    with pytest.raises(SmartReplyError, match="no replies found among 1 messages .1 dropped: spam"):
        mail.run()
    with pytest.raises(SmartReplyError, match="--exclude needs an email address"):
        mail.run(exclude=["Ann"])
    with pytest.raises(SmartReplyError, match="Beam option"):
        mail.run(beam_args=["--runner=Nonsense"])
    with pytest.raises(SmartReplyError, match="no preprocessed mail"):
        next(read_rows(mail.folder, "examples"))


def test_a_full_disk_is_one_line_and_leaves_no_scratch(mail, monkeypatch, caplog):
    def write_table(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("pyarrow.parquet.write_table", write_table)
    with pytest.raises(SmartReplyError, match="No space left on device"):
        preprocess([str(SAMPLE)], str(mail.folder))
    assert "Traceback" not in caplog.text
    assert list(mail.folder.iterdir()) == []


def test_the_fingerprint_changes_with_the_files(mail):
    paths = [str(mail.folder / "mail")]
    mail.exchange("ann", "Is the budget final?", "It is.", 1)
    before = fingerprint(paths)
    assert fingerprint(paths) == before
    next((mail.folder / "mail").rglob("*.eml")).write_text("Subject: changed\n\nText")
    assert fingerprint(paths) != before


def test_reading_the_tables_does_not_import_beam():
    code = "import sys, smartreply_pipelines.preprocessing.tables; print('apache_beam' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
