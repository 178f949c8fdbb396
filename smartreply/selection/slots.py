"""Days, dates and times that the sender offered to choose from."""

import re

from smartreply.text.sentences import sentences

_DAY = r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:mon|tues?|weds?|thu(?:rs?)?|fri|sat|sun)\b(?:\.(?= \d))?)"
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t(?:ember)?)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_NTH = r"(?:3[01]|[12]\d|0?[1-9])"
_ENDING = r"(?:st|nd|rd|th)"
# "12 March", "March 12th", "the 12th", "3/12"
_DATE = (
    rf"(?:(?:the )?{_NTH}{_ENDING}? (?:of )?{_MONTH}|{_MONTH}\.? (?:the )?{_NTH}{_ENDING}?\b(?!:)"
    rf"|(?:the )?{_NTH}{_ENDING}\b|{_NTH}/{_NTH}\b(?:/\d{{2,4}})?)"
)
_HOUR = r"(?:2[0-3]|1\d|0?\d)"
_MERIDIEM = r" ?(?:[ap]m\b|[ap]\.m\.|o'clock)"
# "2pm", "9:30", "9.30 am", "noon", "half past two"
_TIME = (
    rf"(?:{_HOUR}(?:[:.][0-5]\d)?{_MERIDIEM}|{_HOUR}:[0-5]\d\b|noon\b|midday\b)"
    r"(?: (?-i:[ECMP][SD]?T|UTC|GMT|BST|CES?T)\b)?"
)
_BARE_HOUR = rf"{_HOUR}(?:\.[0-5]\d)?\b(?![%/:]|[.,]\d)"
_PART = r"(?:morning|afternoon|evening|night|lunchtime)\b"
_NAMED = (
    rf"(?:(?:this |next )?{_DAY}(?:,? {_DATE})?|{_DATE}|today\b|tomorrow\b|tonight\b"
    rf"|(?:this|next|the following) (?:week(?:end)?\b|{_PART}))"
)
_SPAN = rf"(?:(?:{_TIME}|{_BARE_HOUR}) ?[-–] ?)?"
_OPTION = re.compile(
    rf"(?<![\w$£€#/:.-])(?:(?P<day>{_NAMED})(?: {_PART})?(?:,? (?:at |@ ?|from )?{_SPAN}{_TIME}| at {_BARE_HOUR}"
    rf"| \({_SPAN}{_TIME}\)| [ap]m\b| (?:after|before) (?:lunch|work|school|{_TIME}|{_BARE_HOUR}))?"
    rf"|{_SPAN}{_TIME}(?: (?:on )?{_NAMED})?|(?:the )?{_PART}|(?P<bare>{_BARE_HOUR})(?: (?:on )?{_NAMED})?)",
    re.IGNORECASE,
)
# "Tuesday or Wednesday", "Tuesday, or would Wednesday", "Tuesday or, failing that, on Wednesday"
_OR = re.compile(r"(?:[^.!?]{0,30}?\W)?(?:or|otherwise)\b,?(?: [a-z',]+){0,8} | ?/ ?", re.IGNORECASE)
_COMMA = re.compile(r", (?:on |at )?")
_AND = re.compile(r",? (?:and|&) (?:on |at )?", re.IGNORECASE)
_OFFERS_ALL = re.compile(r"\b(?:which|either|pick|choose|prefer|options?|slots?|openings?)\b", re.IGNORECASE)
# "I can't do Monday or Tuesday", "Did it ship Monday or Tuesday?"
_NOT_ON_OFFER = re.compile(
    r"(?:n't|\b(?:not|cannot|neither|except|unavailable|busy|away|did|was|were|last|(?:'m|am|'re|be) (?:out|off)))\b"
    r"(?:(?: (?:be|really|actually|going to))* free\b)?"
    r"(?:(?!\b(?:but|so|about|could|can|would|instead|free)\b)[^,;:])*$",
    re.IGNORECASE,
)
# "2 or 3 people" and "version 2 or 3" count things; "at 2 or 3" and "would 2 or 3 work" tell the time.
_AFTER_HOUR = re.compile(
    r"\W*$|[,.?!;)]| [-–—(]| (?:or|and|works?|suits?|is|be|better|ok(?:ay)?|good|for|on|in|if|then|instead|this|to)\b",
    re.IGNORECASE,
)
_BEFORE_HOUR = re.compile(
    r"(?:^|[,:–—-]|\b(?:at|do|say|it|about|around|is|does|would|either|for|prefer|you|be))\W*$", re.IGNORECASE
)
_ASKS_TO_CHOOSE = re.compile(
    r"\b(?:which(?:ever)? (?:\w+ )?(?:would|do you|suits|works|is (?:better|best|easier))|(?:me|know) which"
    r"|(?:you|your) (?:pick|choose|choice)|alternatively|either of)\b|[.?] Or\b",
    re.IGNORECASE,
)
_DEFINITE = re.compile(rf"\d|\b{_DAY}|tomorrow", re.IGNORECASE)
_LIST_MARK = re.compile(r"(?:[-*•]|\(?\w[.)])\s+")
LONGEST_SENTENCE = 400


