"""A network placed on the plane, and the window through which it is seen."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.core.arrays import BoolArray, FloatArray, IndexArray, IntegerArray
from explorer.core.graph import Graph
from explorer.core.memo import cached_property
from explorer.core.sorting import order_by

SingleArray = NDArray[np.float32]
Positions = SingleArray

MOST_PIXELS = 1 << 24  # the level map stores a pixel's place in 24 bits
SURE_EDGES = 10_000
PLAIN_EDGES = 4  # a vertex can have so many that are all drawn in full
PLAIN_CORE = 160  # edges; the densest levels are drawn in full up to this size


class Viewport(NamedTuple):
    """The point (`left`, `top`) of the layout is the window's corner; a unit is `scale` pixels."""

    left: float
    top: float
    scale: float
    width: float
    height: float

    def project(self, positions: np.ndarray) -> Positions:
        corner = np.array([self.left, self.top], np.float32)
        return (positions - corner) * np.float32(self.scale)

    def contains(self, points: Positions) -> BoolArray:
        x, y = points.T
        return (x >= 0) & (x < self.width) & (y >= 0) & (y < self.height)

    def overlaps(self, bounds: list[float]) -> bool:
        (left, top), (right, bottom) = self.project(np.array(bounds, np.float32).reshape(2, 2))
        return bool(left < self.width and right > 0 and top < self.height and bottom > 0)

    def in_device_pixels(self, ratio: float) -> "Viewport":
        ratio = min(ratio, 0.99 * (MOST_PIXELS / (self.width * self.height)) ** 0.5)
        width, height = round(self.width * ratio), round(self.height * ratio)
        return Viewport(self.left, self.top, self.scale * ratio, width, height)


@dataclass(frozen=True, eq=False)
class Picture:
    """The scope's graph in place. The layout puts no two vertices closer than 1."""

    graph: Graph
    level: IndexArray
    positions: Positions

    @property
    def size(self) -> int:
        return self.graph.edge_count

    def vertex_at(self, x: float, y: float, reach: np.ndarray) -> int | None:
        """The vertex nearest to a point, among those that have it within their `reach`."""
        near = np.flatnonzero(np.abs(self.positions[:, 0] - x) <= reach)
        distance = np.hypot(*(self.positions[near] - (x, y)).T)
        within = distance <= reach[near]
        return int(near[within][distance[within].argmin()]) if within.any() else None

    def vertices_inside(self, corners: FloatArray) -> IntegerArray:
        """The vertices in a polygon: a ray from each crosses an odd number of its sides."""
        in_box = (self.positions >= corners.min(axis=0)) & (self.positions <= corners.max(axis=0))
        vertices = np.flatnonzero(in_box.all(axis=1))
        vertices = vertices[np.argsort(self.positions[vertices, 1], kind="stable")]
        (x, y), is_inside = self.positions[vertices].T.astype(float), np.zeros(len(vertices), bool)
        for (x0, y0), (x1, y1) in zip(corners, np.roll(corners, 1, axis=0), strict=True):
            if y0 != y1:
                rows = slice(*y.searchsorted(sorted((y0, y1))))
                is_inside[rows] ^= x[rows] < x0 + (y[rows] - y0) * (x1 - x0) / (y1 - y0)
        return np.sort(vertices[is_inside])

    @cached_property
    def bounds(self) -> list[float]:
        return bounds_of(self.positions)

    @property
    def edge_counts(self) -> IntegerArray:
        return np.diff(self.graph.adjacency.start)

    @cached_property
    def degree(self) -> FloatArray:
        """The total weight of each vertex's edges."""
        graph, count = self.graph, self.graph.vertex_count
        ends = np.bincount(graph.u, graph.weight, count), np.bincount(graph.v, graph.weight, count)
        return np.add(*ends, dtype=np.float64)

    @cached_property
    def by_importance(self) -> IntegerArray:
        """The densest vertices and the best connected ones, turn about."""
        count = self.graph.vertex_count
        best_connected = np.argsort(-self.degree, kind="stable")
        densest = best_connected[order_by(self.level[best_connected])]
        rank = np.empty(count, np.int64)
        rank[densest] = np.arange(count)
        rank[best_connected] = np.minimum(rank[best_connected], 3 * np.arange(count) + 1)
        return order_by(rank).astype(np.int64)

    @cached_property
    def edges_up_to(self) -> IntegerArray:
        """For each level, how many edges are lit at it."""
        edge_level = np.maximum(self.level[self.graph.u], self.level[self.graph.v])
        return np.bincount(edge_level, minlength=self.level.max() + 1).cumsum()

    @property
    def sure_level(self) -> int:
        """The last level whose subgraph is small enough to be drawn in full in any overview."""
        return int(np.searchsorted(self.edges_up_to, SURE_EDGES, side="right")) - 1

    @cached_property
    def opacity(self) -> SingleArray:
        """How much each edge matters to the end to which it matters more, up to 1.

        A vertex's edges share a fixed amount, and its strong ones get most of it. So a hub's
        branches show in full, while a dense network shows only its strong ties.
        """
        graph, u, v, degree = self.graph, self.graph.u, self.graph.v, self.edge_counts.clip(1)
        core = np.maximum(self.edges_up_to[self.level], 1)
        share = np.maximum(PLAIN_EDGES / degree, PLAIN_CORE / core).astype(np.float32)
        opacity = np.minimum(np.maximum(share[u], share[v]), 1)
        if self.heaviness is not None:
            mean = graph.total_strengths / degree
            relative = (graph.strength / np.minimum(mean[u], mean[v])).astype(np.float32)
            opacity = np.minimum(opacity * relative ** (2 - 1.7 * opacity), 1)
        return opacity

    @cached_property
    def heaviness(self) -> SingleArray | None:
        """From 0 for the lightest edges to 1 for the heaviest; None if all weigh the same."""
        strength = self.graph.strength
        if not len(strength) or (least := strength.min()) == (most := strength.max()):
            return None
        return ((strength - least) / max(most - least, 4 * least)).astype(np.float32) ** 0.7

    def fitted(self, width: int, height: int) -> Viewport:
        left, top, right, bottom = self.bounds
        scale = min(width / (right - left), height / (bottom - top))
        left, top = (left + right - width / scale) / 2, (top + bottom - height / scale) / 2
        return Viewport(left, top, scale, width, height)


def bounds_of(positions: Positions) -> list[float]:
    """Left, top, right and bottom, with room for the discs."""
    if not len(positions):
        return [-1.0, -1.0, 1.0, 1.0]
    x, y = positions.T
    return [float(edge) for edge in (x.min() - 1, y.min() - 1, x.max() + 1, y.max() + 1)]
