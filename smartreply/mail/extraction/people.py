"""Whether some words are a person's name."""

import re
from functools import cached_property

from smartreply.mail.addresses import address, display_name
from smartreply.text.wordlists import word_list

_WORD = re.compile(r"[^\W\d_]+")
_NAME = re.compile(r"[^\W\d_][^\W\d_'’.-]*+(?:[ '’.-]{1,2}[^\W\d_]++){0,4}\.?")
_PARTICLES = frozenset(["van", "von", "de", "der", "den", "da", "di", "la", "le", "del", "bin", "al"])


class Person:
    """Someone known only by a mailbox, such as "Ann Lee <alee@example.com>", which may be empty."""

    def __init__(self, mailbox: str) -> None:
        self._mailbox = mailbox[:300]

    @cached_property
    def words(self) -> list[str]:
        spelt = f"{display_name(self._mailbox)} {address(self._mailbox).partition('@')[0]}"
        return list(dict.fromkeys(_WORD.findall(spelt.lower())))

    def is_called(self, text: str) -> bool:
        """Whether the text is this person's name, a short form of it, or their initials."""
        if len(text) > 40 or not _NAME.fullmatch(text):
            return False
        words = _WORD.findall(text.lower())
        if len(words) > 1 and max(map(len, words)) > 1:
            others = [word for word in words if word not in self.words]
            if len(others) == len(words) or any(len(word) > 1 and is_ordinary(word) for word in others):
                return False
            return not others or is_name_shaped(text)
        word = "".join(words)
        is_short = len(word) > 2 and any(own.startswith(word) for own in self.words)
        return word in self.words or (not is_ordinary(word) and (is_short or self._has_initials(word)))

    def _has_initials(self, letters: str) -> bool:
        initials = [word[0] for word in self.words]
        is_login = any(word.startswith(letters[0] + letters[-1]) for word in self.words)
        return len(letters) <= 3 and ((letters[0] in initials and letters[-1] in initials) or is_login)


def is_ordinary(word: str) -> bool:
    return word in word_list("also_ordinary") or word in word_list("capitalized") or word in word_list("answers")


def is_name_shaped(text: str) -> bool:
    """One to four capitalized words, not all of them ordinary: "Ann van Dijk", but not "Good Work"."""
    if len(text) > 40 or not _NAME.fullmatch(text):
        return False
    words = [word for word in text.split() if word not in _PARTICLES]
    return all(word[0].isupper() for word in words) and not all(is_ordinary(word.lower().strip(".")) for word in words)


def has_given_name(text: str) -> bool:
    """Whether the text is a name that starts with a common given name."""
    first, _, rest = text.lower().partition(" ")
    if rest:
        return first in word_list("given_names") and is_name_shaped(text)
    return first in word_list("given_names") or first in word_list("names_when_alone")
