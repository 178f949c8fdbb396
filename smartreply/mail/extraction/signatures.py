"""Sign-offs, names and signatures that no delimiter announces."""

import re
from itertools import dropwhile

from smartreply.mail.extraction.footers import POSTSCRIPT, RULE, without_trailing_rules
from smartreply.mail.extraction.patterns import WORDINGS, any_of
from smartreply.mail.extraction.people import Person, has_given_name, is_name_shaped, is_ordinary

_SIGN_OFF = re.compile(rf"(?:{any_of('closing')}|({any_of('thanks')}))(?:$|\s*+([,.!;-]++)\s*+)", re.IGNORECASE)
_CLOSING = re.compile(any_of("closing"), re.IGNORECASE)
_BETWEEN_LANGUAGES = re.compile(r",? ?[/|•] ?|, | - ")
_CONTACT = re.compile(r"\w@\w|https?://|www\.|\d[\d ().-]{6,20}\d{3}|\b(?:x|ext\.? ?)\d[\d-]{2}| \| ")
_ROLE = re.compile(rf"\b{any_of('role')}\b")
_SENTENCE_WORDS = frozenset(WORDINGS["sentence_word"])
_AFTER_NAME = re.compile(r"\s*[,|<(/–—]|\s+-\s|\s{2,}|\t|\s+(?:x|ext\.? ?)?\d")
# The last words of the last line: "Done.  DF", "Thanks, Kay"
_TRAILING = re.compile(
    r"(?:([.?!)])\s++(?:-++ ?)?|,\s++|\s?-++\s++|\s-++|\s\s++|(?<=[Tt]hanks) )([^\W\d_]++(?: [^\W\d_]++)?)(\.?)$"
)
_LONGEST = 20


def split_signature(lines: list[str], sender: Person) -> tuple[list[str], str]:
    """The lines without sign-off and signature, and the name that was signed. A postscript stays."""
    filled = [at for at, line in enumerate(lines) if line]
    end = next((at for at in filled[1:][-_LONGEST:] if POSTSCRIPT.match(lines[at])), len(lines))
    message, signed = _split(lines[:end], [at for at in filled if at < end], sender)
    message = without_trailing_rules(message)
    if message:
        message[-1], name = _without_trailing_name(message[-1], sender)
        signed = signed or name
    return [*message, "", *lines[end:]], signed


def _split(lines: list[str], filled: list[int], sender: Person) -> tuple[list[str], str]:
    """Climb from the bottom while the lines could be a signature, and cut at the highest that starts one."""
    filled = _above_motto(lines, filled, sender)
    cut, signed = filled[-1] + 1 if filled else 0, ""
    bottom = cut
    below: list[str] = []
    for at in reversed(filled[-_LONGEST:]):
        line = _in_one_language(lines[at].strip())
        sign_off = _SIGN_OFF.match(line)
        name = line[sign_off.end() :] if sign_off else ""
        if sign_off and (not name or sender.is_called(name.rstrip(".")) or (not sign_off[1] and is_name_shaped(name))):
            if below and not name and not _may_be_name(below[-1], sender) and cut == bottom and sign_off[1]:
                break
            signed = name or signed or (below[-1] if below and is_name_shaped(below[-1]) else "")
            # "Thanks!" is meant; "Thanks," is a formula, unless it is all there is.
            is_meant = at == filled[0] or (sign_off[1] and (sign_off[2] or ",")[0] in ".!")
            thanks = [line[: sign_off.end()].rstrip()] if is_meant else []
            is_second = at > filled[0] + 1 and _CLOSING.fullmatch(lines[at - 1].strip(" ,/"))
            return lines[: at - bool(is_second)] + thanks, signed
        if at == filled[0]:
            break
        above = lines[at - 1] or next(lines[n] for n in range(at - 1, -1, -1) if lines[n])
        name = _signed_name(line, above, below, sender)
        # Another name starts an address, if the sender signs below it or a sentence leads right into it.
        leads_in = below and sender.words and lines[at - 1].endswith(".") and not has_given_name(name)
        is_address = name and (leads_in or sender.is_called(signed)) and not sender.is_called(name)
        if name and not is_address and not _is_announced(lines, at):
            cut, signed = at, name
        elif RULE.match(line) and any(map(_CONTACT.search, below)):
            cut = at
        elif _is_sentence(line):
            break
        below.append(line)
    return lines[:cut], signed


def _in_one_language(line: str) -> str:
    """Of "Med vänlig hälsning / Best regards", the half that is known."""
    halves = [*filter(None, _BETWEEN_LANGUAGES.split(line.rstrip(",")))] if len(line) < 90 else []
    known = [half for half in halves if _SIGN_OFF.fullmatch(half)] if len(halves) > 1 else []
    is_pair = known and {*"/|•"} & {*line} and not any(_is_sentence(half) for half in halves if half not in known)
    return known[0] if is_pair or (known == halves != [] and all(map(_CLOSING.fullmatch, known))) else line


