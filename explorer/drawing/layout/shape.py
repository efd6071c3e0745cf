"""Turning and stretching a drawing to suit a wide window."""

import numpy as np

from explorer.core.arrays import FloatArray, IntegerArray
from explorer.drawing.layout.tree import MASS, RADIUS, X, Y
from explorer.drawing.picture import SingleArray

ASPECT = 1.7
OUTLIER = 1.4  # a point this many times as far out as the bulk would shrink the picture


def make_landscape(position: SingleArray, bounds: IntegerArray, aspect: FloatArray) -> None:
    """Centre each run of points, lay its long axis flat, and stretch it toward its `aspect`."""
    starts, sizes = bounds[:-1], np.diff(bounds)
    point = position.view(np.complex64)[:, 0]
    point -= np.repeat(np.add.reduceat(point, starts) / sizes, sizes)
    # The sum of the squares points at twice the long axis's angle, and tells how much longer it is.
    squares, spread = np.add.reduceat(point**2, starts), np.add.reduceat(abs(point) ** 2, starts)
    flatness = np.sqrt(abs(spread - abs(squares)) / (spread + abs(squares) + 1e-9))
    stretch = np.sqrt(np.maximum(1, aspect * flatness))
    point *= np.repeat(np.exp(-0.5j * np.angle(squares)), sizes)
    position *= np.repeat(np.column_stack([stretch, 1 / stretch]), sizes, axis=0)


def fit_into_frame(bodies: SingleArray, frame: FloatArray) -> None:
    """Centre the discs, give them the frame's shape and at most its area, and draw outliers in."""
    x, y, radius = bodies[:, X], bodies[:, Y], bodies[:, RADIUS]
    share = bodies[:, MASS] / bodies[:, MASS].sum()
    for values in (x, y):
        values -= (values * share).sum()
    # The half axes of an evenly filled ellipse with the same spread.
    width, height = (np.sqrt(((4 * values**2 + radius**2) * share).sum()) for values in (x, y))
    stretch = np.sqrt(max(1, frame[0] / frame[1] * height / width))
    size = np.sqrt(width * height / frame.prod())
    shrink, limit = min(1, 1 / size), min(1.05, OUTLIER * size)
    x *= np.float32(shrink * stretch)
    y *= np.float32(shrink / stretch)
    across, up = abs(x) / np.float32(frame[0]), abs(y) / np.float32(frame[1])
    cubed = across * across * across + up * up * up  # a rounded rectangle
    outliers = np.flatnonzero(cubed > limit**3)
    inward = 0.9 + 0.1 * limit / np.cbrt(cubed[outliers])
    x[outliers] *= inward
    y[outliers] *= inward