def offered_times(text: str) -> list[str]:
    """The alternatives of the last offer, as the sender wrote them. Fewer than two is no offer."""
    text = text.replace("’", "'")
    ruled_out: set[str] = set()
    for sentence in reversed(sentences(text)):
        run = _alternatives(sentence, bool(_OFFERS_ALL.search(text))) if len(sentence) <= LONGEST_SENTENCE else []
        if run and _NOT_ON_OFFER.search(sentence[: run[0].start()]):
            ruled_out.update(match[0].lower() for match in run)
        elif options := _distinct([option for option in _spelt(run) if option.lower() not in ruled_out]):
            return options
    return _listed(text) or _scattered(text, ruled_out)


def mentions_time(text: str) -> bool:
    return bool(_OPTION.search(text))


def _alternatives(sentence: str, and_offers: bool) -> list[re.Match[str]]:
    """The sentence's last run of times that are joined as alternatives."""
    matches = [
        match for match in _OPTION.finditer(sentence) if not match["bare"] or _AFTER_HOUR.match(sentence, match.end())
    ]
    for place in reversed(range(1, len(matches))):
        between = sentence[matches[place - 1].end() : matches[place].start()]
        if not (_OR.fullmatch(between) or (and_offers and _AND.fullmatch(between))):
            continue
        first = place - 1
        while first and re.fullmatch(
            rf"{_COMMA.pattern}|,? or ", sentence[matches[first - 1].end() : matches[first].start()]
        ):
            first -= 1
        run = matches[first : place + 1]
        if not all(match["bare"] for match in run) or _BEFORE_HOUR.search(sentence[: run[0].start()]):
            return run
    return []


def _spelt(run: list[re.Match[str]]) -> list[str]:
    """In "Friday at 6 or 8", the day belongs to both."""
    options = [match[0] for match in run]
    if run and run[0]["day"] and all(re.fullmatch(f"{_TIME}|{_BARE_HOUR}", later, re.I) for later in options[1:]):
        options[0] = options[0].rpartition(" at ")[2]
    return options


def _listed(text: str) -> list[str]:
    """Options on lines of their own."""
    lines = (_LIST_MARK.sub("", line.strip(), count=1).removesuffix(" or").rstrip(",;") for line in text.splitlines())
    return _distinct([line for line in lines if (match := _OPTION.fullmatch(line)) and not match["bare"]])


def _scattered(text: str, ruled_out: set[str]) -> list[str]:
    """ "Monday is free. So is Friday. Which suits you?" names just two days or just two times, and asks to choose."""
    if not _ASKS_TO_CHOOSE.search(text):
        return []
    found = [
        match
        for sentence in sentences(text)
        for match in _OPTION.finditer(sentence[:LONGEST_SENTENCE])
        if _DEFINITE.search(match[0]) and not match["bare"] and not _NOT_ON_OFFER.search(sentence[: match.start()])
    ]
    for is_day in (True, False):
        options = _distinct([m[0] for m in found if bool(m["day"]) == is_day and m[0].lower() not in ruled_out])
        if len(options) == 2:
            return options
    return []


def _distinct(options: list[str]) -> list[str]:
    spelt = (option if option.lower().endswith(".m.") else option.rstrip(".") for option in options)
    unique = list({option.lower(): option for option in spelt}.values())
    return unique if len(unique) > 1 else []
