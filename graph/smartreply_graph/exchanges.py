"""The mail that is mined: a bounded sample of the training split's messages with their replies."""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from smartreply.errors import SmartReplyError
from smartreply.model.encoder import load_encoder
from smartreply.text.replies import addressees, bare_reply
from smartreply.text.secrets import holds_secret, masked
from smartreply.text.tokens import tokenize
from smartreply_graph.members import SEVERAL, Member

SAMPLE = 20_000
MESSAGES_ENCODED = 32
MESSAGES_SHOWN = 3
_CHARACTERS_SHOWN = 200


@dataclass(frozen=True)
class Exchange:
    thread: str
    message: str
    reply: str
    """Without its greeting, and without the names that the mail gives away."""
    nameless: str
    """Also without any other word that stands where a name would."""
    names: frozenset[str]


@dataclass(frozen=True)
class Sample:
    exchanges: list[Exchange]
    """In an order that is as good as random, and that more mail does not change."""
    shared: frozenset[str]
    """The normalized sentences that several people wrote. Preprocessing looked for them in all the training mail."""


def read_sample(preprocessed: Path) -> Sample:
    """Only the owners' replies are mined, if there are any: a desk does not want its customers' words."""
    columns = ("id", "thread", "split", "text", "reply", "reply_anonymized", "reader_is_owner")
    pairs = (row for row in _rows(preprocessed / "examples", *columns) if row["split"] == "train" and row["reply"])
    drawn = heapq.nsmallest(SAMPLE, pairs, key=lambda row: (not row.get("reader_is_owner"), row["id"]))
    own = [row for row in drawn if row.get("reader_is_owner")] or drawn
    sentences = _rows(preprocessed / "sentences", "normalized", "senders")
    return Sample(
        list(map(_exchange, own)), frozenset(row["normalized"] for row in sentences if row["senders"] >= SEVERAL)
    )


def with_messages(members: list[Member], uses: Mapping[str, Sequence[Exchange]]) -> list[Member]:
    """The mined members, with the messages that they answered. A message that holds a secret is left out."""
    answered = {id: [use.message for use in own[:MESSAGES_ENCODED]] for id, own in uses.items()}
    texts = [text for text in sorted({text for own in answered.values() for text in own}) if not holds_secret(text)]
    vectors = dict(zip(texts, load_encoder().encode_all(texts).astype("<f2"), strict=True))

    def filled(member: Member) -> Member:
        messages = [text for text in dict.fromkeys(answered.get(member.id, ())) if text in vectors]
        shown = [_excerpt(text) for text in messages[:MESSAGES_SHOWN]]
        return replace(member, messages=shown, answered=b"".join(vectors[text].tobytes() for text in messages))

    return list(map(filled, members))


def _rows(folder: Path, *columns: str) -> Iterator[dict[str, Any]]:
    for path in sorted(folder.glob("*.parquet")):
        try:
            for batch in pq.ParquetFile(path).iter_batches(batch_size=2048, columns=list(columns)):
                yield from batch.to_pylist()
        except pa.ArrowException as error:
            raise SmartReplyError(f"{path} is damaged; delete {folder.parent} and build again") from error


def _exchange(row: dict[str, Any]) -> Exchange:
    reply = row["reply"]
    names = frozenset(tokenize(reply)).difference(tokenize(row["reply_anonymized"]))
    bare = bare_reply(reply, names)
    guessed = addressees(bare)
    return Exchange(row["thread"], row["text"], bare, bare_reply(reply, names | guessed) if guessed else bare, names)


def _excerpt(message: str) -> str:
    """Masked before it is cut, or half a card number would be left."""
    text = " ".join(masked(message[: 10 * _CHARACTERS_SHOWN]).split())
    return text if len(text) <= _CHARACTERS_SHOWN else f"{text[:_CHARACTERS_SHOWN].rsplit(maxsplit=1)[0]} …"
