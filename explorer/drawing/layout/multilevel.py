"""Lay out a coarse version of a component under forces, and then ever finer ones."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from explorer.community.modularity import local_moving
from explorer.core.arrays import FloatArray, IndexArray
from explorer.drawing.layout.forces import Forces, step
from explorer.drawing.layout.shape import fit_into_frame
from explorer.drawing.layout.springs import Springs
from explorer.drawing.layout.tree import curve_order
from explorer.drawing.picture import SingleArray
from explorer.progress import Progress

STEPS_PER_SORTING = 5
ARCS_PER_BODY = 50  # this many arcs take as long in a step as the repulsion of one body


class Bodies(NamedTuple):
    """One version of a component. A body stands for some vertices, and has their sums."""

    springs: Springs
    mass: SingleArray  # how hard a body repels
    room: SingleArray  # the square of its diameter
    weight: SingleArray  # how hard gravity pulls at it
    region: IndexArray  # bodies of different regions are never merged
    holder: IndexArray | None = None  # which body holds each one of the next finer version

    @property
    def step_cost(self) -> int:
        return len(self.mass) + len(self.springs.neighbour) // ARCS_PER_BODY

    def steps(self, by_cost: dict[int, int]) -> int:
        return int(np.interp(np.log(self.step_cost), np.log(list(by_cost)), list(by_cost.values())))


def coarsen(finest: Bodies, most_bodies: int, progress: Progress) -> list[Bodies]:
    """Ever coarser versions, until one is small enough or its regions allow few more merges."""
    bodies, versions = finest, [finest]
    while len(bodies.mass) > most_bodies:
        key = bodies.region.astype(np.int64) << 32 | _groups(bodies, progress)
        keys, rank = np.unique(key, return_inverse=True)
        if len(keys) > 0.8 * len(key):
            break
        holder, region = rank.astype(np.int32), (keys >> 32).astype(np.int32)
        amounts = bodies.mass, bodies.room, bodies.weight
        mass, room, weight = (np.bincount(holder, each).astype(np.float32) for each in amounts)
        bodies = Bodies(bodies.springs.contracted(holder), mass, room, weight, region, holder)
        versions.append(bodies)
    return versions


def _groups(bodies: Bodies, progress: Progress) -> IndexArray:
    """Merge joined bodies, ever more readily, until about half as many are left."""
    (matrix, _), mass = bodies.springs.in_whole_units(), bodies.mass.astype(np.float64)
    chance = float(matrix.strength.sum() / mass.sum() / mass.mean() / 16)
    while (group := local_moving(matrix, mass, chance, progress)).max() >= 0.6 * len(group):
        chance /= 4
    return group


def settling(forces: Forces, steps: int, softest: float, hardest: float) -> list[Forces]:
    """The forces of each step. Discs are soft, to slip past each other, until the very end."""
    times = np.linspace(0, 1, steps)
    contacts = np.interp(times, [0.3, 0.8], [softest, hardest])
    momenta = np.where(times < 0.9, forces.momentum, 0.5)
    return [forces._replace(contact=c, momentum=m) for c, m in zip(contacts, momenta, strict=True)]


def descend(
    versions: list[Bodies],
    schedules: list[list[Forces]],
    position: SingleArray,
    centre: SingleArray,
    frame: FloatArray,
    report: Callable[[float], None],
) -> SingleArray:
    """From positions for the last version to positions for the first.

    A schedule has the forces of each step. Each region is held at its `centre`, `frame` is half the
    picture, and `report` hears what fraction is done.
    """
    random = np.random.default_rng(0)
    done, total = 0, np.dot([bodies.step_cost for bodies in versions], list(map(len, schedules)))
    for bodies, schedule in zip(reversed(versions), reversed(schedules), strict=True):
        for _ in _relax(bodies, position, centre[bodies.region], frame, schedule):
            done += bodies.step_cost
            report(done / total)
        if bodies.holder is not None:
            position = scattered(position, bodies.room, bodies.holder, random)
    return position


def scattered(
    position: SingleArray, room: np.ndarray, holder: IndexArray, random: np.random.Generator
) -> SingleArray:
    """A random spot for each body, within the disc of its holder."""
    offset = 0.3 * random.standard_normal((len(holder), 2), np.float32)
    return position[holder] + offset * np.sqrt(room, dtype=np.float32)[holder, None]


def _relax(
    bodies: Bodies,
    position: SingleArray,
    centre: SingleArray,
    frame: FloatArray,
    schedule: list[Forces],
) -> Iterator[None]:
    """Let the forces move `position`, pausing after each step."""
    if len(position) == 1:
        return
    # A disc must withstand the pull of its springs, and gravity.
    hardness = np.sqrt(bodies.springs.volumes() + 0.05 * bodies.weight, dtype=np.float32)
    table = np.column_stack([position, bodies.mass, np.sqrt(bodies.room) / 2, hardness])
    velocity, cohesion = np.zeros_like(position), np.float32(schedule[0].cohesion)
    # This pull to the origin would balance half of the far repulsion in an evenly filled frame.
    pull = schedule[0].far * bodies.mass.sum() / frame / frame.sum()
    # Together with the pull to the region's centre, it is one pull to a point between the two.
    gravity = np.outer(bodies.weight, pull.astype(np.float32) * (1 + cohesion))
    home = centre * (cohesion / (1 + cohesion))
    for number, forces in enumerate(schedule):
        if number % STEPS_PER_SORTING == 0:
            fit_into_frame(table, frame)
            order = curve_order(table)
        step(bodies.springs, table, velocity, gravity, home, order, forces)
        yield
    position[:] = table[:, :2]
