"""This checkout beside another, in one run: one email, and any commands that are named.

python benchmarks/compare.py OTHER_CHECKOUT MAIL.jsonl "build data_samples/mailbox.mbox --out {out}"
"""

import argparse
import os
import shlex
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np

HERE = Path(__file__).parents[1]
ROUNDS = 2
# Only the public API, so that it runs in any checkout. It answers each mail with the CPU time of the call, and of
# one pass of the plain encoder over the same text.
TIMER = """
import json, sys, time
from smartreply import Email, Suggester
from smartreply.model.encoder import load_encoder
suggester = Suggester.load()
for mail in map(json.loads, sys.stdin):
    email, start = Email(mail["body"], mail.get("subject", "")), time.process_time()
    suggester.suggest(email, force=True)
    middle = time.process_time()
    load_encoder().encode(email.text)
    print(middle - start, time.process_time() - middle, flush=True)
"""


def python(checkout: Path, code: str, *arguments: str, **variables: str) -> subprocess.Popen[bytes]:
    path = os.pathsep.join(str(checkout / folder) for folder in ("", "graph", "pipelines"))
    command, environment = [sys.executable, "-P", "-c", code, *arguments], os.environ | variables | {"PYTHONPATH": path}
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)


def one_email(other: Path, mail: Path) -> None:
    """The other checkout is at its best, with BLAS held to one thread. They take turns, message by message."""
    timers, seconds = [python(HERE, TIMER), python(other, TIMER, OPENBLAS_NUM_THREADS="1")], []
    for line in mail.read_bytes().splitlines() * ROUNDS:
        for timer in timers:
            timer.stdin.write(line + b"\n")
            timer.stdin.flush()
            seconds.append([*map(float, timer.stdout.readline().split())])
    for timer in timers:
        timer.communicate()
    for share in (50, 95):
        (ours, plain), (theirs, _) = (1000 * np.percentile(seconds[turn::2], share, axis=0) for turn in (0, 1))
        print(f"{share}th percentile: {ours:.1f} ms, {ours / theirs:.2f} × the other, {ours / plain:.2f} × one pass")


def command(checkout: Path, line: str) -> np.ndarray:
    """Seconds, CPU seconds, and gigabytes of the largest process."""
    with TemporaryDirectory() as scratch:
        start, arguments = perf_counter(), shlex.split(line.format(out=Path(scratch, "out")))
        process = python(checkout, "from smartreply.cli import main; main()", *arguments)
        process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"`{line}` failed in {checkout}")
        gigabytes = usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e9 / 1024)
        return np.array([perf_counter() - start, usage.ru_utime + usage.ru_stime, gigabytes])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="a checkout of another commit")
    parser.add_argument("mail", type=Path, help="JSON lines as for `suggest --jsonl`")
    parser.add_argument("commands", nargs="*", help="arguments of `smartreply`; {out} stands for a new path")
    given = parser.parse_args()
    one_email(given.other, given.mail)
    for line in given.commands:
        ours, theirs = command(HERE, line), command(given.other, line)
        figures = zip(ours, ("s", "CPU s", "GB"), ours / theirs, strict=True)
        print(f"{line}: " + ", ".join(f"{value:.2f} {unit} ({ratio:.2f} ×)" for value, unit, ratio in figures))


if __name__ == "__main__":
    main()
