"""Raw message to new text, MIME included, beside mail-parser-reply: `python benchmarks/clean.py MAIL_FOLDER...`"""

import argparse
import email
import email.policy
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import median

from mailparser_reply import EmailReplyParser

from smartreply.errors import SmartReplyError
from smartreply.mail.email import Email


def ours(raw: bytes) -> None:
    with suppress(SmartReplyError):
        _ = Email.parse(raw).text


def theirs(raw: bytes, parser: EmailReplyParser) -> None:
    """It reads no MIME, so the standard library's faster policy finds it the first text part."""
    parts = email.message_from_bytes(raw, policy=email.policy.compat32).walk()
    body = next((part.get_payload(decode=True) for part in parts if part.get_content_maintype() == "text"), b"")
    parser.parse_reply(body.decode(errors="replace"))


def rate(clean: Callable[[bytes], None], messages: list[bytes]) -> float:
    """Messages per second of CPU time."""
    start = time.process_time()
    for raw in messages:
        clean(raw)
    return len(messages) / (time.process_time() - start)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("folders", nargs="+", type=Path, help="folders with one raw message per file")
    arguments.add_argument("--rounds", type=int, default=5)
    args = arguments.parse_args()
    messages = [path.read_bytes() for folder in args.folders for path in sorted(folder.rglob("*")) if path.is_file()]
    if not messages:
        arguments.error("no messages in these folders")
    rival = partial(theirs, parser=EmailReplyParser(languages=["en"]))
    # A busy machine slows even CPU time, so the two take turns.
    rounds = [(rate(ours, messages), rate(rival, messages)) for _ in range(args.rounds)]
    print(f"{len(messages):,} messages, best of {args.rounds} rounds")
    print(f"smartreply         {max(own for own, _ in rounds):,.0f} messages/s")
    print(f"mail-parser-reply  {max(other for _, other in rounds):,.0f} messages/s")
    print(f"median ratio       {median(own / other for own, other in rounds):.1f}")


if __name__ == "__main__":
    main()
