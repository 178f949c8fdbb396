"""Where the headers of a raw message end, if it has any, and what they say."""

import re

from fast_mail_parser import ParseError, PyAddress, parse_email

from smartreply.errors import SmartReplyError
from smartreply.mail.charsets import to_text
from smartreply.mail.limits import MAX_ENTRIES, MAX_HEADER_CHARACTERS, check_limit

# Nobody types these; the others may as well open a line of a note: "Date: Friday".
_TRANSPORT = rb"received|return-path|delivered-to|message-id|mime-version|content-(?:type|transfer-encoding)"
_KNOWN = _TRANSPORT + rb"|from|to|cc|subject|date|reply-to|in-reply-to|references|auto-submitted|precedence"
_KNOWN += rb"|(?:x|list|content)-[\w-]+"
_TRANSPORT_FIELD, _KNOWN_FIELD, _MESSAGE_FIELD = (
    re.compile(rb"^(?:%s)[ \t]*:" % names, re.IGNORECASE | re.MULTILINE)
    for names in (_TRANSPORT, _KNOWN, _TRANSPORT + rb"|subject|from(?=:.*@)")
)
_FIELD = re.compile(rb"[\w.'*$#-]+[ \t]*:(?!//)")
_BLANK_LINE = re.compile(rb"\n\r?\n")
# The line that is neither a field nor the rest of one. A parameter goes on even without its indent.
_STRAY_LINE = re.compile(rb"\n(?<!;\n)(?<!;\r\n)(?![ \t]|%s)" % _FIELD.pattern)
_UNINDENTED = re.compile(rb"\n(?![ \t]|%s)" % _FIELD.pattern)


def split_message(raw: bytes) -> tuple[bytes, bytes]:
    """The headers and the body. Text that only opens like a header, as "Note: at 10:30" does, is all body."""
    head, body = split_part(raw)
    # An mbox's postmark or an export's title may stand above the headers.
    if not head:
        head, body = split_part(raw.partition(b"\n")[2])
        is_message = _TRANSPORT_FIELD.search(head) or (raw.startswith(b"From ") and _MESSAGE_FIELD.search(head))
    else:
        is_message = _MESSAGE_FIELD.search(head) or (_KNOWN_FIELD.search(head) and _BLANK_LINE.match(raw, len(head)))
    return (head, body) if is_message else (b"", raw)


def split_part(raw: bytes) -> tuple[bytes, bytes]:
    """The headers run to the empty line. Where that is missing, they end at the first line after the last known one."""
    if not _FIELD.match(raw):
        return b"", raw.removeprefix(b"\r").removeprefix(b"\n")
    blank = _BLANK_LINE.search(raw, 0, MAX_HEADER_CHARACTERS + 3)
    end, start = blank.span() if blank else (len(raw), len(raw))
    if stray := _STRAY_LINE.search(raw, 0, min(end, MAX_HEADER_CHARACTERS)):
        known = [field.start() for field in _KNOWN_FIELD.finditer(raw, stray.end(), min(end, MAX_HEADER_CHARACTERS))]
        if stray := _STRAY_LINE.search(raw, known[-1], end) if known else stray:
            # Below several headers and above the empty line, one line without a capital is the last header's rest.
            rest = raw[stray.end() : end]
            if b"\n" in rest or rest[:1].isupper() or start == len(raw) or raw.count(b"\n", 0, end) < 3:
                end, start = stray.span()
    check_limit(end, MAX_HEADER_CHARACTERS, "characters in headers")
    return raw[:end], raw[start:]


def read_headers(head: bytes) -> dict[str, str]:
    """The first value of each header, by lower-case name."""
    if not head:
        return {}
    check_limit(head.count(b"=?"), MAX_ENTRIES, "encoded words in headers")
    try:
        mail = parse_email(to_text(_UNINDENTED.sub(b"\n ", head)) + "\n\n", mode="metadata")
    except ParseError as error:
        raise SmartReplyError(f"not a readable message: {error}") from error
    headers = {name.lower().rstrip(): values[0] for name, values in reversed(mail.headers.items())}
    if b"=?" in head:
        # Once it is decoded, nothing shows that "Müller, Ann" is one name.
        for name, people in (("to", mail.to), ("cc", mail.cc)):
            if any(mark in (person.display_name or "") for person in people for mark in ",;"):
                headers[name] = ", ".join(map(_quoted, people))
    return headers


def _quoted(person: PyAddress) -> str:
    name = (person.display_name or "").replace('"', "")
    return f'"{name}" <{person.address}>' if name else person.address
