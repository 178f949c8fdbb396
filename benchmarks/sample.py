"""The mail that the serving benchmarks use."""

import argparse
import json
from email.message import EmailMessage
from pathlib import Path
from typing import Any

from smartreply.model.folder import STARTER
from smartreply_pipelines.training.corpus import written_mail

SIZE = 300


def arguments(description: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--mail", type=Path, help="JSON lines as for `suggest --jsonl`; else starter validation mail")
    parser.add_argument("--model", type=Path, default=STARTER, help="a model folder; else the starter model")
    return parser.parse_args()


def sample(file: Path | None) -> list[dict[str, Any]]:
    if file:
        return [json.loads(line) for line in file.read_bytes().splitlines()][:SIZE]
    mails = [mail.email for mail in written_mail() if mail.is_validation]
    return [{"subject": mail.subject, "body": mail.body} for mail in mails[:: len(mails) // SIZE]][:SIZE]


def raw(mail: dict[str, Any]) -> bytes:
    message = EmailMessage()
    headers = {"From": mail.get("from", "ann@example.com"), "To": "robin@example.com", "Subject": mail.get("subject")}
    for name, value in (headers | mail.get("headers", {})).items():
        message[name] = value or ""
    message.set_content(mail["body"])
    return bytes(message)
