"""`smartreply clean`"""

import json
import sys
from typing import Annotated

import typer

from smartreply.errors import SmartReplyError
from smartreply.mail.mailboxes import INCOMPLETE, Item, Unread, read_mail
from smartreply.terminal import note, printable


def clean(
    mail: Annotated[list[str], typer.Argument(help="Messages, mailboxes, folders or archives.", metavar="MAIL...")],
    as_json: Annotated[bool, typer.Option("--json", help="One JSON line per message, in order.")] = False,
) -> None:
    """Print the sender's new text, without quotes, greeting, sign-off and signature. It is not anonymized."""
    read, unread = 0, Unread()
    for read, item in enumerate(read_mail(mail), 1):
        line = _line(item)
        if "error" in line:
            unread += Unread.of(item)
            note(f"skipped {item.source}: {line['error']}")
        if as_json:
            print(json.dumps(line))
        elif "error" not in line:
            print(printable(line["text"] if read == 1 else f"\n==> {item.source} <==\n{line['text']}"))
    sys.stdout.flush()
    if unread.messages + unread.files == read:
        raise SmartReplyError(f"no message could be read. {unread}")
    if unread:
        note(str(unread))
    if unread.files:
        raise typer.Exit(INCOMPLETE)


def _line(item: Item) -> dict[str, str]:
    line = {"source": item.source, "subject": "", "text": ""}
    if item.email is None:
        return line | {"error": str(item.error)}
    try:
        return line | {"subject": item.email.subject, "text": item.email.text}
    except SmartReplyError as error:
        return line | {"error": str(error)}
