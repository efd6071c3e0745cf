"""The chart of rows over time."""

from typing import Any

import numpy as np

from explorer.core.arrays import FloatArray, IntegerArray
from explorer.drawing.colours import PALETTE
from explorer.drawing.figures import Figure, plain_figure
from explorer.temporal.clock import DAY, Clock

MARGIN = {"l": 36, "r": 10, "t": 6, "b": 32}  # `assets/time.css` lays its marks out to match


def time_figure(
    bounds: FloatArray, counts: IntegerArray, period: tuple[float, float] | None, clock: Clock
) -> Figure:
    """The rows in the bins between `bounds`, to be brushed, with a band for the period."""

    def on_axis(seconds: np.ndarray) -> list[Any]:
        if clock.calendar:
            return seconds.astype("datetime64[s]").astype(str).tolist()
        return (seconds / DAY if clock.in_days else seconds).tolist()

    x, line = on_axis(bounds), {"color": PALETTE[1], "width": 1, "shape": "hv"}
    area = {"x": x, "y": np.append(counts, counts[-1]).tolist(), "line": line, "fill": "tozeroy"}
    # Plotly offers its brush only where a trace has markers.
    area |= {"mode": "lines+markers", "marker": {"opacity": 0}, "hoverinfo": "skip"}
    shapes = []
    if period:
        first, last = on_axis(np.clip(period, bounds[0], bounds[-1]))
        band = {"type": "rect", "x0": first, "x1": last, "yref": "paper", "y0": 0, "y1": 1}
        shapes.append(band | {"line": {"width": 0}, "fillcolor": PALETTE[0] + "44"})
    return plain_figure(
        [area],
        {"range": [x[0], x[-1]], "fixedrange": False, "tickangle": 0, "nticks": 6}
        | ({"tickprefix": "day "} if clock.in_days else {}),
        {"rangemode": "tozero", "nticks": 3, "showgrid": True},
        shapes=shapes,
        dragmode="select",
        selectdirection="h",
        margin=MARGIN,
    )
