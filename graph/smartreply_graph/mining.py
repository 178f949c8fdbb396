"""From frequent sentences to members: wordings that share a canonical form become one reply."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.parquet as pq

from smartreply.errors import SmartReplyError
from smartreply.model.responses import Origin, response_id
from smartreply.text.sentences import sentences
from smartreply.text.tokens import normalize
from smartreply_graph.canonical import canonical_form
from smartreply_graph.display import display_text
from smartreply_graph.members import SEVERAL, Member
from smartreply_graph.parser import load_parser
from smartreply_graph.screening import is_private, objection

if TYPE_CHECKING:
    from spacy.tokens import Doc

_SHORT_TEXT = 200


@dataclass(frozen=True)
class Wording:
    written: str
    parsed: "Doc"
    count: int
    opening_count: int
    senders: int


def read_wordings(preprocessed: Path) -> list[Wording]:
    """The frequent sentences that may be shown, those that open most replies first."""
    rows = [
        row
        for row in _rows(preprocessed / "sentences", "text", "count", "opening_count", "senders")
        if normalize(row["text"])
    ]
    rows.sort(key=lambda row: (-row["opening_count"], -row["count"], row["text"]))
    parses = load_parser().pipe(display_text(row["text"]) for row in rows)
    return [
        Wording(row["text"], parsed, row["count"], row["opening_count"], row["senders"])
        for row, parsed in zip(rows, parses, strict=True)
        if not is_private(parsed)
    ]


def given_members(texts: Mapping[str, str], origin: Origin = "added") -> list[Member]:
    """Members for replies that somebody wrote, by id."""
    parses = load_parser().pipe(texts.values())
    return [Member(id, one.text, canonical_form(one), origin=origin) for id, one in zip(texts, parses, strict=True)]


def gather(given: list[Member], wordings: list[Wording], earlier_ids: Collection[str]) -> list[Member]:
    """Each wording joins the closest reply of its form, or founds one. Earlier founders stay so, and ids last."""
    members = {member.id: member for member in given}
    by_form: dict[str, list[Member]] = defaultdict(list)
    for member in given:
        by_form[member.form].append(member)
    groups: dict[str, list[Wording]] = defaultdict(list)
    for wording in sorted(wordings, key=lambda wording: response_id(wording.parsed.text) not in earlier_ids):
        text, form = wording.parsed.text, canonical_form(wording.parsed)
        id = response_id(text)
        # "I'll call you tomorrow" has the form of "I'll call you", and must not decide its fate.
        fault = objection(wording.parsed, opening_share=1)
        relatives = [other for other in by_form[form] if other.objection == fault and id not in earlier_ids]
        home = members.get(id) or _closest(text, relatives)
        if home is None:
            home = members[id] = Member(
                id, text, form, objection=fault, origin="mined", proposed=wording.senders < SEVERAL
            )
            by_form[form].append(home)
        groups[home.id].append(wording)
    given_ids = {member.id for member in given}
    return [_with_wordings(member, groups[id], mined=id not in given_ids) for id, member in members.items()]


def link_replies(members: list[Member], preprocessed: Path) -> tuple[list[Member], int]:
    """The members with the members that they answered, and the number of training replies."""
    frequent = {normalize(text): member.id for member in members for text in member.variants}
    ids = frequent | {normalize(member.text): member.id for member in members}
    answers: dict[str, set[str]] = defaultdict(set)
    rare: Counter[str] = Counter()  # Seeds that are in the mail, but not among its frequent sentences.
    replies = 0
    for row in _rows(preprocessed / "examples", "split", "anonymized", "reply_anonymized"):
        if row["split"] != "train" or not row["reply_anonymized"]:
            continue
        replies += 1
        opening = normalize("".join(sentences(row["reply_anonymized"][:_SHORT_TEXT])[:1]))
        if reply := ids.get(opening):
            rare[reply] += opening not in frequent
            if len(row["anonymized"]) < _SHORT_TEXT and (message := ids.get(normalize(row["anonymized"]))):
                answers[reply].add(message)
    return [replace(one, answers=sorted(answers[one.id]), count=one.count + rare[one.id]) for one in members], replies


def _closest(text: str, relatives: list[Member]) -> Member | None:
    return max(relatives, key=lambda member: SequenceMatcher(None, member.text, text).ratio(), default=None)


def _with_wordings(member: Member, group: list[Wording], *, mined: bool) -> Member:
    group = sorted(group, key=lambda wording: -wording.opening_count)
    count = sum(wording.opening_count for wording in group)
    fault = objection(group[0].parsed, count / sum(wording.count for wording in group)) if mined else ""
    return replace(member, variants=[wording.written for wording in group], count=count, objection=fault)


def _rows(folder: Path, *columns: str) -> Iterator[dict[str, Any]]:
    for path in sorted(folder.glob("*.parquet")):
        try:
            for batch in pq.ParquetFile(path).iter_batches(batch_size=2048, columns=list(columns)):
                yield from batch.to_pylist()
        except pa.ArrowException as error:
            raise SmartReplyError(f"{path} is damaged; delete {folder.parent} and build again") from error
