"""From the replies' sentences to members: those that recur, in the same words or in others."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from smartreply.model.encoder import load_encoder
from smartreply.model.responses import Origin, response_id
from smartreply.text.privacy import is_profane, is_shareable, mentions_secret
from smartreply.text.secrets import holds_secret
from smartreply.text.sentences import sentences
from smartreply.text.tokens import normalize, tokenize
from smartreply_graph.canonical import canonical_form, spelt_out, stance
from smartreply_graph.display import display_text
from smartreply_graph.exchanges import Exchange, Sample
from smartreply_graph.members import SEVERAL, Member
from smartreply_graph.neighbours import PARAPHRASE, neighbours
from smartreply_graph.parser import load_parser
from smartreply_graph.screening import MAX_WORDS, is_private, objection, plain_objection
from smartreply_graph.words import stems

SAME_FORM_COSINE = 0.7
"""Wordings of one canonical form are one reply if they are this close."""
_SHORT_MESSAGE = 200


@dataclass
class Wording:
    written: str
    is_shared: bool
    """Whether several people wrote it."""
    count: int = 0
    opening_count: int = 0
    uses: list[Exchange] = field(default_factory=list)

    @property
    def threads(self) -> set[str]:
        return {use.thread for use in self.uses}

    @property
    def recurs(self) -> bool:
        return self.is_shared or len(self.threads) >= SEVERAL


class Vectors(dict[str, np.ndarray]):
    """Sentence embeddings by text, each made once."""

    def of(self, texts: Iterable[str]) -> np.ndarray:
        texts = list(texts)
        new = [text for text in dict.fromkeys(texts) if text not in self]
        self.update(zip(new, embed(new), strict=True))
        return np.array([self[text] for text in texts], np.float32)


def embed(texts: Iterable[str]) -> np.ndarray:
    return load_encoder().encode_all(list(map(spelt_out, texts)))


def given_members(texts: Mapping[str, str], origin: Origin = "added") -> list[Member]:
    """Members for replies that somebody wrote, by id."""
    parses = load_parser().pipe(texts.values(), disable=["ner"])
    return [Member(id, one.text, canonical_form(one), origin=origin) for id, one in zip(texts, parses, strict=True)]


def tally(sample: Sample, known: Collection[str]) -> dict[str, Wording]:
    """The sample's promising sentences and those with `known` ids, by the text that they are shown with."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    wordings: dict[str, Wording] = {}
    for use in sample.exchanges:
        # The answer to "What is the password?" looks as harmless as any word.
        if mentions_secret(use.message) or mentions_secret(use.reply) or holds_secret(use.reply):
            continue
        for index, sentence in enumerate(dict.fromkeys(sentences(use.nameless))):
            words = sentence.split()
            # A lone word further down is often a name.
            if len(words) <= MAX_WORDS and (index == 0 or len(words) > 1):
                key = normalize(sentence)
                spellings[key][sentence] += 1
                wording = wordings.setdefault(key, Wording(sentence, key in sample.shared))
                wording.written = spellings[key].most_common(1)[0][0]
                wording.uses.append(use)
                wording.count += 1
                wording.opening_count += index == 0
    ranked = sorted(wordings.items(), key=lambda item: (-item[1].opening_count, -item[1].count, item[0]))
    shown: dict[str, Wording] = {}
    for key, one in ranked:
        if key.strip("? "):
            shown.setdefault(display_text(one.written), one)
    return {
        text: one
        for text, one in shown.items()
        if (one.recurs or response_id(text) in known or _is_plain(text, one)) and _is_decent(text)
    }


