"""Reading a message in the light of the turns before it."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

import safetensors

from smartreply.mail.email import Turn
from smartreply.model.context import TURNS, as_turns, in_context
from smartreply.model.layers import Layers, Weights
from smartreply.model.reader import Reader, Reading, load_reader

FILE = Path(__file__).with_name("context.safetensors")
STANDS_ALONE = 40
"""A message of more words is answered for itself."""
REMEMBERED = 512
"""Turns. Each message of a thread brings the earlier ones again."""


class ThreadReader:
    def __init__(self, reader: Reader, weights: Weights, limits: Mapping[str, float]) -> None:
        self.limits, self._reader, self._layers = limits, reader, Layers(weights)
        # By digest, so that no whole text stays in memory.
        self._kept: Callable[[bytes], dict[int, Reading]] = lru_cache(REMEMBERED)(lambda digest: {})

    def in_thread(self, reading: Reading, text: str, turns: Sequence[Turn], windows: int = 1) -> Reading:
        """The newest message's reading, with the fit, doubt, risks and options of what a reply would answer."""
        if not (leaned_on := near(text, turns)):
            return reading
        readings = [*self._readings(turns, len(leaned_on), min(windows, 1)), reading]
        mine = [*(turn.mine for turn in leaned_on), False]
        context = in_context(self._layers, as_turns(readings, mine))
        shares = context.shares[0, -len(readings) :]
        # What the user wrote is no risk to answer.
        theirs = [reading if is_mine else one for is_mine, one in zip(mine, readings, strict=True)]
        risks = {name: float(shares @ [one.risks[name] for one in theirs]) for name in reading.risks}
        asked = int(shares.argmax())
        return replace(
            reading,
            fit=dict(zip(reading.fit, context.fit[0].tolist(), strict=True)),
            risks={name: max(risk, reading.risks[name]) for name, risk in risks.items()},
            doubt=float(shares @ [one.doubt for one in readings]),
            # Options that the user has answered are off the table.
            options=reading.options or (() if any(mine[asked:]) else readings[asked].options),
        )

    def gravest(self, turns: Sequence[Turn]) -> float:
        return max((reading.risks["sensitive"] for reading in self._readings(turns, len(turns))), default=0)

    def _readings(self, turns: Sequence[Turn], count: int, windows: int = 1) -> list[Reading]:
        """Of the last turns. One pass a turn, and one more if the turn with the gravest word is long."""
        gravest = max(turns, key=lambda turn: self._reader.gravity(turn.body), default=None)
        return [self._read(turn.body, windows * (turn is gravest)) for turn in turns[len(turns) - count :]]

    def _read(self, text: str, windows: int) -> Reading:
        kept = self._kept(hashlib.sha256(text.encode()).digest())
        return kept.get(windows) or kept.setdefault(windows, self._reader.read("", text, windows))


def near(text: str, turns: Sequence[Turn]) -> Sequence[Turn]:
    """The turns that may change what fits."""
    return () if len(text.split(maxsplit=STANDS_ALONE)) > STANDS_ALONE else turns[1 - TURNS :]


@cache
def load_thread_reader() -> ThreadReader:
    with safetensors.safe_open(FILE, "numpy") as file:
        weights = {name: file.get_tensor(name) for name in file.offset_keys()}
        return ThreadReader(load_reader(), weights, json.loads(file.metadata()["smartreply"])["limits"])
