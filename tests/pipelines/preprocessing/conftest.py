from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from itertools import count

import pytest

from smartreply_pipelines.preprocessing import preprocess
from smartreply_pipelines.preprocessing.tables import SCHEMAS, read_rows, read_summary


class Mail:
    """Writes invented mail as a tree of folders, and preprocesses it. People are named by the part before the @."""

    def __init__(self, folder):
        self.folder, self.numbers = folder, count()

    def add(self, folder, sender, to, subject, text, day, **headers):
        number = next(self.numbers)
        date = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(days=day)
        headers = {
            "From": f"{sender}@example.com",
            "To": f"{to}@example.com",
            "Subject": subject,
            "Date": format_datetime(date),
            "Message-ID": f"<{number}@example.com>",
        } | {name.replace("_", "-"): value for name, value in headers.items()}
        path = self.folder / "mail" / folder / f"{number:03}.eml"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(f"{name}: {value}\n" for name, value in headers.items()) + f"\n{text}\n", "utf-8")
        return headers["Message-ID"]

    def exchange(self, sender, text, reply, day, owner="robin"):
        subject = f"Matter {next(self.numbers)}"
        original = self.add(f"{owner}/inbox", sender, owner, subject, text, day)
        self.add(f"{owner}/sent", owner, sender, f"Re: {subject}", reply, day + 0.1, In_Reply_To=original)

    def run(self, *paths, **options):
        out = self.folder / f"out{next(self.numbers)}"
        preprocess([str(path) for path in paths or [self.folder / "mail"]], str(out), **options)
        return {table: list(read_rows(out, table)) for table in SCHEMAS} | {"summary": read_summary(out)}


@pytest.fixture
def mail(tmp_path):
    return Mail(tmp_path)


@pytest.fixture(scope="module")
def shared_mail(tmp_path_factory):
    return Mail(tmp_path_factory.mktemp("shared"))
