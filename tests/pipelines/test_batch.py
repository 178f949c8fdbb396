import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from smartreply import SmartReplyError, Suggester
from smartreply.lines import result_line
from smartreply.mail.mailboxes import read_mail
from smartreply_pipelines import batch
from smartreply_pipelines.batch import Settings, run_batch
from smartreply_pipelines.batch_output import parts_folder

SAMPLES = Path(__file__).parents[2] / "data_samples"


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_each_line_is_what_the_single_call_gives_and_the_model_loads_once(tmp_path, monkeypatch):
    mail, me = [str(SAMPLES / "mailbox.mbox"), str(SAMPLES / "meeting.eml")], ("robin.ashby@example.com",)
    suggester, load, loaded = Suggester.load(me=me), Suggester.load, []
    monkeypatch.setattr(Suggester, "load", lambda *given, **named: loaded.append(1) or load(*given, **named))
    monkeypatch.setattr(batch, "LOAD_BYTES", 10_000)
    statuses = run_batch(mail, str(tmp_path / "out.jsonl"), Settings(me=me)).statuses

    expected = [result_line(suggester.suggest(item.email)) | {"source": item.source} for item in read_mail(mail)]
    assert lines(tmp_path / "out.jsonl") == expected
    assert statuses["ok"] and statuses["own_mail"]
    assert loaded == [1]
    assert [path.name for path in tmp_path.iterdir()] == ["out.jsonl"]


def test_the_command_takes_the_settings_of_suggest(cli, tmp_path):
    (tmp_path / "in.jsonl").write_text('{"body": "Lunch at noon?", "headers": {"Auto-Submitted": "auto-generated"}}')
    flags = ["--skip-gate", "automated", "--tone", "formal"]
    cli("batch", tmp_path / "in.jsonl", "--out", tmp_path / "out.jsonl", *flags)
    expected = result_line(Suggester.load(tone="formal").suggest("Lunch at noon?"))["suggestions"]
    assert expected and lines(tmp_path / "out.jsonl")[0]["suggestions"] == expected


def test_the_command_keeps_ids_writes_errors_and_takes_beam_options(tmp_path):
    (tmp_path / "in.jsonl").write_text('{"id": 7, "body": "Our newsletter is out."}\n{"id": 8, "body": 1}\nnonsense\n')
    (tmp_path / "cut.zip").write_bytes(b"PK")
    command = ["batch", "in.jsonl", "cut.zip", "--out", "out.jsonl", "--force", "--", "--runner", "FnApiRunner"]
    done = subprocess.run([sys.executable, "-m", "smartreply", *command], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 3
    assert done.stderr.endswith("Not read: 2 messages, and all or part of 1 file or folder\n")
    assert [(x["id"], x["source"], x["status"], len(x["suggestions"])) for x in lines(tmp_path / "out.jsonl")] == [
        (7, "in.jsonl:1", "ok", 3),
        (8, "in.jsonl:2", "error", 0),
        (None, "in.jsonl:3", "error", 0),
        (None, "cut.zip", "error", 0),
    ]


def test_a_bad_out_or_model_is_refused_and_nothing_is_written(tmp_path):
    mail = tmp_path / "in.jsonl"
    mail.write_text('{"body": "Lunch?"}\n')
    with pytest.raises(SmartReplyError, match="would overwrite"):
        run_batch([str(tmp_path)], str(mail), Settings())
    with pytest.raises(SmartReplyError, match="must name a file"):
        run_batch([str(mail)], str(tmp_path), Settings())
    with pytest.raises(SmartReplyError, match="missing-model"):
        run_batch([str(mail)], str(tmp_path / "out.jsonl"), Settings(model=tmp_path / "missing-model"))
    assert list(tmp_path.iterdir()) == [mail]


@pytest.mark.parametrize("content", [b"SQLite format 3\0", b"From - \nSubject: Hi\n\n", b'{"body": "Hi"}\n', b"[1]"])
def test_a_file_of_another_kind_is_never_overwritten(content, tmp_path):
    (tmp_path / "out").write_bytes(content)
    with pytest.raises(SmartReplyError, match="did not write"):
        run_batch([str(SAMPLES / "meeting.eml")], str(tmp_path / "out"), Settings())
    assert (tmp_path / "out").read_bytes() == content


def test_a_rerun_replaces_its_output_privately_and_clears_what_a_killed_run_left(tmp_path):
    out = tmp_path / "[out].jsonl"
    out.write_text('{"status": "ok", "suggestions": [], "source": "old"}\n')
    (tmp_path / f"{out.name}.{'a' * 32}.parts").mkdir()
    (tmp_path / f"{out.name}.{'b' * 32}.part").touch()
    (tmp_path / f"{out.name}.my.parts").touch()
    run_batch([str(SAMPLES / "meeting.eml")], str(out), Settings())
    assert sorted(path.name for path in tmp_path.iterdir()) == [out.name, f"{out.name}.my.parts"]
    assert (out.stat().st_mode & 0o777, lines(out)[0]["source"]) == (0o600, str(SAMPLES / "meeting.eml"))


def test_the_parts_of_a_running_batch_are_left_alone(tmp_path):
    with parts_folder(str(tmp_path / "out"), "a" * 32) as parts:
        with pytest.raises(SmartReplyError, match="another batch"):
            run_batch([str(SAMPLES / "meeting.eml")], str(tmp_path / "out"), Settings())
        assert Path(parts).is_dir()


def test_a_mailbox_that_is_renamed_midway_fails_the_job(tmp_path, monkeypatch, caplog):
    def read_load(pieces, read=batch.read_load):
        yield from read(pieces)
        mail.rename(tmp_path / "moved")

    mail = tmp_path / "a.mbox"
    mail.write_text("From - \nSubject: Hi\n\nLunch?\n\n" * 4)
    monkeypatch.setattr(batch, "LOAD_BYTES", 60)
    monkeypatch.setattr(batch, "read_load", read_load)
    with pytest.raises(SmartReplyError, match="a.mbox: reading failed .*again$"):
        run_batch([str(mail)], str(tmp_path / "out"), Settings())
    assert ([path.name for path in tmp_path.iterdir()], caplog.text) == (["moved"], "")


def test_ctrl_c_within_a_step_stays_an_interrupt(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(batch, "read_load", lambda _: signal.raise_signal(signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        run_batch([str(SAMPLES / "meeting.eml")], str(tmp_path / "out"), Settings())
    assert (list(tmp_path.iterdir()), caplog.text) == ([], "")
