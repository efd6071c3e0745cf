"""The curve of density by level that lies above the slider."""

from typing import NamedTuple

import numpy as np

from explorer.core.arrays import FloatArray

MOST_POINTS, MOST_TICKS = 400, 8
STEEP = 30  # times the median; a chain that falls further is drawn on a logarithmic scale


class Curve(NamedTuple):
    points: str  # for SVG, in a unit square
    densest: str
    stays_high: bool  # so that its title fits under its start; or else it does above its end
    ticks: list[tuple[int, float]]  # levels, and how many percent along they lie


def density_curve(density: FloatArray) -> Curve:
    last = len(density) - 1
    along = np.linspace(0, 1, min(max(last + 1, 2), MOST_POINTS))
    height = density[(along * last).round().astype(int)] / (density[0] or 1)
    if 0 < STEEP * np.median(height) < 1:
        height = np.log1p(height / height[-1]) / np.log1p(1 / height[-1])
    points = " ".join(f"{x:.4f},{1 - y:.3f}" for x, y in zip(along, height, strict=True))
    steps = (lead * 10**power for power in range(10) for lead in (1, 2, 5))
    step = next(step for step in steps if step * MOST_TICKS > last)
    levels = sorted({1, *range(step, last + 2, step)})
    ticks = [(level, round(100 * (level - 1) / max(last, 1), 2)) for level in levels]
    return Curve(points, _short(density[0]), bool(height[len(height) // 3] > 0.55), ticks)


def _short(number: float) -> str:
    """At most five signs.

    >>> _short(4.545), _short(19_438.0), _short(2e15)
    ('4.5', '19k', '2e15')
    """
    for unit, suffix in ((1, ""), (1e3, "k"), (1e6, "M")):
        if 0.01 <= number / unit < 999.5:
            return f"{number / unit:.{3 if number / unit >= 99.5 else 2}g}{suffix}"
    return f"{number:.0e}".replace("e+", "e") if number else "0"
