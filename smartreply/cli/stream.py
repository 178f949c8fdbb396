"""One JSON line in, one out."""

import json
import sys
from collections.abc import Callable
from typing import Any

from smartreply.errors import SmartReplyError
from smartreply.lines import error_line, id_of, read_json
from smartreply.mail.limits import MAX_MESSAGE_BYTES


def answer_lines(answer: Callable[[Any], dict[str, Any]]) -> None:
    """Answer each line of standard input in order. A bad line gets an error, and the stream goes on."""
    while line := sys.stdin.buffer.readline(MAX_MESSAGE_BYTES + 1):
        rest = line
        while len(rest) > MAX_MESSAGE_BYTES and not rest.endswith(b"\n"):
            rest = sys.stdin.buffer.readline(MAX_MESSAGE_BYTES + 1)
        if not line.strip():
            continue
        fields = None
        try:
            fields = read_json(line)
            print(json.dumps(answer(fields)), flush=True)
        except SmartReplyError as error:
            print(json.dumps(error_line(error, id_of(fields))), flush=True)
