"""Time and memory of preprocessing, on many copies of real mail or on a big mbox of attachments.

python benchmarks/preprocessing.py copies MAILDIR --times 1 10
python benchmarks/preprocessing.py attachments --gigabytes 2
"""

import argparse
import base64
import os
import random
import re
import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from smartreply_pipelines.preprocessing.tables import read_summary

PREPROCESS = "import sys, smartreply_pipelines.preprocessing as job; job.preprocess(sys.argv[1:2], sys.argv[2])"
COMMON_WORD = re.compile(rb"(?<= )(?:the|to|you|a|is) ")


def write_copies(source: Path, times: int, folder: Path) -> None:
    """Each copy has its own addresses, Message-IDs and wording, or it would be dropped as a duplicate."""
    for file in filter(Path.is_file, source.rglob("*")):
        headers, gap, body = re.split(rb"(\r?\n\r?\n|\Z)", file.read_bytes(), maxsplit=1)
        for copy in range(times):
            target = folder / str(copy) / file.relative_to(source)
            target.parent.mkdir(parents=True, exist_ok=True)
            message = headers + gap + COMMON_WORD.sub(rb"\g<0>%d " % copy, body)
            target.write_bytes(message.replace(b"@", b"@c%d." % copy))


def write_attachments(gigabytes: float, mbox: Path) -> None:
    """Questions and answers; one question in four has an attachment, mostly small and now and then of 25 MB."""
    draw, number = random.Random(0), 0
    with mbox.open("wb") as file:
        while file.tell() < gigabytes * 1e9:
            number += 1
            date = format_datetime(datetime(2025, 1, 1, tzinfo=UTC) + timedelta(hours=number))
            size = 0 if number % 4 else min(int(draw.lognormvariate(12, 1.6)), 25_000_000)
            question = (
                f"From - \nFrom: person{number % 300}@example.com\nTo: robin@example.com\nDate: {date}\n"
                f"Subject: Draft {number}\nMessage-ID: <{number}@example.com>\nX-Gmail-Labels: Inbox\n"
                f"Content-Type: multipart/mixed; boundary=part\n\n--part\n\nCould you look at draft {number}?\n"
                "--part\nContent-Type: application/pdf\nContent-Transfer-Encoding: base64\n\n"
            )
            answer = (
                f"--part--\n\nFrom - \nFrom: robin@example.com\nTo: person{number % 300}@example.com\nDate: {date}\n"
                f"Subject: Re: Draft {number}\nIn-Reply-To: <{number}@example.com>\nX-Gmail-Labels: Sent\n\n"
                "Will do.\n\n"
            )
            file.write(question.encode() + base64.encodebytes(draw.randbytes(size)) + answer.encode())


def measure(name: str, mail: Path, out: Path) -> None:
    """In a process of its own, so that the peak memory is the job's."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-c", PREPROCESS, mail, out])
    _, status, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - start
    if status:
        sys.exit(f"{name}: preprocessing failed")
    summary = read_summary(out)
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(
        f"{name}: {summary['messages']:,} messages, {sum(summary['pairs'].values()):,} pairs, "
        f"{sum(summary['unanswered'].values()):,} unanswered; "
        f"{wall:.0f} s wall, {usage.ru_utime + usage.ru_stime:.0f} s CPU, {peak / 1e9:.2f} GB at the peak",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    kinds = parser.add_subparsers(dest="kind", required=True)
    copies = kinds.add_parser("copies")
    copies.add_argument("maildir", type=Path, help="a tree of files that each hold one message")
    copies.add_argument("--times", type=int, nargs="+", default=[1, 10])
    kinds.add_parser("attachments").add_argument("--gigabytes", type=float, default=2)
    arguments = parser.parse_args()

    for size in arguments.times if arguments.kind == "copies" else [arguments.gigabytes]:
        with TemporaryDirectory() as folder:
            mail = Path(folder, "mail")
            if arguments.kind == "copies":
                write_copies(arguments.maildir, size, mail)
            else:
                write_attachments(size, mail)
            measure(f"{arguments.kind} {size}", mail, Path(folder, "out"))


if __name__ == "__main__":
    main()
