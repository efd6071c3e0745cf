"""From the draft of a large component to its final picture."""

from collections.abc import Callable

import numpy as np

from explorer.core.arrays import FloatArray, IndexArray
from explorer.drawing.layout.forces import Forces
from explorer.drawing.layout.multilevel import Bodies, coarsen, descend, scattered, settling
from explorer.drawing.layout.proportions import proportions_for
from explorer.drawing.layout.springs import Springs
from explorer.drawing.picture import SingleArray
from explorer.progress import Progress

MOST_ROOM = 16  # times that of a plain vertex
COHESION = 4.0
LEAST_AREA = 6  # per vertex
STEPS = {600: 150, 6000: 60, 100_000: 26, 400_000: 10, 1_500_000: 7}  # by the cost of one step


def refine(
    springs: Springs,
    prominence: SingleArray,
    size: SingleArray,
    region: IndexArray,
    centre: SingleArray,
    frame: FloatArray,
    progress: Progress,
    report: Callable[[float], None],
) -> SingleArray:
    """Positions for a connected graph, in which each region stays near its `centre`.

    `size` is each vertex's weight as a multiple of a typical one.
    """
    count, proportions = springs.vertex_count, proportions_for(springs.vertex_count)
    finest = _single_vertices(springs, prominence, size, region)
    versions = coarsen(finest, max(60, 4 * len(centre)), progress)
    # A region that is nearly everything needs no holding together.
    apart = 1 - np.square(np.bincount(region) / count).sum()
    forces = Forces.of(count, proportions)._replace(cohesion=COHESION * apart)
    schedules = [settling(forces, 2 * finest.steps(STEPS), softest=0.03, hardest=0.9)]
    schedules += [[forces] * bodies.steps(STEPS) for bodies in versions[1:]]
    room = np.bincount(region, finest.room)
    position = scattered(centre, room, versions[-1].region, np.random.default_rng(1))
    position = descend(versions, schedules, position, centre, frame, report)
    area = np.ptp(position, axis=0).prod()
    return position * np.float32(max(1, LEAST_AREA * count / area) ** 0.5)


def _single_vertices(
    springs: Springs, prominence: SingleArray, size: SingleArray, region: IndexArray
) -> Bodies:
    """Dense vertices repel harder, which clears a margin around a dense cluster."""
    proportions, log_prominence = proportions_for(len(size)), np.log(prominence)
    mass = prominence**0.8
    mass /= np.sqrt(mass.mean())
    hub_room = np.minimum(0.7 * size**0.75, MOST_ROOM)  # for the larger disc that a hub has
    dense_room = 1 + proportions.dense_room * log_prominence
    room = proportions.diameter**2 * np.maximum(dense_room, hub_room)
    weight = mass * (1 + proportions.dense_gravity * log_prominence)
    return Bodies(springs, mass, room.astype(np.float32), weight, region)
