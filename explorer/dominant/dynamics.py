"""The three dynamics. Each moves shares x toward the vertices whose payoff g = Bx beats f = xᵀg."""

import math
from typing import Any

import numpy as np

from explorer.core.arrays import BoolArray, FloatArray
from explorer.core.kernels import kernel
from explorer.dominant.matrix import (
    IN_PLACE,
    VECTORISED,
    Game,
    add_row,
    dot,
    dot_row,
    normalise,
    pay,
)
from explorer.dominant.validation import INFECTION, REPLICATOR, Settings

EXTINCT = 1e-14  # a loser's share below this becomes 0; it can still invade later


@kernel(**IN_PLACE)
def evolve(
    game: Game, share: FloatArray, settings: Settings, kappa: float, limit: int, stop: BoolArray
) -> tuple[int, bool, float]:
    """Run at most `limit` steps. Returns their number, whether x is at rest, and the new κ."""
    payoff, change = game.vectors[0, : len(share)], game.vectors[1, : len(share)]
    mean = pay(game, share, payoff)
    # Replicators also slow down where a tiny share has an advantage, which is no equilibrium.
    strict = settings.repair or settings.dynamics == INFECTION
    for step in range(limit):
        # The payoffs of an asymmetric game can be far below its entries, so they set the scale.
        scale = 1.0 if settings.symmetric else mean + 2 * game.alpha * dot(share, share)
        error, tolerance = _nash_error(share, payoff, mean), settings.tolerance * scale
        if strict and error <= max(tolerance, EXTINCT):  # a further step would be noise
            changed = not settings.symmetric and _cut_leftovers(share, tolerance)
            return step, error <= tolerance and not changed, kappa
        if stop[0]:
            break
        if settings.dynamics == INFECTION:
            mean = _infect(game, share, payoff, mean, settings.symmetric)
            continue
        _reproduce(game, share, payoff, mean, settings.dynamics == REPLICATOR, kappa, change)
        slope = dot(change, payoff)
        mean = pay(game, share, payoff)
        if not strict and math.sqrt(dot(change, change)) < settings.tolerance:
            return step + 1, True, kappa
        if dot(change, payoff) < -0.9 * slope - 1e-15:
            kappa /= 2  # the step overshot, and the next would swing back as far
    return limit, False, kappa


@kernel(**VECTORISED)
def _nash_error(share: FloatArray, payoff: FloatArray, mean: float) -> float:
    """‖min(x, f − g)‖, which is 0 exactly at an equilibrium."""
    total = 0.0
    for i in range(len(share)):
        term = min(share[i], mean - payoff[i])
        total += term * term
    return math.sqrt(total)


@kernel(**IN_PLACE)
def _cut_leftovers(share: FloatArray, tolerance: float) -> bool:
    """Take away the shares that the tolerance hides. Returns whether there was any."""
    least, found = min(max(tolerance, EXTINCT), 0.5 / len(share)), False
    for i in range(len(share)):
        if 0 < share[i] < least:
            share[i], found = 0.0, True
    normalise(share)
    return found


@kernel(**IN_PLACE)
def _furthest_from_mean(share: FloatArray, payoff: FloatArray, mean: float) -> int:
    """The first i with the largest |gᵢ − f|; below the mean, only members count."""
    best: Any = 0
    for i in range(len(share)):
        gap = abs(payoff[i] - mean) if (share[i] > 0) | (payoff[i] > mean) else 0.0
        # Gap and index in one integer: a plain maximum vectorises, and an argmax does not.
        best = max(best, np.float32(gap).view(np.int32) * 2**32 - i)
    return -best & 0xFFFFFFFF


@kernel(**IN_PLACE)
def _infect(
    game: Game, share: FloatArray, payoff: FloatArray, mean: float, symmetric: bool
) -> float:
    """Move toward the best vertex or away from the worst member, as far as that pays."""
    chosen = _furthest_from_mean(share, payoff, mean)
    slope, own = payoff[chosen] - mean, share[chosen]
    paid = payoff[chosen] if symmetric else dot_row(game.matrix, chosen, share) - game.alpha * own
    curvature = mean - payoff[chosen] - paid - game.alpha  # along eᵢ − x
    furthest = 1.0 if slope > 0 else own / (own - 1)
    inside = curvature < 0 and abs(slope / curvature) < abs(furthest)
    length = -slope / curvature if inside else furthest
    for i in range(len(share)):
        share[i] *= 1 - length
        payoff[i] *= 1 - length
    share[chosen] = share[chosen] + length if inside or slope > 0 else 0.0
    add_row(game.matrix, chosen, length, payoff)
    payoff[chosen] -= length * game.alpha
    return dot(share, payoff)


@kernel(**IN_PLACE)
def _reproduce(
    game: Game,
    share: FloatArray,
    payoff: FloatArray,
    mean: float,
    linear: bool,
    kappa: float,
    change: FloatArray,
) -> None:
    """Multiply each share by g + α (replicator) or by exp(κg), and note the `change`."""
    best = -math.inf  # subtracted, so that exp cannot overflow
    for i in range(len(share)):
        best = max(best, payoff[i] if share[i] > 0 else best)
    for i in range(len(share)):
        change[i] = -share[i]
        if share[i] < EXTINCT and payoff[i] < min(mean, best):
            share[i] = 0.0
        elif share[i] > 0 and not linear:
            share[i] *= math.exp(kappa * (payoff[i] - best))
        elif mean + game.alpha > 0:
            share[i] *= payoff[i] + game.alpha
    normalise(share)
    for i in range(len(share)):
        change[i] += share[i]
