"""Augmenting paths between the few vertices that a tree left uneven.

In a social network, searches from two vertices meet after visiting about the square root of its
size. So a few paths cost far less than push-relabel, which looks at the whole piece.
"""

from typing import Any, NamedTuple

import numpy as np

from explorer.core.arrays import BoolArray, IndexArray, IntegerArray
from explorer.core.kernels import kernel
from explorer.density.edges import Edges
from explorer.density.routing import ExactShares
from explorer.progress import Progress

NONE = -1
EXCESS, LACK = 0, 1  # the two sides of a search
LEAST_STEPS, MANY_STEPS = 30_000, 1_000_000
STEPS_PER_STUCK = 2000  # what to expect in a large piece
MOST_EDGES = 2**30  # their arcs must have numbers of 31 bits
NARROWING = 16  # paths of wide arcs come first, since narrow ones carry next to nothing


class Search(NamedTuple):
    """A breadth-first tree around each uneven vertex, and the arcs along which the trees grow."""

    first_arc: IndexArray  # per vertex; linked lists are much quicker to build than CSR
    next_arc: IndexArray  # per arc
    mark: IndexArray  # per vertex: twice the last search that reached it, plus its side in that
    depth: IndexArray  # per vertex
    via: IndexArray  # per vertex: the arc between it and its parent, in the direction of the flow
    queue: IndexArray  # a row for each side
    taken: IntegerArray  # per side: how many have left the queue
    listed: IntegerArray  # per side: how many have entered it


def augment(edges: Edges, sharing: ExactShares, progress: Progress) -> BoolArray | None:
    """Move all the excess that can move, and return the side that is left with the lack.

    Return None if that takes too many steps. The excess that has moved by then stays moved.
    """
    excess, steps = sharing.excess, _most_steps(len(edges.u))
    stuck = np.flatnonzero(excess != 0)
    expected_steps = np.minimum(sharing.size[stuck] // 4, STEPS_PER_STUCK).sum()
    if expected_steps > steps or len(edges.u) > MOST_EDGES:
        return None
    search = _new_search(edges, len(excess))
    width, mark = max(int(min(excess[stuck].max(), -excess[stuck].min())) // NARROWING, 1), 0
    while steps > 0:
        progress.check()
        steps, closed_side = _search_and_push(edges, sharing, search, stuck, mark, width, steps)
        if closed_side != NONE:
            if width == 1 or not excess[stuck].any():
                is_reached = search.mark == mark + closed_side
                return is_reached if closed_side == LACK else ~is_reached
            width = max(width // NARROWING, 1)
        mark += 2
        if steps > MANY_STEPS:  # once the giant piece is even, push-relabel has little to look at
            uneven = np.unique(sharing.piece[stuck[excess[stuck] != 0]])
            share = sharing.size[uneven].sum() / len(excess)
            steps = min(steps, _most_steps(int(share * len(edges.u))))
    return None


def _most_steps(edges: int) -> int:
    """When push-relabel becomes the better bet. It slows down as its network outgrows the cache."""
    return LEAST_STEPS + int(edges * min(1 + edges / 500_000, 8))


def _new_search(edges: Edges, count: int) -> Search:
    first_arc, mark = np.full((2, count), NONE, np.int32)
    next_arc = np.empty(2 * len(edges.u), np.int32)
    _list_arcs(edges, first_arc, next_arc)
    (depth, via), queue = np.empty((2, 2, count), np.int32)
    return Search(first_arc, next_arc, mark, depth, via, queue, *np.empty((2, 2), np.int64))


@kernel(_nrt=False)
def _list_arcs(edges: Edges, first_arc: IndexArray, next_arc: IndexArray) -> None:
    for edge in range(len(edges.u)):
        one, other = edges.u[edge], edges.v[edge]
        next_arc[2 * edge], first_arc[one] = first_arc[one], 2 * edge
        next_arc[2 * edge + 1], first_arc[other] = first_arc[other], 2 * edge + 1


@kernel(_nrt=False)
def _search_and_push(
    edges: Edges,
    sharing: ExactShares,
    search: Search,
    stuck: IntegerArray,
    first_mark: int,
    width: int,
    steps: int,
) -> tuple[int, int]:
    """Grow both sides' trees along arcs of at least that `width`, and push wherever two meet.

    Return the steps that are left and, if no trees met, the side that could grow no further.
    """
    u, v, excess, room = edges.u, edges.v, sharing.excess, sharing.room
    first_arc, next_arc, mark, depth, via, queue, taken, listed = search

    def across(arc: int, vertex: Any) -> int:
        return u[arc >> 1] ^ v[arc >> 1] ^ vertex

    def bottleneck(vertex: Any) -> int:
        """The most that can still flow between a vertex and its root."""
        least = 2**62
        while depth[vertex]:
            least, vertex = min(least, room[via[vertex]]), across(via[vertex], vertex)
        return min(least, abs(excess[vertex]))

    taken[EXCESS] = taken[LACK] = listed[EXCESS] = listed[LACK] = 0
    for vertex in stuck:
        if excess[vertex] != 0:
            side = EXCESS if excess[vertex] > 0 else LACK
            mark[vertex], depth[vertex], queue[side, listed[side]] = first_mark + side, 0, vertex
            listed[side] += 1
    steps -= len(stuck)

    have_met = False
    while steps > 0:
        side = EXCESS if listed[EXCESS] - taken[EXCESS] < listed[LACK] - taken[LACK] else LACK
        if taken[side] == listed[side]:
            return steps, NONE if have_met else side
        vertex = np.int64(queue[side, taken[side]])
        taken[side] += 1
        outward, available = first_arc[vertex], bottleneck(vertex)
        steps -= depth[vertex]
        while outward != NONE and available > 0:
            arc, other = outward ^ side, across(outward, vertex)  # a lack draws the flow inward
            outward = next_arc[outward]
            steps -= 1
            if room[arc] < width or mark[other] == first_mark + side:
                continue
            if mark[other] < first_mark:
                mark[other], depth[other], via[other] = first_mark + side, depth[vertex] + 1, arc
                queue[side, listed[side]] = other
                listed[side] += 1
                continue
            moved, have_met = min(available, room[arc], bottleneck(other)), True
            steps -= depth[other]
            if moved == 0:
                continue
            available -= moved
            room[arc] -= moved
            room[arc ^ 1] += moved
            for end in (vertex, other):
                while depth[end]:
                    room[via[end]] -= moved
                    room[via[end] ^ 1] += moved
                    end = across(via[end], end)
                excess[end] -= moved if excess[end] > 0 else -moved
    return steps, NONE
