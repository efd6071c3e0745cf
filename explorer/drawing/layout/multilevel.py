"""Lay out a coarse version of a component under forces, and then ever finer ones."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from explorer.community.modularity import local_moving
from explorer.core.arrays import FloatArray, IndexArray
from explorer.drawing.layout.forces import Forces, step
from explorer.drawing.layout.links import Links, SingleArray
from explorer.drawing.layout.shape import fit_into_frame
from explorer.drawing.layout.tree import curve_order
from explorer.progress import Progress

STEPS_PER_SORTING = 5
ARCS_PER_BODY = 50  # this many arcs take as long in a step as the repulsion of one body


class Scale(NamedTuple):
    """One version of a component. A body's amounts are the sums over the vertices it holds."""

    links: Links
    mass: SingleArray  # how hard a body repels
    room: SingleArray  # the square of its diameter
    weight: SingleArray  # how hard gravity pulls at it
    region: IndexArray  # bodies of different regions are never merged
    holder: IndexArray | None = None  # which body holds each one of the next finer scale

    @property
    def step_cost(self) -> int:
        return len(self.mass) + len(self.links.neighbour) // ARCS_PER_BODY

    def steps(self, by_cost: dict[int, int]) -> int:
        return int(np.interp(np.log(self.step_cost), np.log(list(by_cost)), list(by_cost.values())))


def coarsen(finest: Scale, most_bodies: int, progress: Progress) -> list[Scale]:
    """Ever coarser scales, until one is small enough or its regions allow few more merges."""
    scales = [scale := finest]
    while len(scale.mass) > most_bodies:
        key = scale.region.astype(np.int64) << 32 | _groups(scale, progress)
        keys, rank = np.unique(key, return_inverse=True)
        if len(keys) > 0.8 * len(key):
            break
        holder, region = rank.astype(np.int32), (keys >> 32).astype(np.int32)
        mass, room, weight = (np.bincount(holder, part).astype(np.float32) for part in scale[1:4])
        scales.append(
            scale := Scale(scale.links.contracted(holder), mass, room, weight, region, holder)
        )
    return scales


def _groups(scale: Scale, progress: Progress) -> IndexArray:
    """Merge linked bodies, ever more readily, until about half as many are left."""
    (links, _), mass = scale.links.in_whole_units(), scale.mass.astype(np.float64)
    chance = float(links.strength.sum() / mass.sum() / mass.mean() / 16)
    while (group := local_moving(links, mass, chance, progress)).max() >= 0.6 * len(group):
        chance /= 4
    return group


def settling(forces: Forces, steps: int, softest: float, hardest: float) -> list[Forces]:
    """The forces of each step. Discs are soft, to slip past each other, until the very end."""
    times = np.linspace(0, 1, steps)
    contacts = np.interp(times, [0.3, 0.8], [softest, hardest])
    momenta = np.where(times < 0.9, forces.momentum, 0.5)
    return [forces._replace(contact=c, momentum=m) for c, m in zip(contacts, momenta, strict=True)]


def descend(
    scales: list[Scale],
    schedules: list[list[Forces]],
    position: SingleArray,
    centre: SingleArray,
    frame: FloatArray,
    report: Callable[[float], None],
) -> SingleArray:
    """From positions for the last scale to positions for the first.

    A schedule has the forces of each step. Each region is held at its `centre`, `frame` is half the
    picture, and `report` hears what fraction is done.
    """
    random = np.random.default_rng(0)
    done, total = 0, np.dot([scale.step_cost for scale in scales], list(map(len, schedules)))
    for scale, schedule in zip(reversed(scales), reversed(schedules), strict=True):
        for _ in _relax(scale, position, centre[scale.region], frame, schedule):
            done += scale.step_cost
            report(done / total)
        if scale.holder is not None:
            position = scattered(position, scale.room, scale.holder, random)
    return position


def scattered(
    position: SingleArray, room: np.ndarray, holder: IndexArray, random: np.random.Generator
) -> SingleArray:
    """A random spot for each body, within the disc of its holder."""
    offset = 0.3 * random.standard_normal((len(holder), 2), np.float32)
    return position[holder] + offset * np.sqrt(room, dtype=np.float32)[holder, None]


def _relax(
    scale: Scale,
    position: SingleArray,
    centre: SingleArray,
    frame: FloatArray,
    schedule: list[Forces],
) -> Iterator[None]:
    """Let the forces move `position`, pausing after each step."""
    if len(position) == 1:
        return
    # A disc must withstand the pull of its links, and gravity.
    hardness = np.sqrt(scale.links.volumes() + 0.05 * scale.weight, dtype=np.float32)
    bodies = np.column_stack([position, scale.mass, np.sqrt(scale.room) / 2, hardness])
    velocity, cohesion = np.zeros_like(position), np.float32(schedule[0].cohesion)
    # This pull to the origin would balance half of the far repulsion in an evenly filled frame.
    pull = schedule[0].far * scale.mass.sum() / frame / frame.sum()
    # Together with the pull to the region's centre, it is one pull to a point between the two.
    gravity = np.outer(scale.weight, pull.astype(np.float32) * (1 + cohesion))
    home = centre * (cohesion / (1 + cohesion))
    for number, forces in enumerate(schedule):
        if number % STEPS_PER_SORTING == 0:
            fit_into_frame(bodies, frame)
            order = curve_order(bodies)
        step(scale.links, bodies, velocity, gravity, home, order, forces)
        yield
    position[:] = bodies[:, :2]
