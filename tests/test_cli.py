import json
import os
from dataclasses import asdict

import pytest

MEETING = "Can you join tomorrow's meeting?"


def test_text_and_standard_input_and_a_file_agree(cli, suggester, tmp_path):
    (tmp_path / "body.txt").write_text(MEETING, encoding="utf-8-sig")
    wanted = [reply.text for reply in suggester.suggest(MEETING).suggestions]
    for done in (
        cli("suggest", "--text", MEETING),
        cli("suggest", stdin=MEETING),
        cli("suggest", tmp_path / "body.txt"),
    ):
        assert done.stdout.splitlines() == wanted


def test_silence_is_no_failure(cli, samples):
    done = cli("suggest", samples / "newsletter.eml", "--json")
    assert (done.returncode, json.loads(done.stdout)["status"]) == (0, "automated")


def test_the_stream_goes_on_past_bad_lines(cli, suggester):
    lines = [
        '\ufeff{"id": 1, "body": "Lunch today?"}',
        "{oops",
        "",
        '{"id": "x", "body": 5}',
        "[" * 99_999,
        '{"body": ""}',
    ]
    answers = [json.loads(line) for line in cli("suggest", "--jsonl", stdin="\r\n".join(lines)).stdout.splitlines()]
    assert [answer["status"] for answer in answers] == ["ok", "error", "error", "error", "empty"]
    assert answers[0]["suggestions"] == asdict(suggester.suggest("Lunch today?"))["suggestions"]
    assert (answers[2]["id"], answers[2]["error"]) == ("x", '"body" must be a string')


def test_explain_shows_text_gates_and_scores_without_raw_control_characters(cli):
    shown = cli(
        "suggest",
        "--explain",
        "--force",
        "--text",
        f"Café\x1b[2J. {MEETING}",
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
    )
    assert all(part in shown.stdout for part in (f"Ask: {MEETING}", "sensitive", "untriggered", "[attend_yes]"))
    assert "\x1b" not in shown.stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["suggest", "absent.eml"], "absent.eml: No such file"),
        (["suggest", "--model", "absent", "--text", "Hi"], "holds no model"),
        (["suggest", "a.eml", "--text", "Hi"], "only one of"),
        (["learn", "--jsonl"], "--profile"),
        (["serve", "--host", "192.0.2.1"], "SMARTREPLY_TOKEN"),
        (["evaluate", "absent"], "holds no trained build"),
        (["frobnicate"], "no command"),
    ],
)
def test_a_mistake_gets_one_line(cli, arguments, cause):
    done = cli(*arguments)
    assert done.returncode == 1
    assert cause in done.stderr
    assert len(done.stderr.splitlines()) == 1


def test_offline_without_the_encoder_says_how_to_get_it(cli, tmp_path):
    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
    done = cli(
        "suggest", "--text", MEETING, env=os.environ | offline | {"HOME": str(tmp_path), "SMARTREPLY_ENCODER": ""}
    )
    assert done.returncode == 1
    assert "smartreply download" in done.stderr
