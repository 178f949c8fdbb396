import json
import mailbox
import resource
import shutil
import subprocess
import sys
from email.message import EmailMessage

import pytest

from smartreply import Suggester
from smartreply.model.folder import load_model
from smartreply_graph.curation import Curated, served_responses
from smartreply_pipelines.preprocessing.tables import read_rows
from smartreply_pipelines.work_folder import claimed

MEETING = "Can you join tomorrow's meeting?"
OWNER = "robin.ashby@example.com"
SECRETS = ["ottoline", "quillfeather", "0199", "marzipanwalrus"]
PLANTED = ["Ask Ottoline Quillfeather.", "Ring 555-0199-224.", "The password is marzipanwalrus.", "marzipanwalrus"]
MARKUP = "<script>alert(1)</script>"


@pytest.fixture
def work(built, tmp_path):
    return shutil.copytree(built, tmp_path / "work")


@pytest.fixture(scope="module")
def planted(samples, tmp_path_factory):
    """The sample mailbox, with secrets that its owner sent many times to many people, and one sender repeated."""
    path = shutil.copy(samples / "mailbox.mbox", tmp_path_factory.mktemp("planted"))
    box = mailbox.mbox(path)
    dates = [message["Date"] for message in box]
    for number in range(48):
        asker, asked, answer = f"guest{number % 9}@example.com", EmailMessage(), EmailMessage()
        asked.set_content(f"How do I get into locker {number}? {MARKUP}\n" + " ".join(PLANTED) * (number % 9 == 0))
        answer.set_content(PLANTED[number % len(PLANTED)])
        answer["In-Reply-To"] = asked["Message-ID"] = f"<locker{number}@example.com>"
        for message, sender, to in ((asked, asker, OWNER), (answer, OWNER, asker)):
            message["From"], message["To"], message["Subject"] = sender, to, f"Locker {number}"
            message["Date"] = dates[number * len(dates) // 48]
            box.add(message)
    box.close()
    return path


@pytest.fixture(scope="module")
def killed(cli, built, planted, tmp_path_factory):
    """A rebuild from the planted mail that was killed in each stage in turn, and what each run said and left."""
    work, runs = shutil.copytree(built, tmp_path_factory.mktemp("killed") / "work"), []
    command = [sys.executable, "-m", "smartreply", "build", planted, "--out", work]
    for moment in ("== preprocess\n", "== responses\n", "== train\n", "Scoring held-out mail\n"):
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as build:
            said = []
            for line in build.stderr:
                said.append(line)
                if line == moment:
                    build.kill()
        runs.append((build.returncode, "".join(said), Suggester.load(work / "model").suggest(MEETING)))
    last = cli("build", planted, "--out", work)
    runs.append((last.returncode, last.stderr, Suggester.load(work / "model").suggest(MEETING)))
    return work, runs


def test_the_built_model_answers_and_says_whether_the_mail_helped(cli, built, samples):
    offered = Suggester.load(built / "model").suggest(MEETING).suggestions
    assert {"positive", "negative"} <= {reply.polarity for reply in offered}
    assert any(reply.count for reply in load_model(built / "model").responses)
    again = cli("build", samples / "mailbox.mbox", "--out", built)
    assert again.stderr.count("up to date") == 4
    assert "training pairs)" in again.stderr
    assert built.stat().st_mode & 0o777 == 0o700


def test_the_sample_mail_gives_an_answer_and_an_intent_of_its_own(built):
    waiting = Curated.read(built).waiting()
    assert any(reply.origin == "answer" for reply in waiting)
    assert any(reply.origin == "mined" and reply.member.root for reply in waiting)


def test_a_kill_in_any_stage_leaves_a_model_and_the_rerun_resumes(killed, built):
    work, runs = killed
    statuses, said, results = zip(*runs, strict=True)
    assert statuses == (-9, -9, -9, -9, 0)
    assert [text.count("up to date") for text in said] == [0, 0, 1, 2, 3]
    assert results[:3] == (Suggester.load(built / "model").suggest(MEETING),) * 3
    assert results[-1].status == "ok"


def test_planted_secrets_reach_neither_the_model_nor_a_suggestion(killed):
    work, _ = killed
    # So little mail trains no network, so look at the words that one would be given too.
    words = [row["token"] for row in read_rows(work / "preprocessed", "vocabulary")]
    stored = " ".join([(work / "model" / "model.json").read_text(), *words]).lower()
    suggester = Suggester.load(work / "model")
    said = repr(suggester.suggest_many(["How do I get into locker 7?", *PLANTED], force=True)).lower()
    assert "locker" in stored, "the planted mail was not learned from"
    assert [secret for secret in [*SECRETS, "@example"] if secret in stored or secret in said] == []


def test_mail_stays_text_in_the_report(killed):
    report = (killed[0] / "report.html").read_text()
    assert "alert(1)" in report
    assert "<script" not in report
    assert "<svg" in report


def test_the_same_mail_and_seed_give_the_same_responses(cli, built, samples, tmp_path):
    cli("build", samples / "mailbox.mbox", "--out", tmp_path / "again", "--until", "responses")
    assert served_responses(tmp_path / "again") == served_responses(built)
    assert not (tmp_path / "again" / "model").exists()


def test_a_changed_setting_voids_what_depends_on_it(cli, work, samples):
    cli("build", samples / "mailbox.mbox", "--out", work, "--exclude", "bo@example.com", "--until", "preprocess")
    assert list(json.loads((work / "build.json").read_text())["stages"]) == ["preprocess"]


def test_a_full_disk_is_one_line_and_leaves_the_model(cli, work, samples):
    before = Suggester.load(work / "model").suggest(MEETING)
    done = cli(
        *("build", samples / "mailbox.mbox", "--out", work, "--only-approved"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
    )
    assert done.returncode == 1
    assert "too large" in done.stderr.splitlines()[-1]
    assert Suggester.load(work / "model").suggest(MEETING) == before


def test_a_damaged_stage_is_done_again(cli, work, samples):
    next((work / "trained").glob("*.safetensors")).write_bytes(b"cut")
    done = cli("build", samples / "mailbox.mbox", "--out", work, "--until", "train")
    assert (done.returncode, done.stderr.count("up to date")) == (0, 2)


def test_a_second_build_is_refused(cli, work, samples):
    with claimed(work):
        done = cli("build", samples / "mailbox.mbox", "--out", work)
    assert (done.returncode, done.stderr) == (1, f"smartreply: another build is running in {work}\n")


def test_a_folder_that_is_not_ours_is_left_alone(cli, samples, tmp_path):
    (tmp_path / "build.json").write_text("{}")
    done = cli("build", samples / "mailbox.mbox", "--out", tmp_path)
    assert (done.returncode, "not a smartreply work folder" in done.stderr) == (1, True)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("build.json", "{}")]


@pytest.mark.parametrize(("mail", "cause"), [("absent", "no such file"), ("empty", "no mail"), ("one.eml", "repl")])
def test_useless_input_is_named(cli, samples, tmp_path, mail, cause):
    (tmp_path / "empty").mkdir()
    shutil.copy(samples / "meeting.eml", tmp_path / "one.eml")
    done = cli("build", tmp_path / mail, "--out", tmp_path / "work")
    assert done.returncode == 1
    assert cause in done.stderr.splitlines()[-1]
