"""A measured figure, with its sample size and its 95% interval."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

RESAMPLES = 200
LEAST = 10
"""A table shows no figure of fewer messages, since its interval would mean nothing."""


class Figure(NamedTuple):
    measure: str
    system: str
    value: float
    low: float
    high: float
    n: int


def figure(measure: str, system: str, *columns: ArrayLike, statistic: Callable[..., float] = np.mean) -> Figure:
    """A statistic of per-message columns. The interval is a seeded bootstrap over the messages."""
    arrays = [np.asarray(column) for column in columns]
    size = len(arrays[0])
    if not size:
        return Figure(measure, system, np.nan, np.nan, np.nan, 0)
    resamples = np.random.default_rng(0).integers(size, size=(RESAMPLES, size))
    values = pd.Series([statistic(*(array[rows] for array in arrays)) for rows in resamples], dtype=float)
    low, high = values.quantile([0.025, 0.975])
    return Figure(measure, system, float(statistic(*arrays)), low, high, size)


def table(figures: Sequence[Figure]) -> pd.DataFrame:
    """A row for each system and a column for each measure, with the range of the row's sample sizes."""
    frame = pd.DataFrame(figures, columns=Figure._fields).assign(cell=list(map(_cell, figures)))
    cells = frame.pivot(index="system", columns="measure", values="cell")
    cells = cells.reindex(index=frame["system"].unique(), columns=frame["measure"].unique())
    sizes = frame.groupby("system")["n"].agg(lambda n: "–".join(f"{size:,}" for size in sorted({n.min(), n.max()})))
    return cells.assign(messages=sizes).rename_axis(index=None, columns=None)


def _cell(figure: Figure) -> str:
    if figure.n < LEAST or np.isnan(figure.value):
        return "too few"
    digits = 1 if figure.value >= 5 else 2
    return f"{figure.value:.{digits}f} ({figure.low:.{digits}f}–{figure.high:.{digits}f})"
