"""From the draft of a large component to its final picture."""

from collections.abc import Callable

import numpy as np

from explorer.core.arrays import FloatArray, IndexArray
from explorer.drawing.layout.forces import Forces
from explorer.drawing.layout.links import Links, SingleArray
from explorer.drawing.layout.multilevel import Scale, coarsen, descend, scattered, settling
from explorer.drawing.layout.style import Style, style_for
from explorer.progress import Progress

DIAMETER = 1.35  # of a vertex under the forces, which can squeeze it somewhat
COHESION = 4.0
LEAST_AREA = 6  # per vertex
STEPS = {600: 150, 6000: 60, 150_000: 24, 1_000_000: 15}  # by the cost of one step


def refine(
    links: Links,
    prominence: SingleArray,
    region: IndexArray,
    centre: SingleArray,
    frame: FloatArray,
    progress: Progress,
    report: Callable[[float], None],
) -> SingleArray:
    """Positions for a connected graph, in which each region stays near its `centre`."""
    count, style = links.vertex_count, style_for(links.vertex_count)
    finest = _finest_scale(links, prominence, region, style)
    scales = coarsen(finest, max(60, 4 * len(centre)), progress)
    # A region that is nearly everything needs no holding together.
    apart = 1 - np.square(np.bincount(region) / count).sum()
    forces = Forces.of(count, style)._replace(cohesion=COHESION * apart)
    schedules = [settling(forces, 2 * finest.steps(STEPS), softest=0.03, hardest=0.9)]
    schedules += [[forces] * scale.steps(STEPS) for scale in scales[1:]]
    room = np.bincount(region, finest.room)
    position = scattered(centre, room, scales[-1].region, np.random.default_rng(1))
    position = descend(scales, schedules, position, centre, frame, report)
    area = np.ptp(position, axis=0).prod()
    return position * np.float32(max(1, LEAST_AREA * count / area) ** 0.5)


def _finest_scale(links: Links, prominence: SingleArray, region: IndexArray, style: Style) -> Scale:
    """Dense vertices repel harder, which clears a margin around a dense cluster."""
    mass = prominence**0.8
    mass /= np.sqrt(mass.mean())
    room = (DIAMETER**2 * (1 + style.dense_room * np.log(prominence))).astype(np.float32)
    return Scale(links, mass, room, mass * (1 + style.dense_gravity * np.log(prominence)), region)
