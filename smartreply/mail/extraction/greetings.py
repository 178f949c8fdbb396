"""The greeting at the top of a message."""

import re
from collections.abc import Sequence

from smartreply.mail.extraction.patterns import any_of
from smartreply.mail.extraction.people import Person, has_given_name, is_name_shaped, is_ordinary

_GREETING = re.compile(rf"{any_of('greeting')}(?![\w'’])", re.IGNORECASE)
_AUDIENCE = re.compile(rf"\b{any_of('audience')}\b\.?|[&/,]", re.IGNORECASE)
# What ends the address: "Ann, can you", "Ann - can you", "Hi Ann. Can you"
_PAUSE = re.compile(r" ?(?:[,:;!]|--+|[-–—](?!\w)|(?<!\b[DM]r)(?<!\bMs)(?<!\bMrs)(?<!\bProf)\.)[\s,:!.-]*+|$")
_MOST_RECIPIENTS = 10


def split_greeting(lines: list[str], recipients: Sequence[str]) -> tuple[str, list[str]]:
    """Whom the greeting names, and the lines after it. A message that is only a greeting stays whole."""
    first = next((at for at, line in enumerate(lines) if line), len(lines))
    if first == len(lines):
        return "", []
    greeted, rest = _split_line(lines[first].strip(), recipients[:_MOST_RECIPIENTS])
    if greeted is None or not (rest or any(lines[first + 1 :])):
        return "", lines[first:]
    return " ".join(_AUDIENCE.sub(" ", greeted).split()), [rest, *lines[first + 1 :]]


def _split_line(line: str, recipients: Sequence[str]) -> tuple[str | None, str]:
    greeting = _GREETING.match(line)
    after = line[greeting.end() :].lstrip() if greeting else line
    whole = after.strip(",:;!.-–— ")
    if len(whole) < 50 and not after.endswith("?") and _is_address(whole, line, bool(greeting), recipients):
        return whole, ""
    pause = _PAUSE.search(after)
    if pause is None or pause.start() > 30 or not (rest := after[pause.end() :]):
        return None, line
    name = after[: pause.start()]
    if greeting:
        is_time_of_day = line[0] in "MAEmae" and not name
        return (name, rest) if _is_address(name, line, True, recipients) and not is_time_of_day else (None, line)
    # "Ann, Bob and I will come" and "Ann, our lawyer, agrees" address nobody.
    opener = rest.split()[0].rstrip(",.!?")
    is_list = pause[0].strip() == "," and (is_name_shaped(opener) or opener in ("our", "my", "who", "and", "the"))
    addresses = "." not in pause[0] and not is_list and not is_ordinary(name.lower()) and _is_known(name, recipients)
    return (name, rest) if addresses else (None, line)


def _is_address(text: str, line: str, after_greeting: bool, recipients: Sequence[str]) -> bool:
    names = [name.strip() for name in _AUDIENCE.split(text) if name.strip()]
    if after_greeting:
        # "hi ivo" greets, and "Hi, yes" answers.
        is_one_word = text.isalpha() and not is_ordinary(text.lower())
        return is_one_word or all(is_name_shaped(name) or _is_known(name, recipients) for name in names)
    if line[-1] in ".!" or not text:
        return False
    # "Ann," needs no list of names; a bare "Ann" or "Agenda:" does.
    return all(_is_known(name, recipients) or (line[-1] == "," and is_name_shaped(name)) for name in names)


def _is_known(name: str, recipients: Sequence[str]) -> bool:
    if name.count(" ") > 1:
        return False
    return has_given_name(name) or (len(name) > 2 and any(Person(mailbox).is_called(name) for mailbox in recipients))
