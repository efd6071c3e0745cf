"""Arrows on a few edges: which way the weight went, and how much."""

from typing import NamedTuple

import numpy as np

from explorer.core.arrays import FloatArray, IntegerArray
from explorer.drawing.picture import Picture, Viewport

MOST_ARROWS = 800  # edges
MOST_HEADS = 70  # in view; more would hide the ties, so only the heaviest are drawn
HEAD_AT = 0.6  # of the way along; at the very end, the heads around a hub would overlap
SHORTEST = 16  # pixels of edge that can carry a head


class Arrows(NamedTuple):
    """Edges of a picture, with the weight from `u` to `v` and back."""

    edges: IntegerArray
    forward: FloatArray
    backward: FloatArray
    unit: str

    def ends(self, picture: Picture) -> FloatArray:
        """Where the edges begin, and where they end."""
        graph = picture.graph
        return picture.positions[np.stack([graph.u[self.edges], graph.v[self.edges]])].astype(float)

    def heads(
        self, picture: Picture, view: Viewport, widths: FloatArray
    ) -> tuple[IntegerArray, FloatArray]:
        """The edge and the corners of each head in view. `widths` are the edges', in pixels."""
        one, other = self.ends(picture)
        start, run = np.vstack([one, other]), np.vstack([other - one, one - other])
        weight, length = np.append(self.forward, self.backward), np.hypot(*run.T)
        middle = start + HEAD_AT * run
        is_drawn = view.contains(view.project(middle)) & (length * view.scale >= SHORTEST)
        ranked = np.sort(weight[is_drawn])
        is_drawn &= weight > (ranked[-MOST_HEADS - 1] if len(ranked) > MOST_HEADS else 0)

        # The lighter way of an edge has the smaller head.
        share = weight / np.tile(np.maximum(self.forward, self.backward), 2)
        size = (6 + 2 * np.tile(widths, 2) * np.sqrt(share)) / view.scale
        along = (run * np.minimum(size / length, 0.3)[:, None])[is_drawn]
        across, base = 0.45 * along[:, ::-1] * (-1, 1), middle[is_drawn] - 0.2 * along
        corners = np.stack([base + along, base + across, base - across], axis=1)
        return np.tile(self.edges, 2)[is_drawn], corners

    def nearest(self, picture: Picture, point: FloatArray, reach: float) -> int | None:
        """The place in `edges` of the one nearest to a point, if it is within `reach`."""
        start, end = self.ends(picture)
        run = end - start
        along = ((point - start) * run).sum(axis=1) / np.maximum((run**2).sum(axis=1), 1e-12)
        distance = np.hypot(*(start + along.clip(0, 1)[:, None] * run - point).T)
        return int(distance.argmin()) if distance.min() <= reach else None
