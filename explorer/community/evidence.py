"""The test that a set of vertices is denser than chance.

Chance means random edges that keep every vertex's degree. A set's score is the log-likelihood
ratio of a community against chance, less the log of the number of sets like it, less a margin.
A random network is unlikely to have any set with a positive score.

There are two models of a community. In a *broad* one, each member has about the same share of
its edges inside. In a *ring*, each pair of members is tied with the same probability, however
many edges they have elsewhere.
"""

import math

import numpy as np

from explorer.community.sets import Sets
from explorer.core.arrays import FloatArray
from explorer.core.kernels import kernel

MARGIN = math.log(100)  # the odds against chance that a set must reach
LEAST_EXCESS = 0.3  # over chance; else all that lies outside a community would be one too
LEAST_RING_SHARE = 0.25  # of the possible edges; below it the ring model is not worth trying
ONE_MODE = 0.5  # the side of a vertex that can be at either end of an edge; others have 0 or 1


def has_two_sides(side: FloatArray) -> bool:
    return ONE_MODE not in side[:1]


def possible_pairs(sets: Sets, side: FloatArray) -> FloatArray:
    """How many pairs of each set's members could be tied."""
    if not has_two_sides(side):
        return sets.sizes * (sets.sizes - 1) / 2
    second = sets.totals(side)
    return second * (sets.sizes - second)


@kernel(_nrt=False, no_cpython_wrapper=True)
def evidence(members: FloatArray, size: int | np.int64, total: float, vertices: float) -> float:
    """The log-likelihood ratio by the better model, less the margin.

    The first `size` rows of `members` hold a member's edges inside, its degree and its side.
    The network has `total` edges among so many `vertices`.
    """
    inner = volume = second_volume = second_size = 0.0
    for i in range(size):
        inner += members[i, 0] / 2
        volume += members[i, 1]
        second_volume += members[i, 1] * members[i, 2]
        second_size += members[i, 2]
    first_volume = volume - second_volume
    inner = min(inner, first_volume, second_volume)
    # A pair is tied at most once, so counts vary less in a network with few open pairs.
    open_share = 1 - 2 * total / (vertices * vertices)
    by_chance = first_volume * second_volume / total
    if not inner > (1 + LEAST_EXCESS * open_share) * by_chance:
        return -MARGIN

    # Broad: the G-test on the table that sorts edges by whether each end is in the set.
    first_leaving, second_leaving = first_volume - inner, second_volume - inner
    broad = _x_log_x(inner) + _x_log_x(first_leaving) + _x_log_x(second_leaving)
    broad += _x_log_x(total - volume + inner) + _x_log_x(total)
    broad -= _x_log_x(first_volume) + _x_log_x(total - first_volume)
    broad -= _x_log_x(second_volume) + _x_log_x(total - second_volume)
    broad /= open_share

    # Ring: chance is the probability that the members' ends of edges pair up in just this way.
    if members[0, 2] == ONE_MODE:
        pairs, ring, choices = size * (size - 1) / 2, inner * math.log(2.0), total - 0.5
    else:
        pairs, ring, choices = second_size * (size - second_size), 0.0, total
    # Ends pair up freely only where chance would seldom tie a pair twice.
    if not by_chance <= LEAST_RING_SHARE * pairs <= inner <= pairs:
        return broad - MARGIN
    ring += _log_factorial(choices) - _log_factorial(choices - inner) - log_choose(pairs, inner)
    ring += (1 - inner / pairs) * first_leaving * second_leaving / (total - inner + 1)
    for i in range(size):
        ring -= _log_factorial(members[i, 1]) - _log_factorial(members[i, 1] - members[i, 0])
    return max(broad, ring) - MARGIN


@kernel(_nrt=False, no_cpython_wrapper=True)
def log_choose(count: float, chosen: float) -> float:
    return _log_factorial(count) - _log_factorial(chosen) - _log_factorial(count - chosen)


@kernel(_nrt=False, no_cpython_wrapper=True)
def _log_factorial(x: float) -> float:
    """Burnside's formula: within 0.012 of `lgamma(x + 1)`, and several times as fast."""
    x += 0.5
    return x * math.log(x) - x + math.log(2 * math.pi) / 2 - 1 / (24 * x)


@kernel(_nrt=False, no_cpython_wrapper=True)
def _x_log_x(x: float) -> float:
    return x * math.log(x) if x > 0 else 0.0
