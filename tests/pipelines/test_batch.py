import json
import subprocess
import sys
from pathlib import Path

import pytest

from smartreply import SmartReplyError, Suggester
from smartreply.lines import result_line
from smartreply.mail.mailboxes import read_mail
from smartreply_pipelines import batch
from smartreply_pipelines.batch import Settings, run_batch

SAMPLES = Path(__file__).parents[2] / "data_samples"


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_each_line_is_what_the_single_call_gives_and_the_model_loads_once(tmp_path, monkeypatch):
    mail, me = [str(SAMPLES / "mailbox.mbox"), str(SAMPLES / "meeting.eml")], ("robin.ashby@example.com",)
    suggester, load, loaded = Suggester.load(me=me), Suggester.load, []
    monkeypatch.setattr(Suggester, "load", lambda *given, **named: loaded.append(1) or load(*given, **named))
    monkeypatch.setattr(batch, "LOAD_BYTES", 10_000)
    statuses = run_batch(mail, str(tmp_path / "out.jsonl"), Settings(me=me))

    expected = [result_line(suggester.suggest(item.email)) | {"source": item.source} for item in read_mail(mail)]
    assert lines(tmp_path / "out.jsonl") == expected
    assert statuses["ok"] and statuses["own_mail"]
    assert loaded == [1]
    assert [path.name for path in tmp_path.iterdir()] == ["out.jsonl"]


def test_the_command_keeps_ids_writes_errors_and_takes_beam_options(tmp_path):
    (tmp_path / "in.jsonl").write_text('{"id": 7, "body": "Our newsletter is out."}\n{"id": 8, "body": 1}\nnonsense\n')
    command = ["batch", "in.jsonl", "--out", "out.jsonl", "--force", "--", "--runner", "FnApiRunner"]
    subprocess.run([sys.executable, "-m", "smartreply", *command], cwd=tmp_path, check=True)
    assert [(x["id"], x["source"], x["status"], len(x["suggestions"])) for x in lines(tmp_path / "out.jsonl")] == [
        (7, "in.jsonl:1", "ok", 3),
        (8, "in.jsonl:2", "error", 0),
        (None, "in.jsonl:3", "error", 0),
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
