"""After the first download, nothing is sent anywhere, and nothing is written outside our own folders."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from platformdirs import user_cache_path

from smartreply.model.download import download

ISOLATED = ["unshare", "--map-root-user", "--net"]
SESSION = """
ip link set lo up
smartreply() { "$PYTHON" -m smartreply "$@"; }
echo '{"body": "Lunch today?", "sent": "Yes."}' | smartreply learn --jsonl --profile me.db
smartreply suggest --profile me.db "$SAMPLES/meeting.eml"
smartreply batch "$SAMPLES/meeting.eml" --out answers.jsonl
"$PYTHON" -c 'from smartreply_graph.parser import load_parser; load_parser()("Yes.")'
"$PYTHON" -m smartreply serve --pair & trap "kill $!" EXIT
curl --silent --fail --retry 60 --retry-delay 1 --retry-connrefused http://127.0.0.1:8000/healthz
"""


def can_isolate():
    tools = all(map(shutil.which, ("unshare", "ip", "strace", "curl")))
    return tools and subprocess.run([*ISOLATED, "strace", "true"], capture_output=True).returncode == 0


@pytest.mark.skipif(not can_isolate(), reason="needs network namespaces, ip, strace and curl")
def test_a_fresh_home_without_a_network(tmp_path, samples):
    from smartreply_graph import parser

    home, scratch, work, trace = (tmp_path / name for name in ("home", "tmp", "work", "trace"))
    download()
    parser.download()
    shutil.copytree(user_cache_path("smartreply"), home / ".cache/smartreply")
    scratch.mkdir()
    work.mkdir()
    # A bare environment: some libraries keep quiet when they see that they run in CI.
    environment = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
    environment |= {"HOME": home, "TMPDIR": scratch, "PYTHON": sys.executable, "SAMPLES": samples}
    tracing = ["strace", "-f", "--seccomp-bpf", "-e", "trace=connect,sendto,sendmsg,sendmmsg", "-o", trace]
    subprocess.run([*ISOLATED, *tracing, "sh", "-ec", SESSION], env=environment, cwd=work, check=True)

    addresses = set(re.findall(r"sin6?_port=htons\((\d+)\).*?\"(.*?)\"", trace.read_text()))
    assert addresses == {("8000", "127.0.0.1")}
    written = [file.relative_to(home) for file in home.rglob("*") if file.is_file()]
    ours = (Path(".cache/smartreply"), Path(".local/share/smartreply"))
    assert [file for file in written if not any(map(file.is_relative_to, ours))] == []
    assert list(scratch.iterdir()) == []
    assert sorted(file.name for file in work.iterdir()) == ["answers.jsonl", "me.db"]
