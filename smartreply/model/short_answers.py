"""Grammar that the reader need not learn: which bare yes and no agree with the question."""

from dataclasses import replace

from smartreply.model.reader import Reading
from smartreply.text.ask import find_ask, questions
from smartreply.text.echo import echo

ECHOING = "yes_echo", "no_echo"
SAYING = {
    "": ("yes", "no"),
    "it is": ("yes_it_is", "no_it_isnt"),
    "I do": ("yes_i_do", "no_i_dont"),
    "I did": ("yes_i_did", "no_i_didnt"),
    "I have": ("yes_i_have", "no_i_havent"),
    "I am": ("yes_i_am", "no_im_not"),
}
"""The reader's kinds, by the pronoun and verb in them."""
ECHO_FITS = 0.55
"""How often the labels of validation mail allow a bare answer to a question that can be echoed."""
_NONE = {kind: 0.0 for pair in (ECHOING, *SAYING.values()) for kind in pair}


def agreeing(reading: Reading, text: str) -> Reading:
    """Several questions get no bare answer. One about a third party gets the two that echo it, and no other."""
    if len(questions(text)) > 1:
        return replace(reading, fit={**reading.fit, **_NONE})
    words = echo(find_ask(text), negated=False)
    if not words or words.startswith(("I ", "you ", "we ")):
        return reading
    fit = max(ECHO_FITS, *(reading.fit[kind] for kind in _NONE))
    return replace(reading, fit={**reading.fit, **_NONE, **dict.fromkeys(SAYING.get(words, ECHOING), fit)})
