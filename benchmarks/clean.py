"""Raw message to new text, MIME included, beside mail-parser-reply: `python benchmarks/clean.py MAIL_FOLDER...`"""

import argparse
import email
import email.policy
import gc
import time
import timeit
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from mailparser_reply import EmailReplyParser

from smartreply.errors import SmartReplyError
from smartreply.mail.email import Email

ROUNDS = 5


def ours(raw: bytes) -> None:
    with suppress(SmartReplyError):
        _ = Email.parse(raw).text


def theirs(raw: bytes, parser: EmailReplyParser) -> None:
    """It reads no MIME, so the standard library's faster policy finds it the first text part."""
    parts = email.message_from_bytes(raw, policy=email.policy.compat32).walk()
    body = next((part.get_payload(decode=True) for part in parts if part.get_content_maintype() == "text"), b"")
    parser.parse_reply(body.decode(errors="replace"))


def rate(clean: Callable[[bytes], None], messages: list[bytes]) -> float:
    """Messages per second of CPU time in the best round, since a busy machine slows even CPU time."""

    def one_round() -> None:
        for raw in messages:
            clean(raw)

    return len(messages) / min(timeit.repeat(one_round, gc.enable, time.process_time, repeat=ROUNDS, number=1))


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("folders", nargs="+", type=Path, help="folders with one raw message per file")
    arguments.add_argument("--every", type=int, default=10, help="compare on every n-th message (default: 10)")
    args = arguments.parse_args()
    messages = [path.read_bytes() for folder in args.folders for path in sorted(folder.rglob("*")) if path.is_file()]
    if not messages:
        arguments.error("no messages in these folders")
    print(f"smartreply: {rate(ours, messages):,.0f} messages/s on {len(messages):,} messages")
    sample, parser = messages[:: args.every], EmailReplyParser(languages=["en"])
    own, other = rate(ours, sample), rate(lambda raw: theirs(raw, parser), sample)
    print(f"on {len(sample):,} of them: {own:,.0f}/s, mail-parser-reply {other:,.0f}/s, ratio {own / other:.1f}")


if __name__ == "__main__":
    main()
