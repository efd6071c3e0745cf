"""How much of the discs a label would hide, for any box at once."""

import numpy as np

from explorer.core.arrays import FloatArray, IntegerArray
from explorer.drawing.paint import Paint
from explorer.drawing.picture import Positions, SingleArray, Viewport

CELL, MOST_CELLS = 2, 1000  # pixels; and cells along a side, past which they grow
SMALLEST_SEEN = 2.5  # pixels of radius
EARLY = 0.06  # of the vertices: those that are lit first
MOST_COUNTED = 30_000  # discs
SLIGHT, HEAVIEST = 0.002, 4


class Coverage:
    """A summed-area table of the cells that discs cover.

    A cell counts more the larger its disc is, and most if that is lit early. Under a tiny disc,
    and behind a picked set, it counts only enough to break a tie.
    """

    def __init__(
        self, paint: Paint, view: Viewport, points: Positions, radius: SingleArray
    ) -> None:
        self._window = np.array([view.width, view.height])
        self._cell = max(CELL, self._window.max() / MOST_CELLS)
        vertices = np.flatnonzero(view.contains(points))
        vertices = vertices[:: len(vertices) // MOST_COUNTED + 1]
        points, radius = points[vertices], radius[vertices]
        weight = np.where(radius >= SMALLEST_SEEN, np.clip(radius / 4, 1, HEAVIEST), SLIGHT)
        weight[paint.lit_share[paint.level[vertices]] < EARLY] = HEAVIEST
        if paint.foreground is not None:
            weight[~paint.foreground[vertices]] = SLIGHT

        # A weight at each corner of a disc's box, summed along both axes, fills that box.
        (left, top), (right, bottom) = self._cells(points, radius[:, None])
        corners = np.zeros((self._window[::-1] // self._cell + 3).astype(int))
        for rows, sign in ((top, 1), (bottom, -1)):
            np.add.at(corners, (rows + 1, left + 1), sign * weight)
            np.add.at(corners, (rows + 1, right + 1), -sign * weight)
        covered = np.minimum(corners.cumsum(axis=0).cumsum(axis=1), HEAVIEST)
        self._sums = covered.cumsum(axis=0).cumsum(axis=1)

    def under(self, centres: FloatArray, half: FloatArray) -> FloatArray:
        """The sum of the cells under a box of twice the size `half`, at each of the centres."""
        (left, top), (right, bottom) = self._cells(centres, half - CELL)
        sums = self._sums
        total = sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]
        return np.maximum(total, 0)  # rounding can make it negative

    def _cells(self, centres: np.ndarray, half: np.ndarray) -> tuple[IntegerArray, IntegerArray]:
        """For each box, the column and row of its first cell, and those just past its last."""
        low = np.clip(centres - half, 0, self._window) // self._cell
        high = np.clip(centres + half, 0, self._window) // self._cell + 1
        return low.astype(int).T, high.astype(int).T
