"""Neighbour-embedding forces: springs pull, all bodies repel, and discs resist overlap.

Each force is a multiple of the vector between two bodies. With d their distance, c the distance
at which their discs touch, and q = 1 / (c² + d²), the multiples are:

    spring      strength · (q + tension · √q)
    repulsion   mass · mass · (near · q² + far · q)
    contact     contact · hardness · hardness · (1 − d²/c²) / (d² + c²/5), while d < c

The terms q and q² are those of t-SNE. Their pull fades with distance, which lets communities part.
"""

from typing import NamedTuple

import numpy as np

from explorer.core.arrays import IndexArray, IntegerArray
from explorer.core.kernels import in_parallel, kernel
from explorer.drawing.layout.proportions import Proportions
from explorer.drawing.layout.springs import Springs
from explorer.drawing.layout.tree import (
    EXTENT,
    HARDNESS,
    LEAF_SIZE,
    MASS,
    RADIUS,
    X,
    Y,
    build_tree,
    gather_sources,
)
from explorer.drawing.picture import SingleArray

CHUNK = 128 * LEAF_SIZE
# Single-precision constants keep the loops in single precision, which doubles their speed.
ZERO, FIFTH, ONE = np.float32(0), np.float32(0.2), np.float32(1)
STEP_LENGTH = 0.8
STIFFNESS = 2  # the column after X and Y


class Forces(NamedTuple):
    """The factors in the formulas above, and the share of its velocity that a body keeps."""

    near: float
    far: float
    tension: float
    cohesion: float = 0.0  # the pull toward the centre of a region, as a multiple of gravity
    contact: float = 0.2
    momentum: float = 0.85

    @classmethod
    def of(cls, vertex_count: int, proportions: Proportions) -> "Forces":
        return cls(near=proportions.repulsion, far=1 / vertex_count, tension=3 / vertex_count**0.5)


def step(
    springs: Springs,
    bodies: SingleArray,
    velocity: SingleArray,
    gravity: SingleArray,
    home: SingleArray,
    order: IntegerArray,
    forces: Forces,
) -> None:
    """Move every body once. `gravity` is the pull toward its `home`, per body and axis."""
    tree, first_leaf = build_tree(bodies, order)
    # A row holds a force's x and y, and its stiffness: the sum of the multiples.
    pull, push = np.empty((2, len(bodies), 3), np.float32)
    near, far, tension, _, contact, momentum = np.array(forces, np.float32)

    chunk = CHUNK * (1 + len(bodies) // (32 * CHUNK))

    def work(first: int) -> None:
        _attract(*springs, bodies, tension, first, pull[first : first + chunk])
        scratch = np.empty(64, np.int64), np.empty((EXTENT, len(tree)), np.float32)
        _repel(tree, first_leaf, near, far, contact, first, *scratch, push[first : first + chunk])

    in_parallel(work, range(0, len(bodies), chunk))
    _move(bodies, velocity, gravity, home, pull, push, order, momentum)


@kernel(fastmath=True, _nrt=False)
def _attract(
    start: IntegerArray,
    neighbour: IndexArray,
    strength: SingleArray,
    bodies: SingleArray,
    tension: np.float32,
    first: int,
    pull: SingleArray,
) -> None:
    """Fill `pull` for the bodies from number `first`."""
    for row in range(len(pull)):
        body = first + row
        x, y, radius = bodies[body, X], bodies[body, Y], bodies[body, RADIUS]
        force_x = force_y = stiffness = ZERO
        # Unsigned indices spare the check for negative ones.
        for arc in range(np.uint64(start[body]), np.uint64(start[body + 1])):
            other = np.uint32(neighbour[arc])
            dx, dy = bodies[other, X] - x, bodies[other, Y] - y
            root_q = ONE / np.sqrt((radius + bodies[other, RADIUS]) ** 2 + dx * dx + dy * dy)
            multiple = strength[arc] * (root_q + tension) * root_q
            force_x += multiple * dx
            force_y += multiple * dy
            stiffness += multiple
        pull[row, X], pull[row, Y], pull[row, STIFFNESS] = force_x, force_y, stiffness


@kernel(fastmath=True, _nrt=False)
def _repel(
    tree: SingleArray,
    first_leaf: int,
    near: np.float32,
    far: np.float32,
    contact: np.float32,
    first: int,
    stack: IntegerArray,
    sources: SingleArray,
    push: SingleArray,
) -> None:
    """Fill `push` for the bodies from place `first` in the tree's order."""
    first_body, count = 4 * first_leaf + 1 + first, 0
    for row in range(len(push)):
        if row % LEAF_SIZE == 0:
            leaf = first_leaf + (first + row) // LEAF_SIZE
            count = gather_sources(tree, first_leaf, leaf, stack, sources)
        body = tree[first_body + row]
        x, y, mass, radius = body[X], body[Y], body[MASS], body[RADIUS]
        hardness = contact * body[HARDNESS]
        # The body is among its own sources; about half of that contact stays, as damping.
        stiffness = np.float32(-0.65) * hardness * body[HARDNESS] / radius**2
        force_x = force_y = ZERO
        for source in range(count):
            dx, dy = x - sources[X, source], y - sources[Y, source]
            squared, touching = dx * dx + dy * dy, (radius + sources[RADIUS, source]) ** 2
            q = ONE / (touching + squared)
            overlap = max(ZERO, touching - squared) / (touching * (squared + FIFTH * touching))
            multiple = mass * sources[MASS, source] * (near * q + far) * q
            multiple += hardness * sources[HARDNESS, source] * overlap
            force_x += multiple * dx
            force_y += multiple * dy
            stiffness += multiple
        push[row, X], push[row, Y], push[row, STIFFNESS] = force_x, force_y, stiffness


@kernel(_nrt=False)
def _move(
    bodies: SingleArray,
    velocity: SingleArray,
    gravity: SingleArray,
    home: SingleArray,
    pull: SingleArray,
    push: SingleArray,
    order: IntegerArray,
    momentum: np.float32,
) -> None:
    """Dividing by the stiffness gives hubs and leaves each the longest step that is stable."""
    for place in range(len(order)):
        for column in range(3):
            pull[order[place], column] += push[place, column]
    for body in range(len(bodies)):
        for axis in range(2):
            force = pull[body, axis] - gravity[body, axis] * (bodies[body, axis] - home[body, axis])
            stride = STEP_LENGTH * force / (pull[body, STIFFNESS] + gravity[body, axis])
            velocity[body, axis] = momentum * velocity[body, axis] + stride
            bodies[body, axis] += velocity[body, axis]
