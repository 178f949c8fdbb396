"""A measured figure, with its sample size and its 95% interval."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

RESAMPLES = 300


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
    """A row for each system and a column for each measure."""
    frame = pd.DataFrame(figures, columns=Figure._fields)
    frame["cell"] = list(map(_cell, figures))
    if frame["n"].nunique() <= 1 or frame["measure"].nunique() == 1:
        sizes = frame.groupby("system", sort=False)["n"].first()
    else:
        sizes, frame["measure"] = None, frame["measure"] + frame["n"].map(" (n={:,})".format)
    cells = frame.pivot(index="system", columns="measure", values="cell")
    cells = cells.reindex(index=frame["system"].unique(), columns=frame["measure"].unique()).fillna("")
    return (cells if sizes is None else cells.assign(n=sizes)).rename_axis(index=None, columns=None)


def _cell(figure: Figure) -> str:
    if np.isnan(figure.value):
        return "-"
    digits = 1 if figure.value >= 5 else 3
    return f"{figure.value:.{digits}f} ±{np.nan_to_num(figure.high - figure.low) / 2:.{digits}f}"
