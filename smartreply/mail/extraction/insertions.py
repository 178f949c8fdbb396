"""What programs put above or inside a message: warning banners, the lines of bug trackers, and patches."""

import re

from smartreply.mail.extraction.footers import RULE
from smartreply.mail.extraction.patterns import any_of

_BANNER = re.compile(any_of("banner"))
_TAG = re.compile(r"\[(?:external|ext|external e-?mail)\]:? *", re.IGNORECASE)
_TRACKER = re.compile(any_of("tracker"))
_PATCH_START = re.compile(r"diff -\S+ |Index: \S+$|--- \S+(?:\t.*)?$|Signed-off-by: ")
_PATCH_LINE = re.compile(
    r"[-+ \t\\@=]|$|(?:diff|index|Index:|new file|deleted file|rename|similarity|RCS file:|retrieving) |[\w-]+: .*@"
)
_TOP = 25


def without_banner(lines: list[str]) -> list[str]:
    """The lines below a gateway's warning, which may be wrapped."""
    start = 0
    for at, line in enumerate(lines[:_TOP]):
        wrapped = at == start > 0 and len(lines[at - 1]) > 55 and (lines[at - 1][-1].isalpha() or line[:1].islower())
        if line and (wrapped or RULE.match(line) or _BANNER.match(line[:300].strip().lower())):
            start = at + 1
        elif line:
            tag = _TAG.match(line)
            return [line[tag.end() :] if tag else line, *lines[at + 1 :]]
    return lines[start:]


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
