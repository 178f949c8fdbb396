"""The response set as the graph made it, before any decision, and its file."""

import io
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from smartreply.atomic import write_atomically
from smartreply.errors import SmartReplyError
from smartreply.model.responses import Polarity

FORMAT = 1
FILE = "set.parquet"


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


@dataclass(frozen=True, eq=False)
class ResponseSet:
    members: list[Member]
    vectors: np.ndarray
    """Sentence embeddings [members, dimension]."""
    replies: int
    """The number of training replies, of which the members' counts are a share."""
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
        if about["format"] != FORMAT:
            raise SmartReplyError(f"{path} has format {about['format']}, and this version reads {FORMAT}; build again")
        return ResponseSet(
            [Member(**row) for row in table.drop_columns("vector").to_pylist()],
            np.stack(table["vector"].to_numpy()),
            about["replies"],
            about["random_seed"],
            {name: Intent(**intent) for name, intent in about["intents"].items()},
            about["seeds"],
        )
    except (pa.ArrowException, OSError, KeyError, TypeError, ValueError) as error:
        raise SmartReplyError(f"{path} is damaged; delete its folder and build again") from error
