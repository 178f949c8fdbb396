"""Passwords, card numbers and the like: finding them, and showing mail without them.

Every repetition is bounded or starts only at the start of a word, so time is linear.
"""

import re
from collections.abc import Iterator

from smartreply.text.anonymize import anonymize
from smartreply.text.wordlists import word_list

Span = tuple[int, int]

_KIND = rf"\b(?P<kind>{'|'.join(sorted(word_list('secret_kinds'))).replace('_', '[ _-]?')})(?![^\W\d])"
# "password is ", "PIN for the door: ", "reset your password to "
_HANDS_OVER = re.compile(
    rf"(?P<verb>\b(?:re)?(?:set|changed) (?:\w{{1,20}} ){{1,2}})?{_KIND}"
    r"(?: (?:number|(?:for|to|on|of)(?: [\w'-]{1,30}){1,4}?))??"
    r"(?:(?: is| was|['’]s| will be| remains)(?: now| still| just)?(?: (?:re)?set to)?:?"
    r"| ?[:=]| [-–—]| (?:has been )?(?:reset|changed) to|(?(verb) to|(?!)))(?:\s{1,4}|(?<=[:=]))(?P<value>\S{1,200})",
    re.IGNORECASE,
)
# "PIN 4471", "password 'tulip'", "use Xy7abc as your password", "the password tulip."
_VALUE = r"""(?:[^\s\d]{0,30}\d{3}[^\s]{0,30}|[a-z]{2,30}[!@#$%&*_-]?\d[^\s]{0,30})"""
_BESIDE = (
    re.compile(rf"{_KIND}(?: number)?,? ?#?(?P<value>{_VALUE})", re.IGNORECASE),
    re.compile(rf"(?<!\S)(?P<value>\S{{3,60}}) (?:as|is) (?:the|your|my|our|a) (?:\w{{1,20}} )?{_KIND}", re.IGNORECASE),
    re.compile(
        r"\b(?:use|using|with|try) (?:the )?(?P<kind>pass(?:word|phrase|code)) (?P<value>\S{3,60})", re.IGNORECASE
    ),
)
_BY_SHAPE = re.compile(
    r"(?<![\d-])\d{3}-\d\d-\d{4}(?![\d-])"  # A social security number
    r"|\b[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){3,7}(?: ?[A-Z\d]{1,3})?\b"  # An IBAN
    r"|-----BEGIN [A-Z ]{0,30}PRIVATE KEY[^-]{0,10}-----[^-]*"
    r"|(?<=://)[^\s/:@]{1,99}:[^\s/@]{1,99}(?=@)"  # https://ann:tulip@example.com
    r"|(?<=[?&#])\w{0,20}(?:token|key|secret|pwd|password|sig|signature)=[^\s&{#]{6,}"
    r"|(?<![\w/=#.-])(?:[a-z]{2,6}[_-](?:[a-z]{2,6}[_-])?(?=[a-z]{0,40}\d)[a-zA-Z\d]{20,}|AKIA[A-Z\d]{16}"
    r"|(?=[\w-]{0,40}\d)(?=[\w-]{0,40}[a-z][A-Z])[\w-]{24,})"  # Keys that a machine made
)
_CARD = re.compile(r"(?<![\d+])(?:[2-6]\d{12,18}|[2-6]\d{3}(?:[ .-]\d{4}){3}|3\d{3}[ .-]\d{6}[ .-]\d{4,5})(?!\d)")
_PLACEHOLDER = re.compile(r"[{<\[]|#\{|\*+$|https?://|www\.")
_SENTENCE_END = re.compile(r"[.!?](?!\S)|\n|$")
_STREET = re.compile(
    rf"\b\d{{1,5}}[a-z]?,? (?:[A-Z][\w'.-]{{0,30}} ){{1,3}}(?i:{'|'.join(sorted(word_list('streets')))})\b"
)


def holds_secret(text: str) -> bool:
    """Whether the text gives a secret away. Speaking of one does not, nor does a link, price or phone number."""
    return any(_secrets(text))


def masked(text: str) -> str:
    """Mail as a page or report may show it: with placeholders for secrets, numbers, addresses, links and names."""
    parts, shown = [], 0
    for start, end in sorted(_secrets(text)):
        if start >= shown:
            parts += [text[shown:start], "<secret>"]
        shown = max(shown, end)
    return anonymize(_STREET.sub("<address>", "".join([*parts, text[shown:]])))


def _secrets(text: str) -> Iterator[Span]:
    yield from (match.span() for match in _BY_SHAPE.finditer(text))
    yield from (match.span() for match in _CARD.finditer(text))
    for match in _HANDS_OVER.finditer(text):
        if _is_secret(match):
            # A passphrase has several words.
            end = _SENTENCE_END.search(text, match.end() - 1, match.end() + 200)
            yield match.start("value"), end.start() if end else match.end()
    for pattern in _BESIDE:
        yield from (match.span("value") for match in pattern.finditer(text) if _is_secret(match))


def _is_secret(match: re.Match[str]) -> bool:
    """Not so "your PIN is blocked", "the code is on the box" and "discount code: SAVE10"."""
    before = match.string[max(0, match.start("kind") - 20) : match.start("kind")].lower().split()
    value = match["value"].strip(".,;:!?()\"'“”‘’").lower().replace("’", "'")
    if not value or _PLACEHOLDER.match(value) or not word_list("public_codes").isdisjoint(before[-1:]):
        return False
    if re.fullmatch(r"[a-z'-]+", value):
        # Of bare "code" and "key" too much else is said, so only a last word can be the thing itself.
        goes_on = match["value"][-1].isalpha() and re.match(r" \w", match.string[match.end() : match.end() + 2])
        is_vague = match["kind"].lower() in ("code", "key", "secret", "login", "token", "combination")
        is_said_of_it = value in word_list("said_of_secrets") or re.fullmatch(r".{3,}(?:ed|ly|ble)|.+-sensitive", value)
        return not (is_said_of_it or (is_vague and goes_on))
    return not re.fullmatch(r"\d\d?(?:-\w+)?|[$€£][\d.,]+", value)  # "4 digits", "8-20 characters"
