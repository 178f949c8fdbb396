"""Training examples on disk, so that one shard at a time is in memory."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from smartreply.terminal import note
from smartreply_pipelines.training.examples import Examples, Labeller

SHARD = 4_096
BATCH = 64
LEAST_STARTER = 700
"""Each shard is mixed with at least this much starter mail, however many shards share the corpus."""

Selector = Callable[[Examples], np.ndarray]


def write_shards(rows: Iterable[dict[str, Any]], labeller: Labeller, folder: Path) -> list[Path]:
    files: list[Path] = []
    rows, done = iter(rows), 0
    while shard := list(islice(rows, SHARD)):
        files.append(folder / f"{len(files):06}.safetensors")
        labeller.real_examples(shard).save(files[-1])
        done += len(shard)
        note(f"Encoded {done:,} training messages")
    return files


@dataclass(frozen=True)
class Stream:
    """The user's shards, each mixed with starter mail."""

    starter: Examples
    shards: Sequence[Path] = ()

    def epoch(self, wanted: Selector, random: np.random.Generator) -> Iterator[Examples]:
        """Full batches of the wanted examples, shuffled. Every epoch has the same number."""
        starter = self.starter.take(wanted(self.starter))
        share = min(len(starter), max(len(starter) // max(len(self.shards), 1), LEAST_STARTER))
        for number in random.permutation(len(self.shards)) if self.shards else [None]:
            parts = [starter.take(random.permutation(len(starter))[:share])]
            if number is not None:
                shard = Examples.load(self.shards[number])
                parts.append(shard.take(wanted(shard)))
            mixed = Examples.join(parts)
            order = np.resize(random.permutation(len(mixed)), -(-len(mixed) // BATCH) * BATCH)
            yield from map(mixed.take, order.reshape(-1, BATCH))
