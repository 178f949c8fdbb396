import json
import resource
from importlib.metadata import version

LESSON = json.dumps({"body": "Lunch today?", "sent": "Yes."})


def test_learning_on_a_full_disk_fails_with_the_count(cli, tmp_path):
    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    done = cli("learn", "--jsonl", "--profile", tmp_path / "me.db", stdin=f"{LESSON}\n{LESSON}", preexec_fn=no_room)
    assert [json.loads(line)["status"] for line in done.stdout.splitlines()] == ["error", "error"]
    assert done.returncode == 1
    assert "2 of 2 lines failed" in done.stderr


def test_bad_lines_are_counted_and_answered_in_strict_json(cli):
    done = cli("suggest", "--jsonl", stdin=f'{LESSON}\n{{"id": 1e999, "body": "Lunch?"}}\n{{')
    answers = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(answer["id"], answer["status"]) for answer in answers] == [(None, "ok"), (None, "error"), (None, "error")]
    assert (done.returncode, done.stderr) == (0, "2 of 3 lines failed\n")


def test_the_version_is_the_packages(cli):
    assert cli("--version").stdout == f"smartreply {version('smartreply')}\n"
