"""The curves that lie above the slider: density by level, or one vertex's centrality."""

from typing import NamedTuple

import numpy as np

from explorer.core.arrays import FloatArray, IntegerArray

MOST_POINTS, MOST_TICKS = 400, 8
STEEP = 30  # times the median; a chain that falls further is drawn on a logarithmic scale


class Curve(NamedTuple):
    points: list[tuple[float, float]]  # in a unit square, with y downwards as in SVG
    top: str  # the value at the upper edge
    ticks: list[tuple[int, float]]  # levels, and how many percent along they lie


def spread_levels(level_count: int, most: int) -> IntegerArray:
    """At most so many levels, evenly from the first to the last."""
    return np.linspace(1, level_count, min(level_count, most)).round().astype(np.int64)


def density_curve(density: FloatArray) -> Curve:
    levels = spread_levels(len(density), MOST_POINTS)
    height = density[levels - 1] / (density[0] or 1)
    if 0 < STEEP * np.median(height) < 1:
        height = np.log1p(height / height[-1]) / np.log1p(1 / height[-1])
    return curve(levels, height, _short(density[0]))


def curve(levels: IntegerArray, height: FloatArray, top: str) -> Curve:
    """`levels` end with the chain's last, and `height` goes from 0 to 1."""
    last = int(levels[-1])
    span = max(last - 1, 1)
    along, down = ((levels - 1) / span).round(4), (1 - height).round(3)
    steps = (lead * 10**power for power in range(10) for lead in (1, 2, 5))
    step = next(step for step in steps if step * MOST_TICKS >= last)
    ticks = [(k, round(100 * (k - 1) / span, 2)) for k in sorted({1, *range(step, last + 1, step)})]
    return Curve(list(zip(along.tolist(), down.tolist(), strict=True)), top, ticks)


def _short(number: float) -> str:
    """At most five signs.

    >>> _short(4.545), _short(19_438.0), _short(2e15)
    ('4.5', '19k', '2e15')
    """
    for unit, suffix in ((1, ""), (1e3, "k"), (1e6, "M")):
        if 0.01 <= number / unit < 999.5:
            return f"{number / unit:.{3 if number / unit >= 99.5 else 2}g}{suffix}"
    return f"{number:.0e}".replace("e+", "e") if number else "0"
