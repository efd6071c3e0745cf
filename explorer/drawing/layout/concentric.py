"""The concentric view: rings by level, with the densest at the centre, and sectors by cluster."""

from collections.abc import Iterator

import numpy as np

from explorer.core.arrays import FloatArray, IndexArray, IntegerArray
from explorer.core.graph import Graph
from explorer.core.kernels import kernel
from explorer.drawing.picture import SingleArray

SPACING = 1.15  # between neighbours on a circle, and between the circles of one layer
FULLNESS = 0.6  # a fuller circle would push vertices out of their sectors
GOLDEN_RATIO = (1 + 5**0.5) / 2


def concentric_layout(graph: Graph, level: IndexArray, order: IndexArray) -> SingleArray:
    """An (x, y) row for each vertex, around the origin, no two closer than 1.

    No vertex lies further out than one of a later level. `order` is the hierarchy's vertex order,
    in which each cluster at each level is one run.
    """
    count = graph.vertex_count
    start, neighbour, _ = graph.adjacency
    by_level = order[np.argsort(level[order], kind="stable")]
    parent, outward = _grow_forest(start, neighbour, level, by_level)
    isolated = np.diff(start) == 0
    # Inner circles are short, so a vertex on them needs a wider angle.
    need = np.where(isolated, 0, np.cumsum(np.bincount(level))[level] ** -0.8)
    wanted = _share_out_angles(parent, outward, order, need)
    wanted[isolated] = np.linspace(0, 2 * np.pi, isolated.sum(), endpoint=False)

    # The circles of a large layer each take vertices from all around.
    shuffled = np.argsort(wanted, kind="stable")[np.argsort(np.arange(count) * GOLDEN_RATIO % 1)]
    seated = shuffled[np.argsort(level[shuffled], kind="stable")]
    position = np.zeros((count, 2), np.float32)
    for seats, radius in _circles(level[seated]):
        circle = seated[seats][np.argsort(wanted[seated[seats]], kind="stable")]
        angle = _spread(wanted[circle], 2 * np.arcsin(SPACING / (2 * radius)))
        position[circle] = radius * np.column_stack([np.sin(angle), -np.cos(angle)])
    return position


def _circles(levels: IndexArray) -> Iterator[tuple[slice, float]]:
    """Cut ascending levels into circles, each with its radius. Many small layers share one."""
    layer_ends = np.cumsum(np.unique(levels, return_counts=True)[1])
    size = np.sqrt(len(levels))
    crowded = len(layer_ends) > 8 + size
    layer_gap = 0 if crowded else np.clip(size / max(len(layer_ends), 1) - 0.6, 0.3, 3)
    first, radius = 0, float(np.clip(size / 2, 5, 16))
    while first < len(levels):
        seats = int(FULLNESS * 2 * np.pi * radius / SPACING)
        layer, last = np.searchsorted(layer_ends, [first, first + seats], side="right")
        end = layer_ends[max(layer, last - 1) if crowded and first else layer]
        circles = -((first - end) // seats)
        taken = -((first - end) // circles)
        yield slice(first, first + taken), radius
        first, radius = first + taken, radius + SPACING + layer_gap * (circles == 1)


def _spread(angles: FloatArray, gap: float) -> FloatArray:
    """Move ascending angles apart until they differ by `gap`, all around the circle."""
    count = len(angles)
    turns = np.concatenate([angles - 2 * np.pi, angles, angles + 2 * np.pi])
    steps = gap * np.arange(3 * count)
    pushed_on = np.maximum.accumulate(turns - steps)
    pushed_back = np.minimum.accumulate((turns - steps)[::-1])[::-1]
    return ((pushed_on + pushed_back) / 2 + steps)[count : 2 * count]


@kernel
def _grow_forest(
    start: IntegerArray, neighbour: IndexArray, level: IndexArray, by_level: IndexArray
) -> tuple[IndexArray, IndexArray]:
    """Hang each vertex on a neighbour that is no further out; a cluster's birth is a root.

    Returns the parents, with -1 for a root, and the vertices with each after its parent.
    """
    count = len(level)
    parent, outward = np.empty(count, np.int32), np.empty(count, np.int32)
    hung = np.zeros(count, np.uint8)
    done = queued = 0
    while done < count:
        first = end = done
        while end < count and level[by_level[end]] == level[by_level[first]]:
            vertex, nearest = by_level[end], 0
            for arc in range(start[vertex], start[vertex + 1]):
                if nearest < level[neighbour[arc]] < level[vertex]:
                    parent[vertex], nearest = neighbour[arc], level[neighbour[arc]]
            if nearest:
                hung[vertex], outward[queued] = 1, vertex
                queued += 1
            end += 1
        while done < end:
            if done == queued:
                while hung[by_level[first]]:
                    first += 1
                root = by_level[first]
                parent[root], hung[root], outward[queued] = -1, 1, root
                queued += 1
            vertex = outward[done]
            for arc in range(start[vertex], start[vertex + 1]):
                other = neighbour[arc]
                if level[other] == level[vertex] and not hung[other]:
                    parent[other], hung[other], outward[queued] = vertex, 1, other
                    queued += 1
            done += 1
    return parent, outward


@kernel
def _share_out_angles(
    parent: IndexArray, outward: IndexArray, order: IndexArray, need: FloatArray
) -> FloatArray:
    """Give each tree a sector, in `order`, and each vertex the middle of its subtree's part."""
    count = len(parent)
    width, free, angle = np.zeros(count), np.zeros(count), np.zeros(count)
    for place in range(count - 1, -1, -1):
        vertex = outward[place]
        width[vertex] += need[vertex]
        if parent[vertex] >= 0:
            width[parent[vertex]] += width[vertex]
    total = 0.0
    for vertex in order:
        if parent[vertex] < 0:
            free[vertex] = total
            total += width[vertex]
    for vertex in outward:
        if parent[vertex] >= 0:
            free[vertex] = free[parent[vertex]]
            free[parent[vertex]] += width[vertex]
        angle[vertex] = 2 * np.pi * (free[vertex] + width[vertex] / 2) / total
        free[vertex] += need[vertex] / 2
    return angle
