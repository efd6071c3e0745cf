"""Finishing what the dynamics began: reach the top of a face exactly, and leave saddles.

A face is the part of the simplex where the current members, and only they, may have shares.
"""

import math

from explorer.core.arrays import BoolArray, FloatArray
from explorer.core.kernels import kernel
from explorer.dominant.matrix import (
    IN_PLACE,
    VECTORISED,
    Game,
    dot,
    dot_row,
    irregular,
    normalise,
    pay,
)
from explorer.dominant.validation import Settings

TOP, BOUNDARY, UPHILL, UNFINISHED = range(4)
SLOPE, STEP, DIRECTION, PAYOFF, IMAGE = range(5)  # the rows of the game's vectors
FLAT = 1e-10  # a curvature nearer to 0 than this does not count as negative
PROBE_PRECISION = 1e-7
LEAST_SLOPE = 1e-100  # the square of a smaller one could underflow


@kernel(**IN_PLACE)
def climb(
    game: Game, share: FloatArray, settings: Settings, probe: bool, limit: int, stop: BoolArray
) -> tuple[int, bool]:
    """Newton steps to the top of a face. Returns the iterations used and whether it got there.

    At a saddle there is no slope to follow, so with `probe` an irregular vector stands in for
    it. Conjugate gradients then converge if the curvature is negative throughout the face, and
    otherwise come upon a direction where it is not, which leads to a smaller face.
    """
    size, vectors, iterations = len(share), game.vectors, 0
    slope, step, direction = vectors[SLOPE, :size], vectors[STEP, :size], vectors[DIRECTION, :size]
    payoff = vectors[PAYOFF, :size]
    while iterations < limit and not stop[0]:
        mean, typical_share = pay(game, share, payoff), dot(share, share)
        precision = settings.tolerance * (mean + 2 * game.alpha * typical_share)
        least_share = min(precision, settings.tolerance * typical_share) / 10
        for i in range(size):
            slope[i] = irregular(i) if probe else payoff[i] - mean
        enough = PROBE_PRECISION if probe else max(precision / 100, LEAST_SLOPE)
        used, ending = _conjugate_gradients(
            game, share, settings.symmetric, probe, enough, limit - iterations, stop
        )
        iterations += used
        if ending == UPHILL:
            # Follow it the way that does not descend, far enough for many members to leave.
            reach = 8 * math.sqrt(typical_share / dot(direction, direction))
            reach = reach if dot(direction, payoff) >= 0 else -reach
            for i in range(size):
                step[i] = reach * direction[i]
        elif probe:
            return iterations, ending == TOP
        _advance(game, share, step, ending == UPHILL, settings.symmetric)
        at_top = ending == TOP
        for i in range(size):
            if 0 < share[i] < least_share:  # rounding noise at a vertex that just earns the mean
                share[i], at_top = 0.0, False
        normalise(share)
        if at_top or probe:
            return iterations, at_top
    return iterations, False


@kernel(**IN_PLACE)
def _advance(game: Game, share: FloatArray, step: FloatArray, to_boundary: bool, far: bool) -> None:
    """Add `step`, or as much of it as stays inside the simplex.

    With `far`, go on past the boundary and cut off the negative shares if that pays more,
    so that many members can leave at once.
    """
    size, inside, blocker = len(share), math.inf if to_boundary else 1.0, -1
    for i in range(size):
        if step[i] < 0 and share[i] < -inside * step[i]:
            inside, blocker = -share[i] / step[i], i
    for i in range(size):
        share[i] = 0.0 if i == blocker else max(share[i] + inside * step[i], 0.0)
    if not far or inside >= 1:
        return
    trial, payoff = game.vectors[IMAGE, :size], game.vectors[PAYOFF, :size]
    mean, beyond = pay(game, share, payoff), 1 - inside
    for _ in range(8):
        for i in range(size):
            trial[i] = max(share[i] + beyond * step[i], 0.0)
        normalise(trial)
        if pay(game, trial, payoff) > mean:
            for i in range(size):
                share[i] = trial[i]
            return
        beyond /= 4


@kernel(**IN_PLACE)
def _conjugate_gradients(
    game: Game,
    share: FloatArray,
    symmetric: bool,
    unbounded: bool,
    enough: float,
    limit: int,
    stop: BoolArray,
) -> tuple[int, int]:
    """Solve −B·STEP = SLOPE within the face, for the symmetric part of B.

    It ends early at a DIRECTION whose curvature is not negative, or if STEP leaves the simplex.
    """
    size, vectors = len(share), game.vectors
    residual, step, direction = (
        vectors[SLOPE, :size],
        vectors[STEP, :size],
        vectors[DIRECTION, :size],
    )
    image = vectors[IMAGE, :size]
    _project(residual, share)
    for i in range(size):
        step[i], direction[i] = 0.0, residual[i]
    error = dot(residual, residual)
    for iteration in range(1, limit + 1):
        if error <= enough * enough:
            return iteration, TOP
        if stop[0]:
            break
        curvature = pay(game, direction, image)
        if curvature > -FLAT * dot(direction, direction):
            return iteration, UPHILL
        length, outside = -error / curvature, False
        for i in range(size):
            if not symmetric:
                mirrored = dot_row(game.matrix, i, direction) - game.alpha * direction[i]
                image[i] = (image[i] + mirrored) / 2
            step[i] += length * direction[i]
            residual[i] += length * image[i]
            outside |= share[i] + step[i] < 0
        if outside and not unbounded:
            return iteration, BOUNDARY
        _project(residual, share)
        error, previous = dot(residual, residual), error
        for i in range(size):
            direction[i] = residual[i] + error / previous * direction[i]
    return limit, UNFINISHED


@kernel(**VECTORISED)
def _project(vector: FloatArray, share: FloatArray) -> None:
    """Make `vector` a direction within the face: 0 outside the members, and 0 in sum."""
    for _ in range(2):  # in a large face, the first pass leaves a rounding error that matters
        total, members = 0.0, 0
        for i in range(len(share)):
            total += vector[i] if share[i] > 0 else 0.0
            members += share[i] > 0
        for i in range(len(share)):
            vector[i] = vector[i] - total / members if share[i] > 0 else 0.0
