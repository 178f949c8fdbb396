"""Train, validation and test: a thread stays on one side, and the test is on later mail."""

from collections.abc import Iterable, Sequence

from smartreply_pipelines.preprocessing.keys import digest
from smartreply_pipelines.preprocessing.shards import Row
from smartreply_pipelines.preprocessing.tables import SPLITS

SHARES_BEFORE = (0.8, 0.9)
"""Of the pairs, before the validation split and before the test split."""
SAMPLE_SIZE = 20_000

Moment = tuple[int, int]
"""When a thread began, and a lot that orders threads of the same second."""


def draw_lots(examples: Iterable[Row], seed: int) -> list[tuple[int, Moment]]:
    """A lot for each dated pair. The smallest lots are a sample that no order of work can change."""
    return [
        (digest(seed, example["id"]), (example["thread_start"], digest(seed, example["thread"])))
        for example in examples
        if example["reply"] is not None and example["thread_start"] is not None
    ]


def last_moments(sample: Iterable[tuple[int, Moment]]) -> list[Moment]:
    """Where the training split ends, and where the validation split does."""
    moments = sorted(moment for _, moment in sample)
    return [moments[max(round(share * len(moments)) - 1, 0)] for share in SHARES_BEFORE] if moments else []


def split_of(example: Row, ends: Sequence[Moment], seed: int) -> str:
    """By when the thread began; without a date, by lot."""
    lot = digest(seed, example["thread"])
    if example["thread_start"] is not None and ends:
        return SPLITS[sum((example["thread_start"], lot) > end for end in ends)]
    return SPLITS[sum(lot / 2**63 > share for share in SHARES_BEFORE)]
