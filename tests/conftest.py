import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from smartreply import Suggester
from smartreply.model.folder import load_starter
from smartreply_pipelines.training.corpus import written_mail

for variable in ("SMARTREPLY_MODEL", "SMARTREPLY_PROFILE", "SMARTREPLY_TOKEN"):
    os.environ.pop(variable, None)
# A shell's background job starts with Ctrl-C ignored, and so would every command that a test interrupts.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def samples():
    return Path(__file__).parents[1] / "data_samples"


@pytest.fixture(scope="session")
def cli():
    def run(*arguments, stdin="", **options):
        command = [sys.executable, "-m", "smartreply", *map(str, arguments)]
        done = subprocess.run(command, input=stdin, capture_output=True, text=True, **options)
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def built(cli, samples, tmp_path_factory):
    """The work folder of a build from the sample mailbox. Copy it before changing it."""
    work = tmp_path_factory.mktemp("built") / "work"
    done = cli("build", samples / "mailbox.mbox", "--out", work)
    assert done.returncode == 0, done.stderr
    return work


@pytest.fixture(scope="session")
def starter():
    return load_starter()


@pytest.fixture(scope="session")
def suggester():
    return Suggester.load()


@pytest.fixture(scope="session")
def validation():
    """Model-written mail that nothing was trained on."""
    return [mail for mail in written_mail() if mail.is_validation]
