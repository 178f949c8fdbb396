"""MAIL... followed by Beam's options."""

from collections.abc import Sequence
from itertools import takewhile

from smartreply.errors import SmartReplyError


def split_arguments(arguments: Sequence[str]) -> tuple[list[str], list[str]]:
    mail = list(takewhile(lambda argument: not argument.startswith("--"), arguments))
    if not mail:
        raise SmartReplyError("name the mail before the Beam options")
    return mail, list(arguments[len(mail) :])
