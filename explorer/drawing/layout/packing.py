"""Components side by side: the largest on the left, the others in rows beside it."""

import numpy as np

from explorer.core.arrays import FloatArray, IntegerArray
from explorer.core.kernels import kernel
from explorer.drawing.layout.shape import ASPECT
from explorer.drawing.picture import SingleArray

MARGIN = 1.6


def pack(position: SingleArray, bounds: IntegerArray) -> SingleArray:
    """Move the components, whose runs of vertices lie between `bounds`, clear of each other."""
    sizes = np.diff(bounds)
    low = np.minimum.reduceat(position, bounds[:-1]).astype(np.float64)
    extent = np.maximum.reduceat(position, bounds[:-1]) - low
    box = extent + MARGIN + ((sizes > 1) * (0.7 + 0.05 * np.sqrt(sizes)))[:, None]
    corner = np.zeros_like(box)
    if len(sizes) > 1:
        others = 1 + np.argsort(-box[1:, 1].round(1), kind="stable")
        corner[others] = _best_rows(box[0], box[others])
    shift = corner + (box - extent) / 2 - low
    shift -= (corner.min(axis=0) + (corner + box).max(axis=0)) / 2
    return (position + np.repeat(shift, sizes, axis=0)).astype(np.float32)


def _best_rows(main: FloatArray, boxes: FloatArray) -> FloatArray:
    """The boxes' corners for the row width at which everything appears largest in a window."""
    area = boxes.prod(axis=1).sum()
    widths = np.geomspace(boxes[:, 0].max(), main[0] + boxes[:, 0].max() + 2 * area**0.5, 48)
    corners = np.empty_like(boxes)

    def window_needed(width: float) -> float:
        right, bottom = _fill_rows(main, boxes, main[0] + width, corners)
        return max(right / ASPECT, bottom) + 1e-3 * right

    bottom = _fill_rows(main, boxes, main[0] + min(widths, key=window_needed), corners)[1]
    used = (corners + boxes)[:, 1].max()
    corners[:, 1] += (bottom - used) / 2
    return corners


@kernel(_nrt=False)
def _fill_rows(
    main: FloatArray, boxes: FloatArray, width: float, corners: FloatArray
) -> tuple[float, float]:
    """Set boxes like words that flow around a picture; return the size of the page."""
    x, y, row_height, right = main[0], 0.0, 0.0, main[0]
    for box in range(len(boxes)):
        if x + boxes[box, 0] > width + 1e-6:
            y, row_height = y + row_height, 0.0
            x = main[0] if y < main[1] else 0.0
        corners[box, 0], corners[box, 1] = x, y
        x += boxes[box, 0]
        right, row_height = max(right, x), max(row_height, boxes[box, 1])
    return right, max(main[1], y + row_height)
