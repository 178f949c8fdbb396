"""The pronoun and verb with which a yes or a no echoes a question: "Have the auditors signed?" gives "they have"."""

import re

from smartreply.text.wordlists import people, word_list

_SINGULAR, _PLURAL = ("is", "was", "does", "has"), ("are", "were", "do", "have")
_VERBS = "|".join([*_SINGULAR, *_PLURAL, "am", "did", "had", "will", "would", "can", "could", "should"])
_QUESTION = re.compile(
    rf"(?:^\W*|[,:;.!–—-] |\b(?:and|but|so|also|btw) )({_VERBS})"
    r" ([^?.!,]{1,200})(?:,[^?.!]{0,100})?\?\W*$",
    re.IGNORECASE,
)
_PRONOUNS = {"i": "you", "you": "I", "this": "it", "that": "it", "these": "they", "those": "they"} | {
    same: same for same in ("he", "she", "it", "we", "they", "there")
}
_AGREEING = {("I", "are"): "am", ("I", "were"): "was", ("you", "am"): "are", ("you", "was"): "were"}
_NEGATIVE = {"will": "won't", "can": "can't", "am": "am not"}
_DETERMINERS = ("the", "our", "your", "my", "his", "her", "their", "this", "that", "these", "those", "all")
SUBJECT_WORDS = 3


def echo(ask: str, negated: bool) -> str:
    """ "" if the ask is no yes-or-no question, or if the pronoun would be a guess, as for a name or a trade."""
    if not (question := _QUESTION.search(ask[-400:])):
        return ""
    verb = question[1].lower()
    if not (pronoun := _pronoun(verb, question[2].replace("’", "'").split() or [""])):
        return ""
    verb = _AGREEING.get((pronoun, verb), verb)
    negative = _NEGATIVE.get(verb, f"{verb}n't")
    return f"{pronoun} {negative if negated else verb}"


def _pronoun(verb: str, words: list[str]) -> str:
    first = words[0].lower()
    subject = words[first in _DETERMINERS :][:SUBJECT_WORDS]
    nouns = [word.lower() for word in subject if not word.endswith("'s")]
    # Without "the" or the like, it may be a name.
    is_bare = first not in _DETERMINERS and not first.endswith("'s")
    may_be_person = is_bare or not people().isdisjoint(nouns)
    if first in _PRONOUNS and not (first in ("this", "that") and may_be_person):
        return _PRONOUNS[first]
    if verb in _PLURAL:
        return "" if first in ("any", "either", "both", "u") or {"you", "i", "we"} & {*nouns[:3]} else "they"
    if may_be_person or not nouns:
        # "Your son" says which it is; "your son and Al", "our sister company" and "the man page" do not.
        is_one = first not in ("the", "our", "this", "that") and {"and", "or"}.isdisjoint(words[:4])
        return next((one for one in ("he", "she") if is_one and word_list(one, "people") & {*nouns[:1]}), "")
    if verb in _SINGULAR:
        return "it"
    # "Did" and "will" do not tell the number, and only a noun of one word surely ends the subject.
    plurals = [noun.endswith("s") and not noun.endswith(("ss", "us", "is")) for noun in nouns[:2]]
    return "they" if plurals[0] else "" if any(plurals) else "it"
