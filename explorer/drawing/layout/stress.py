"""Small components: distances in the picture follow distances in the graph."""

import math

import numpy as np

from explorer.core.arrays import IndexArray, IntegerArray
from explorer.core.kernels import kernel
from explorer.drawing.layout.shape import make_landscape
from explorer.drawing.layout.springs import Springs
from explorer.drawing.picture import SingleArray

SMALL_COMPONENT = 120  # vertices; the cost grows with the cube
SWEEPS = 60
NO_PATH = 2.0**30
REGION_GAP = 0.3  # between vertices of different regions, times the root of the component's size
ROOM = 1.7  # the distance between two vertices that lets a tie between them be seen


def stress_layout(
    springs: Springs, bounds: IntegerArray, region: IndexArray, aspect: float
) -> SingleArray:
    """Positions for the components whose runs of vertices lie between `bounds`."""
    turn, sizes = np.arange(bounds[-1]), np.diff(bounds)
    position = np.column_stack([np.cos(turn), np.sin(turn)]).astype(np.float32)
    distance = np.empty((sizes.max(), sizes.max()), np.float32)
    _draw(*springs, bounds, region, distance, position)
    make_landscape(position, bounds, np.where(sizes > 20, aspect, 1.0))
    _make_room(position, bounds)
    return position


@kernel(fastmath=True, _nrt=False)
def _draw(
    start: IntegerArray,
    neighbour: IndexArray,
    strength: SingleArray,
    bounds: IntegerArray,
    region: IndexArray,
    distance: SingleArray,
    position: SingleArray,
) -> None:
    for component in range(len(bounds) - 1):
        first, end = bounds[component], bounds[component + 1]
        _measure_distances(start, neighbour, strength, first, end, distance)
        for one in range(first, end):
            for other in range(first, end):
                if region[one] != region[other]:
                    distance[one - first, other - first] += REGION_GAP * math.sqrt(end - first)
        _minimise_stress(distance, position, first, end - first)


@kernel(fastmath=True, _nrt=False, no_cpython_wrapper=True)
def _length(degree: int, other_degree: int, shared_neighbours: int, strength: float) -> float:
    """An edge is longer if it is light, if its ends need room, or if it bridges dense parts."""
    crowd = degree + other_degree - 1.2 * shared_neighbours
    bridge = 1 + 0.1 * (min(degree, other_degree, 10) - 1) / (1 + shared_neighbours) ** 2
    return 0.6 + 0.8 * bridge * math.sqrt(crowd / strength**0.55)


@kernel(fastmath=True, _nrt=False, no_cpython_wrapper=True)
def _measure_distances(
    start: IntegerArray,
    neighbour: IndexArray,
    strength: SingleArray,
    first: int,
    end: int,
    distance: SingleArray,
) -> None:
    """The lengths of all shortest paths, by the method of Floyd and Warshall."""
    count = end - first
    for tail in range(count):
        for head in range(count):
            distance[tail, head] = NO_PATH
        for arc in range(start[first + tail], start[first + tail + 1]):
            distance[tail, neighbour[arc] - first] = 1
    for tail in range(first, end):
        for arc in range(start[tail], start[tail + 1]):
            head = neighbour[arc]
            shared = 0
            for onward in range(start[head], start[head + 1]):
                shared += distance[tail - first, neighbour[onward] - first] < NO_PATH
            degrees = start[tail + 1] - start[tail], start[head + 1] - start[head]
            distance[tail - first, head - first] = _length(*degrees, shared, strength[arc])
    for via in range(count):
        for tail in range(count):
            to_via = distance[tail, via]
            for head in range(count):
                distance[tail, head] = min(distance[tail, head], to_via + distance[via, head])
    # Shortening the longest distances curls up a chain, which would else shrink the picture.
    longest = 6 * math.sqrt(count)
    for tail in range(count):
        for head in range(count):
            distance[tail, head] /= math.sqrt(1 + (distance[tail, head] / longest) ** 2)


@kernel(fastmath=True, _nrt=False, no_cpython_wrapper=True)
def _minimise_stress(distance: SingleArray, position: SingleArray, first: int, count: int) -> None:
    """Stochastic gradient descent: correct one pair at a time, by less and less."""
    pairs = count * count
    rate = 4.0 * pairs
    cooling = (0.05 / rate) ** (1 / SWEEPS)
    state = 1
    for _ in range(SWEEPS):
        rate *= cooling
        for _ in range(pairs // 2):
            # A linear congruential generator; two of its 16-bit digits pick the pair.
            state = (state * 25214903917 + 11) & 0xFFFFFFFFFFFF
            one, other = (state >> 32) * count >> 16, (state >> 16 & 0xFFFF) * count >> 16
            if one != other:
                wanted = np.float64(distance[one, other])
                share = min(1.0, rate / wanted**2)
                _correct(position, first + one, first + other, wanted, wanted, share)


@kernel(_nrt=False)
def _make_room(position: SingleArray, bounds: IntegerArray) -> None:
    for component in range(len(bounds) - 1):
        for _ in range(SWEEPS // 4):
            for one in range(bounds[component], bounds[component + 1]):
                for other in range(bounds[component], one):
                    _correct(position, one, other, ROOM, np.inf, 0.7)


@kernel(fastmath=True, _nrt=False, no_cpython_wrapper=True)
def _correct(
    position: SingleArray, one: int, other: int, least: float, most: float, share: float
) -> None:
    """Move a pair by `share` of the way to a distance between `least` and `most`."""
    dx, dy = position[one, 0] - position[other, 0], position[one, 1] - position[other, 1]
    apart = math.sqrt(dx * dx + dy * dy) + 1e-6
    move = share * (min(max(apart, least), most) - apart) / (2 * apart)
    position[one, 0] += move * dx
    position[one, 1] += move * dy
    position[other, 0] -= move * dx
    position[other, 1] -= move * dy
