"""Arrows on a few ties: which way the weight went, and how much."""

from typing import Any, NamedTuple

import numpy as np

from explorer.core.arrays import FloatArray, IntegerArray
from explorer.drawing.picture import Picture

MOST_ARROWS = 800  # ties; more would hide each other, and a slider step would outlast a frame
THINNEST, WIDEST = 0.7, 4.5  # pixels
FULL_SIZE_FROM = 18  # pixels per layout unit; within limits, arrows grow with the discs
THIN_ONES_FROM = 9  # further out, their heads would be specks on the level map's lines
HEADROOM = 4  # the widest arrow stands for at most so many times the heaviest on show


class Arrows(NamedTuple):
    """Edges of a picture, with the weight from `u` to `v` and back."""

    edges: IntegerArray
    forward: FloatArray
    backward: FloatArray
    unit: str
    heaviest: float  # in the whole network, so that light ties look light even among themselves

    def ends(self, picture: Picture) -> FloatArray:
        """Where the edges begin, and where they end."""
        graph = picture.graph
        return picture.positions[np.stack([graph.u[self.edges], graph.v[self.edges]])].astype(float)

    def widths(self, scale: float) -> FloatArray:
        """For each edge, in pixels, forward and backward. It is 0 where nothing went."""
        weight = np.column_stack([self.forward, self.backward])
        heaviest = max(self.heaviest, HEADROOM * weight[weight > 0].min())
        heaviest = min(heaviest, HEADROOM * weight.max())
        widest = WIDEST * np.clip(scale / FULL_SIZE_FROM, 0.4, 1.15)
        return np.maximum(widest * (weight / heaviest) ** 0.7, THINNEST) * (weight > 0)

    def drawn(self, picture: Picture, scale: float) -> tuple[IntegerArray, dict[str, Any]]:
        """The edges that are worth an arrow at this scale, with their places and widths."""
        width = self.widths(scale)
        is_drawn = (width.max(axis=1) > 1) | (scale >= THIN_ONES_FROM)
        start, end = self.ends(picture)[:, is_drawn].tolist()
        shapes = {"from": start, "to": end, "width": width[is_drawn].round(2).tolist()}
        return self.edges[is_drawn], shapes

    def nearest(self, picture: Picture, point: FloatArray, reach: float) -> int | None:
        """The place in `edges` of the one nearest to a point, if it is within `reach`."""
        start, end = self.ends(picture)
        run = end - start
        along = ((point - start) * run).sum(axis=1) / np.maximum((run**2).sum(axis=1), 1e-12)
        distance = np.hypot(*(start + along.clip(0, 1)[:, None] * run - point).T)
        return int(distance.argmin()) if distance.min() <= reach else None