def _above_motto(lines: list[str], filled: list[int], sender: Person) -> list[int]:
    """Under a signed name, even sentences are signature: past a rule, or in one block with contact details."""
    for n in range(max(1, len(filled) - _LONGEST), len(filled) - 1):
        at, last = filled[n], filled[-1]
        if len(lines[at]) > 40 or lines[at][-1] in ".,:?":
            continue
        closing, name = lines[filled[n - 1]].strip(), lines[at].strip("- \t")
        is_block = last - at == len(filled) - 1 - n and (not lines[at - 1] or closing.endswith(","))
        if not (RULE.match(lines[filled[n + 1]]) or (is_block and " " in name and _CONTACT.search(lines[last][:300]))):
            continue
        is_signed = sender.is_called(name) or (_SIGN_OFF.fullmatch(closing) and is_name_shaped(name))
        if is_signed and not closing.endswith(":"):
            return filled[: n + 1]
    return filled


def _is_announced(lines: list[str], at: int) -> bool:
    """Whether the line is among a few short ones that follow a colon, as in a list of guests or an address."""
    above = lines[max(0, at - 8) : at][::-1]
    for line in dropwhile(lambda line: 0 < len(line) < 40 and line[-1] not in ":.?!", above):
        if line:
            return line.endswith(":")
    return False


def _signed_name(line: str, above: str, below: list[str], sender: Person) -> str:
    """The name that starts a signature at this line, or ""."""
    if len(line) > 120:
        return ""
    bare = line.lstrip("-~/*_–— ").rstrip("*_ -")
    name = _AFTER_NAME.split(bare[:80], maxsplit=1)[0]
    if not name or name.count(" ") > 3 or (name != bare and _is_sentence(line)):
        return ""
    if sender.is_called(name):
        return name
    if not below:
        is_listed = line[0] in "-*" and above.lstrip().startswith(line[0])
        is_name = has_given_name(name.rstrip(".")) or (above[-1] in ".?!" and _is_unknown_name(name, sender))
        return name if name == bare and is_name and not is_listed else ""
    if not is_name_shaped(name) or not (" " in name or has_given_name(name)):
        return ""
    details = sum(bool(_CONTACT.search(text) or _ROLE.search(text.lower())) for text in [*below, bare[len(name) :]])
    return name if details >= (1 if has_given_name(name) else 2) else ""


def _is_unknown_name(word: str, sender: Person) -> bool:
    """A last word that stands alone is a name or initials, unless it looks like "Thoughts" or "Shipped"."""
    is_shaped = word.isalpha() and (word.istitle() or _may_be_initials(word, sender))
    return is_shaped and not is_ordinary(word.lower()) and not word.endswith(("ing", "ed", "ly", "ts"))


def _may_be_initials(word: str, sender: Person) -> bool:
    """Letters that do not fit the sender's name are a word, such as "CSV". An address may give only half the name."""
    initials = {name[0] for name in sender.words}
    is_shaped = word.isascii() and (len(word) == 2 or (len(word) == 3 and word.isupper()))
    if not initials:
        return is_shaped and len(word) == 2
    return is_shaped and word[-1].lower() in initials and sum(len(name) > 1 for name in sender.words) < 2


def _may_be_name(line: str, sender: Person) -> bool:
    return is_name_shaped(line) or sender.is_called(line) or (line.isalpha() and not is_ordinary(line.lower()))


def _is_sentence(line: str) -> bool:
    words = line[:300].lower().replace(",", " ").split()
    telling = not _SENTENCE_WORDS.isdisjoint(words)
    if _CONTACT.search(line[:300]):
        return telling and len(words) > 3
    if line.endswith("?") or (telling and not line.istitle()):
        return True
    return sum(word[0].islower() for word in line[:300].split()) > (0 if line[-1] in ".!" else 4)


def _without_trailing_name(line: str, sender: Person) -> tuple[str, str]:
    top = max(0, len(line) - 40)
    trailing = _TRAILING.search(line, top)
    if not trailing:
        return line, ""
    stop, name, final_stop = trailing.groups()
    before = line[: trailing.start()]
    if before.endswith(("Mr", "Mrs", "Ms", "Dr")):
        return line, ""
    if is_ordinary(name.lower()) and not (stop and name.istitle() and name.lower() in sender.words):
        return line, ""
    is_other = stop and not final_stop and (has_given_name(name) or _may_be_initials(name, sender))
    # After a comma, only "Thanks, Kay" signs: "Ask our lawyer, Kay" does not.
    may_sign = stop or trailing[0][0] != "," or before.lower().endswith(("thanks", "thank you", "regards", "thx"))
    if before.strip() and ((may_sign and sender.is_called(name)) or is_other):
        return before + (stop or ""), name
    return line, ""
