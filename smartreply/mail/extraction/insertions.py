"""What programs put above or inside a message: warning banners, the lines of help desks and trackers, and patches."""

import re

from smartreply.mail.extraction.footers import RULE
from smartreply.mail.extraction.marks import MARKER
from smartreply.mail.extraction.patterns import PERSONAL, any_of, is_prose

_BANNER = re.compile(any_of("banner"))
_WARNING = re.compile(any_of("warning"))
_SENTENCE_START = re.compile(r"(?<=[.!?\]*] )(?= ?\w)|(?<=[a-z]\.)(?=[A-Z])")
_DESK = re.compile(r"\b(?:request|ticket|case)\b.{0,60} has been \w+ed\b|To add additional comments")
_STAMP = re.compile(r"(?!On |.{90})(?:[^\s\d]\S* +){0,7}\d.{0,25}\d:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?(?: \(?[A-Z]\S+)?:?")
_TAG = re.compile(r"^\[(?:external|ext|external e-?mail)\]:? *", re.IGNORECASE)
_TRACKER = re.compile(any_of("tracker"))
_PATCH_START = re.compile(r"diff -\S+ |Index: \S+$|--- \S+(?:\t.*)?$|Signed-off-by: ")
_PATCH_LINE = re.compile(
    r"[-+ \t\\@=]|$|(?:diff|index|Index:|new file|deleted file|rename|similarity|RCS file:|retrieving) |[\w-]+: .*@"
)
_TOP = 25


def without_banner(lines: list[str]) -> list[str]:
    """The lines below a gateway's warning. It goes sentence by sentence, since the sender's may follow at once."""
    # Proofpoint copies the start of the message above its warning.
    top = next((at + 1 for at, line in enumerate(lines[:_TOP]) if line.endswith("pfptBannerEnd")), 0)
    has_warned = is_wrapped = False
    for at, line in enumerate(lines[top : top + _TOP], top):
        sentences = _SENTENCE_START.split("" if RULE.match(line) else _TAG.sub("", line), maxsplit=_TOP)
        for n, sentence in enumerate(filter(None, sentences)):
            rest = "".join(sentences[n:])
            is_tail = is_wrapped and not n and not sentence[0].isupper()
            goes_on = is_tail or (has_warned and len(set(_WARNING.findall(sentence[:300].lower()))) > 1)
            if PERSONAL.search(sentence.rstrip()) or not (goes_on or _BANNER.match(rest[:300].strip().lower())):
                return [rest.lstrip() if n else rest, *lines[at + 1 :]]
            has_warned = True
        has_warned &= bool(line)
        is_wrapped = has_warned and len(line) > 55 and line[-1] not in ".!*]"
    return lines[top + _TOP :]


def newest_comment(lines: list[str]) -> list[str]:
    """A help desk opens with its marker, and then gives the comments, newest first, each under a name and a time."""
    if not lines or not MARKER.fullmatch(lines[0].strip()[:150]):
        return lines
    filled = [at for at, line in enumerate(lines[1:_TOP], 1) if line and not (RULE.match(line) or _DESK.search(line))]
    start = next((at + 1 for at in filled[:2] if _is_stamp(lines[at])), filled[0] if filled else 1)
    ends = (at for at in range(start + 1, len(lines)) if RULE.match(lines[at]) or _is_stamp(lines[at]))
    return lines[start : next(ends, len(lines))]


def _is_stamp(line: str) -> bool:
    return bool(_STAMP.fullmatch(line)) and not is_prose(line)


def without_tracker_lines(lines: list[str]) -> list[str]:
    """A tracker's notification opens with a link, and names who wrote each comment."""
    if not lines or "://" not in lines[0]:
        return lines
    return [line for line in lines if not _TRACKER.fullmatch(line[:200].strip().lower())]


def without_patches(lines: list[str]) -> list[str]:
    """A unified diff is an attachment in all but form."""
    if "\n@@ -" not in "\n".join(lines):
        return lines
    kept, in_patch = [], False
    for line in lines:
        in_patch = bool(_PATCH_LINE.match(line) if in_patch else line == "---" or _PATCH_START.match(line))
        if not in_patch:
            kept.append(line)
    return kept
