"""The draft of a component: each region is a disc, with its densest vertices in the middle."""

import numpy as np

from explorer.core.arrays import FloatArray, IndexArray, IntegerArray
from explorer.core.sorting import order_by
from explorer.drawing.layout.forces import Forces
from explorer.drawing.layout.multilevel import Bodies, coarsen, descend, settling
from explorer.drawing.layout.proportions import proportions_for
from explorer.drawing.layout.regions import run_numbers
from explorer.drawing.layout.spacing import GOLDEN_ANGLE
from explorer.drawing.layout.springs import Springs
from explorer.drawing.layout.stress import SMALL_COMPONENT, stress_layout
from explorer.drawing.picture import SingleArray
from explorer.progress import Progress

DISC_AREA = 4.0  # per vertex
PULL = 0.02  # the strength of the springs between regions, per vertex
GRAVITY = 1.5
STEPS = {200: 100, 2000: 30, 10_000: 10, 100_000: 5}  # by the cost of one step


def discs(bounds: IntegerArray, depth: IndexArray) -> SingleArray:
    """Set each run of vertices on a sunflower's spiral around the origin, by ascending `depth`."""
    run = run_numbers(bounds)
    outward = order_by(run, depth)
    seat = np.arange(len(run)) - bounds[run]
    angle = seat * GOLDEN_ANGLE % (2 * np.pi)
    radius = np.sqrt((seat + 0.5) * (DISC_AREA / np.pi), dtype=np.float32)
    angle = angle.astype(np.float32)
    position = np.empty((len(run), 2), np.float32)
    position[outward, 0], position[outward, 1] = radius * np.cos(angle), radius * np.sin(angle)
    return position


def place_regions(
    springs: Springs, sizes: IntegerArray, frame: FloatArray, progress: Progress
) -> SingleArray:
    """The centres of a component's regions, given the springs between them and their sizes."""
    count, origin = int(sizes.sum()), np.zeros((1, 2), np.float32)
    if len(sizes) == 1:
        return origin
    proportions, mass = proportions_for(count), sizes.astype(np.float32)
    strength = springs.strength * np.float32(PULL * count / springs.strength.sum())
    room, together = mass * np.float32(DISC_AREA * 1.6), np.zeros(len(sizes), np.int32)
    finest = Bodies(springs._replace(strength=strength), mass, room, mass * GRAVITY, together)
    versions, forces = coarsen(finest, SMALL_COMPONENT, progress), Forces.of(count, proportions)
    schedules = [
        settling(forces, bodies.steps(STEPS), softest=1, hardest=30) for bodies in versions
    ]
    position = _first_sketch(versions[-1], frame)
    return descend(versions, schedules, position, origin, frame, lambda _: progress.check())


def _first_sketch(bodies: Bodies, frame: FloatArray) -> SingleArray:
    """Stress arranges the coarsest bodies without the twists that forces could not undo."""
    strength = bodies.springs.strength
    relative = strength * (len(strength) / (strength.sum() or 1))
    bounds = np.array([0, len(bodies.mass)])
    position = stress_layout(bodies.springs._replace(strength=relative), bounds, bodies.region, 1)
    return position * np.float32(frame[0] / (np.abs(position).max() + 1))
