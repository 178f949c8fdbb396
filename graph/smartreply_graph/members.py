"""The response set as the graph made it, before any decision, and its file."""

import io
import json
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from smartreply.atomic import write_atomically
from smartreply.errors import SmartReplyError
from smartreply.model.responses import Origin, Polarity
from smartreply.text.tokens import normalize
from smartreply_graph.seeds import seed_responses

FORMAT = 2
FILE = "set.parquet"
SEVERAL = 3
"""What so many people wrote gives none of them away."""


@dataclass(frozen=True)
class Intent:
    act: str
    polarity: Polarity


@dataclass(frozen=True)
class Member:
    """A reply, with the other wordings that share its canonical form."""

    id: str
    text: str
    form: str = ""
    variants: list[str] = field(default_factory=list)
    """Its wordings in the mail, the commonest first."""
    count: int = 0
    """How often one of them opens a reply."""
    objection: str = ""
    """Why it cannot stand alone, if so. It then gets no intent."""
    answers: list[str] = field(default_factory=list)
    """The ids of members that it was a reply to."""
    position: list[float] = field(default_factory=list)
    """Its place on the review page's map."""
    intent: str = ""
    score: float = 0.0
    runner_up: str = ""
    runner_up_score: float = 0.0
    root: bool = False
    """Whether its intent spread from it: a seed, or the reply that a discovered intent was drawn around."""
    origin: Origin = "added"
    """It is "bundled", "mined" for a sentence, "answer" for a whole reply that recurs, or "added" by a reviewer."""
    title: str = ""
    """Of an answer."""
    proposed: bool = False
    """Whether it waits for approval, because too few people wrote it or it holds a link, number or name."""
    messages: list[str] = field(default_factory=list)
    """A few of the messages that it answered, masked."""
    answered: bytes = field(default=b"", repr=False)
    """The sentence vectors of messages that it answered, as in a Response."""


@dataclass(frozen=True, eq=False)
class ResponseSet:
    members: list[Member]
    vectors: np.ndarray
    """Sentence embeddings [members, dimension]."""
    replies: int
    """The number of training replies that were mined, of which the members' counts are a share."""
    random_seed: int
    intents: dict[str, Intent] = field(default_factory=dict)
    seeds: dict[str, str] = field(default_factory=dict)
    """The intent of each member that the labels spread from."""


def write_set(found: ResponseSet, folder: Path) -> None:
    """One file, replaced whole, since the review page may be reading it."""
    intents = {name: asdict(intent) for name, intent in found.intents.items()}
    about: dict[str, object] = {"format": FORMAT, "replies": found.replies, "random_seed": found.random_seed}
    about |= {"intents": intents, "seeds": found.seeds}
    table = pa.Table.from_pylist([asdict(member) for member in found.members])
    table = table.append_column("vector", pa.array(list(found.vectors)))
    content = io.BytesIO()
    pq.write_table(table.replace_schema_metadata({"smartreply": json.dumps(about)}), content)
    write_atomically(folder / FILE, content.getvalue())


def require_set(folder: Path) -> Path:
    if not (folder / FILE).is_file():
        raise SmartReplyError(f"{folder.parent} holds no response set; `smartreply build MAIL --out DIR` makes one")
    return folder / FILE


def read_set(folder: Path) -> ResponseSet:
    path = require_set(folder)
    try:
        table = pq.ParquetFile(pa.BufferReader(path.read_bytes())).read()
        about = json.loads(table.schema.metadata[b"smartreply"])
        if about["format"] not in (1, FORMAT):
            raise SmartReplyError(f"{path} has format {about['format']}, and this version reads {FORMAT}; build again")
        members = [Member(**row) for row in table.drop_columns("vector").to_pylist()]
        return ResponseSet(
            members if about["format"] == FORMAT else _from_format_1(members, folder.parent),
            np.stack(table["vector"].to_numpy()),
            about["replies"],
            about["random_seed"],
            {name: Intent(**intent) for name, intent in about["intents"].items()},
            about["seeds"],
        )
    except (pa.ArrowException, OSError, KeyError, TypeError, ValueError) as error:
        raise SmartReplyError(f"{path} is damaged; delete its folder and build again") from error


def _from_format_1(members: list[Member], work: Path) -> list[Member]:
    """It did not say who wrote a mined reply. The table that it was mined from does, while that is there."""
    table = work / "preprocessed" / "sentences" / "all.parquet"
    rows = pq.ParquetFile(table).read(["normalized", "senders"]).to_pylist() if table.is_file() else []
    shared = {row["normalized"] for row in rows if row["senders"] >= SEVERAL}
    bundled = {response.id for response in seed_responses()}

    def upgraded(member: Member) -> Member:
        if member.id in bundled or not member.variants:
            return replace(member, origin="bundled" if member.id in bundled else "added")
        return replace(member, origin="mined", proposed=normalize(member.text) not in shared)

    return list(map(upgraded, members))