def recurring(candidates: dict[str, Wording], known: Collection[str], vectors: Vectors) -> dict[str, Wording]:
    """Those that are `known`, or that several threads hold, in these words or in others."""
    by_stance = defaultdict(list)
    for text in candidates:
        by_stance[stance(text)].append(text)
    threads = {text: one.threads for text, one in candidates.items()}
    paraphrased = {
        text
        for texts in by_stance.values()
        for text, near in zip(texts, neighbours(vectors.of(texts), SEVERAL, PARAPHRASE), strict=True)
        if len(threads[text].union(*(threads[texts[other]] for other, _ in near))) >= SEVERAL
    }
    return {
        text: one for text, one in candidates.items() if one.recurs or text in paraphrased or response_id(text) in known
    }


def gather(
    given: list[Member], wordings: dict[str, Wording], earlier: Collection[str], vectors: Vectors
) -> list[tuple[Member, list[Exchange]]]:
    """Each wording joins the closest reply of its form, or founds one. Earlier founders stay so, and ids last."""
    members = {member.id: member for member in given}
    by_form: dict[str, list[Member]] = defaultdict(list)
    for member in given:
        by_form[member.form].append(member)
    groups: dict[str, list[Wording]] = defaultdict(list)
    texts = sorted(wordings, key=lambda text: (response_id(text) not in earlier, not wordings[text].is_shared))
    for parsed in load_parser().pipe(texts):
        text, wording, form = parsed.text, wordings[parsed.text], canonical_form(parsed)
        id, fault, private = response_id(text), objection(parsed), is_private(parsed)
        if id not in members and (fault or private) and not wording.recurs:
            continue
        # "I'll call you tomorrow" has the form of "I'll call you", and must not decide its fate.
        relatives = [other for other in by_form[form] if other.objection == fault and id not in earlier and not private]
        home = members.get(id) or _closest(text, relatives, vectors)
        if home is None:
            proposed = private or not wording.is_shared
            home = members[id] = Member(id, text, form, objection=fault, origin="mined", proposed=proposed)
            by_form[form].append(home)
        groups[home.id].append(wording)
    return [
        (_with_wordings(member, groups[id]), [use for wording in groups[id] for use in wording.uses])
        for id, member in members.items()
    ]


def link_replies(found: list[tuple[Member, list[Exchange]]]) -> list[Member]:
    """The members, each with the members that it answered."""
    ids = {normalize(text): member.id for member, _ in found for text in (*member.variants, member.text)}

    def answered(uses: list[Exchange]) -> list[str]:
        messages = Counter(normalize(use.message) for use in uses if len(use.message) < _SHORT_MESSAGE)
        return sorted({ids[message] for message in messages if message in ids})

    return [replace(member, answers=answered(uses)) for member, uses in found]


def _is_decent(text: str) -> bool:
    return not (holds_secret(text) or any(map(is_profane, tokenize(text))))


def _is_plain(text: str, wording: Wording) -> bool:
    """Whether a rare wording is worth the encoder's time. One with a name or number is true of its own mail only."""
    is_whole = not wording.written.endswith(("..", "…", ",", ":")) and wording.written[0].isalpha()
    return (
        is_whole
        and not plain_objection(text, wording.opening_count / wording.count)
        and all(is_shareable(text, use.names) for use in wording.uses)
    )


def _closest(text: str, relatives: list[Member], vectors: Vectors) -> Member | None:
    """One may add a modifier to the other, but not swap it: "your order number" is not "your account number"."""
    own = stems(text)
    relatives = [member for member in relatives if own <= stems(member.text) or own >= stems(member.text)]
    if not relatives:
        return None
    cosines = vectors.of(member.text for member in relatives) @ vectors[text]
    return relatives[cosines.argmax()] if cosines.max() >= SAME_FORM_COSINE else None


def _with_wordings(member: Member, group: list[Wording]) -> Member:
    group = sorted(group, key=lambda wording: -wording.opening_count)
    count = sum(wording.opening_count for wording in group)
    fault = member.objection
    if member.origin == "mined" and not fault:
        fault = plain_objection(member.text, count / sum(wording.count for wording in group))
    return replace(member, variants=[wording.written for wording in group], count=count, objection=fault)
