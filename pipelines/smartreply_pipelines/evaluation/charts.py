"""Line charts as inline SVG, so that a page needs no script and no other file."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import jinja2
import numpy as np
from markupsafe import Markup

TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=jinja2.StrictUndefined,
)
LEFT, RIGHT, TOP, BOTTOM = 46, 344, 48, 218

Points = Sequence[tuple[float, float]]


def line_chart(title: str, x_label: str, lines: Mapping[str, Points], logarithmic: bool = False) -> Markup:
    """With `logarithmic`, the x axis is, and the x values are its ticks."""
    points = np.array([point for line in lines.values() for point in line], dtype=float).reshape(-1, 2)
    if not len(points) or np.isnan(points).any():
        return Markup()
    stretch = np.log if logarithmic else np.asarray
    x_ticks, y_ticks = np.unique(points[:, 0]) if logarithmic else _ticks(points[:, 0]), _ticks(points[:, 1])

    def across(x: float) -> float:
        return round(float(np.interp(stretch(x), stretch(x_ticks[[0, -1]]), (LEFT, RIGHT))), 1)

    def up(y: float) -> float:
        return round(float(np.interp(y, y_ticks[[0, -1]], (BOTTOM, TOP))), 1)

    drawn = TEMPLATES.get_template("chart.html").render(
        title=title,
        x_label=x_label,
        x_ticks=[(across(x), f"{x:g}") for x in x_ticks],
        y_ticks=[(up(y), f"{y:g}") for y in y_ticks],
        lines={name: " ".join(f"{across(x)},{up(y)}" for x, y in line) for name, line in lines.items()},
        box=(LEFT, RIGHT, TOP, BOTTOM),
    )
    return Markup(drawn)


def _ticks(values: np.ndarray) -> np.ndarray:
    """Round numbers that enclose the values."""
    span = max(float(np.ptp(values)), 1e-2)
    step = next(step for step in 10 ** np.floor(np.log10(span / 5)) * np.array([1, 2, 5, 10]) if span / step <= 6)
    first = np.floor(values.min() / step)
    return step * np.arange(first, max(np.ceil(values.max() / step), first + 1) + 1)
