"""One JSON line in, one out."""

import json
import sys
from collections.abc import Callable, Iterator
from typing import Any

from smartreply.errors import SmartReplyError
from smartreply.lines import JsonError, error_line, id_of, read_json
from smartreply.mail.email import FieldError
from smartreply.mail.limits import MAX_MESSAGE_BYTES, LimitError
from smartreply.terminal import note


def answer_lines(answer: Callable[[Any], dict[str, Any]]) -> None:
    """Answer each line of standard input in order. A line that fails gets an error, and the stream goes on.

    If a sound line failed, as on a full disk, the command fails in the end.
    """
    count, failed, fault = 0, 0, None
    for line in _lines():
        count, fields = count + 1, None
        try:
            fields = read_json(line)
            print(json.dumps(answer(fields)), flush=True)
        except SmartReplyError as error:
            print(json.dumps(error_line(error, id_of(fields))), flush=True)
            failed += 1
            if not isinstance(error, JsonError | FieldError | LimitError):
                fault = error
    if fault:
        raise SmartReplyError(f"{failed:,} of {count:,} lines failed: {fault}")
    if failed:
        note(f"{failed:,} of {count:,} lines failed")


def _lines() -> Iterator[bytes]:
    """Of a line past the limit, only enough to tell."""
    while line := sys.stdin.buffer.readline(MAX_MESSAGE_BYTES + 1):
        rest = line
        while len(rest) > MAX_MESSAGE_BYTES and not rest.endswith(b"\n"):
            rest = sys.stdin.buffer.readline(MAX_MESSAGE_BYTES + 1)
        if line.strip():
            yield line
