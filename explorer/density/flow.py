"""Push-relabel: even out the pieces that trees and paths could not, or find where to cut them.

In a long, thin graph flow must travel far. Three rules keep the work near linear there:

- The highest excess moves first, so that it gathers the rest on its way.
- A vertex rises only a little between two searches. Otherwise, excess that has filled a lack would
  wander around it for a long time.
- If more vertices have a lack than an excess, the lack travels instead, because distances lead
  only to the nearest target.
"""

import math
from typing import NamedTuple

import numpy as np

from explorer.core.arrays import BoolArray, IndexArray, IntegerArray
from explorer.core.kernels import kernel
from explorer.density.edges import Edges, UnsignedArray
from explorer.density.routing import ExactShares, number_along_trees
from explorer.progress import Progress

FAR = 2**31 - 1  # the distance of a vertex that can reach no lack
NOBODY = -1
RELABELS = 2  # per vertex; by then a new search costs less than it saves
LEAST_RISE = 4


class Arcs(NamedTuple):
    """A residual network in CSR form; arc `a` and `twin[a]` are the two directions of one edge."""

    start: UnsignedArray
    head: UnsignedArray
    twin: UnsignedArray
    room: IntegerArray


def drain(edges: Edges, sharing: ExactShares, wanted: BoolArray, progress: Progress) -> BoolArray:
    """Move all the excess that can move in the wanted pieces. Return the side left with the lack.

    The true loads on that side are at most their piece's mean, and the others at least that.
    """
    members = sharing.pruned[wanted.take(sharing.pruned)]
    number = number_along_trees(sharing, members)
    arcs = _residual_network(edges, sharing, wanted, number)
    vertex = np.empty(len(members), np.intp)
    vertex[number.take(members)] = members
    excess = sharing.excess.take(vertex)

    distance, measured, waiting, behind = np.empty((4, len(members)), np.int32)
    found, is_reversed = np.empty(len(members) + 1, np.uint32), False
    unspent = 1
    while excess.any():
        progress.check()
        reached = found[: _measure_distances(arcs, excess, distance, found)]
        is_reached = distance < FAR
        if not (active := int(np.count_nonzero(is_reached & (excess > 0)))):
            break
        # The vertices with excess share the relabels equally, unless the last round ran out.
        rise = LEAST_RISE + (unspent > 0) * math.isqrt(len(reached) // active)
        unspent = _discharge(arcs, excess, reached, rise, distance, measured, waiting, behind)
        if np.count_nonzero(excess < 0) > np.count_nonzero(is_reached & (excess > 0)):
            # A lack is an excess in the network with every arc reversed.
            arcs, excess = arcs._replace(room=arcs.room.take(arcs.twin)), -excess
            is_reversed = not is_reversed
    sharing.excess[vertex] = -excess if is_reversed else excess
    lighter = np.zeros_like(wanted)
    lighter[vertex] = (distance < FAR) != is_reversed
    return lighter


def _residual_network(
    edges: Edges, sharing: ExactShares, wanted: BoolArray, number: UnsignedArray
) -> Arcs:
    listed = np.flatnonzero(wanted.take(edges.u))
    head, twin = np.empty((2, 2 * len(listed)), np.uint32)
    start = np.zeros(np.count_nonzero(wanted) + 2, np.uint32)
    arcs = Arcs(start, head, twin, np.empty(len(head), np.int64))
    _build(edges, listed, sharing, number, arcs)
    return arcs


@kernel(_nrt=False)
def _build(
    edges: Edges, listed: IntegerArray, sharing: ExactShares, number: UnsignedArray, arcs: Arcs
) -> None:
    u, v = edges.u, edges.v
    start, head, twin, room = arcs
    for edge in listed:
        start[number[u[edge]] + 2] += 1
        start[number[v[edge]] + 2] += 1
    for vertex in range(2, len(start)):
        start[vertex] += start[vertex - 1]
    for edge in listed:
        one, other = number[u[edge]], number[v[edge]]
        out = start[one + 1]  # a cursor that ends up as the next vertex's start
        start[one + 1] += 1
        back = start[other + 1]
        start[other + 1] += 1
        head[out], twin[out], room[out] = other, back, sharing.room[2 * edge]
        head[back], twin[back], room[back] = one, out, sharing.room[2 * edge + 1]


@kernel(_nrt=False)
def _measure_distances(
    arcs: Arcs,
    excess: IntegerArray,
    distance: IndexArray,
    found: UnsignedArray,
) -> int:
    """Search backward from every lack. List the vertices reached, nearest first, and count them."""
    start, head, twin, room = arcs
    place = count = 0
    for vertex in range(len(excess)):
        distance[vertex] = 0 if excess[vertex] < 0 else FAR
        found[count] = vertex
        count += excess[vertex] < 0
    while place < count < len(excess):
        vertex = found[place]
        place += 1
        onward = distance[vertex] + 1
        for arc in range(start[vertex], start[vertex + 1]):
            other = head[arc]
            if distance[other] == FAR and room[twin[arc]] > 0:
                distance[other], found[count] = onward, other
                count += 1
    return count


@kernel(_nrt=False)
def _discharge(
    arcs: Arcs,
    excess: IntegerArray,
    found: UnsignedArray,
    rise: int,
    distance: IndexArray,
    measured: IndexArray,
    waiting: IndexArray,
    behind: IndexArray,
) -> int:
    """Push excess downhill, always from the highest vertex. Return the relabels that are left.

    No vertex moves excess from more than `rise` above its `measured` distance.
    `waiting` heads a list of the vertices with excess at each height, which `behind` links.
    Some excess always reaches a lack, since pushing goes on when the relabels are used up.
    """
    start, head, twin, room = arcs
    top, relabels = 0, RELABELS * len(found)
    for height in range(len(found)):
        waiting[height] = NOBODY
    for vertex in found:
        measured[vertex] = distance[vertex]
        if excess[vertex] > 0:
            top = distance[vertex]
            behind[vertex], waiting[top] = waiting[top], vertex
    while top >= 0:
        vertex = waiting[top]
        if vertex == NOBODY:
            top -= 1
            continue
        waiting[top] = behind[vertex]
        highest = min(measured[vertex] + rise, len(found) - 1)
        while excess[vertex] > 0 and distance[vertex] <= highest:
            nearest = len(found)
            for arc in range(start[vertex], start[vertex + 1]):
                other = head[arc]
                if room[arc] == 0:
                    continue
                height = distance[other]
                if height >= distance[vertex]:
                    nearest = min(nearest, height)
                    continue
                moved = min(excess[vertex], room[arc])
                room[arc] -= moved
                room[twin[arc]] += moved
                excess[vertex] -= moved
                excess[other] += moved
                if 0 < excess[other] <= moved:  # it had none before
                    behind[other], waiting[height] = waiting[height], other
                    top = max(top, height)
                if excess[vertex] == 0:
                    break
            else:
                distance[vertex] = nearest + 1
                relabels -= 1
                if relabels < 0:
                    break
    return relabels
