"""The one tight set that outweighs all else, which a test that keeps the degrees cannot see.

Ten phones that all call each other, with ten contacts each, could hardly be tied in another way.
So this set is tested against a chance that treats all pairs alike. The hubs of any network would
pass that test, but they shade off into the rest, whereas a core must end sharply.

A set is held in parts, one for each side of the network.
"""

import math

import numpy as np

from explorer.community.evidence import LEAST_RING_SHARE, MARGIN, has_two_sides
from explorer.community.matrix import Matrix
from explorer.community.refinement import LEAST_SIZE
from explorer.community.sets import Sets
from explorer.core.arrays import FloatArray, IntegerArray

PEELED = 2 / 3  # of the members' mean; one with less strength inside leaves
SHARP = 2  # a clique's weakest members have so many times the edges into it that any others have

Parts = list[IntegerArray]


def dense_cores(matrix: Matrix, side: FloatArray) -> tuple[Sets, FloatArray]:
    """The core by edges and the core by strengths, if they pass the test, and their scores."""
    sides = [np.flatnonzero(matrix.degrees > 0)]
    if has_two_sides(side):
        sides = [sides[0][side[sides[0]] == each] for each in (0, 1)]
    cores, scores = [Sets.none()], []
    if min(map(len, sides)) < LEAST_SIZE:
        return cores[0], np.empty(0)

    trials = [(_peeled(matrix, matrix.degrees, sides, 0), 0.0)]
    if matrix.is_weighted:
        parts = _peeled(matrix, matrix.volumes(), sides, None)
        trials.append((parts, _heavy_threshold(matrix, parts)))
    for parts, threshold in trials:
        members, score = _tested(matrix, parts, sides, threshold)
        if score > 0:
            cores.append(Sets.of(members))
            scores.append(score)
    return Sets.joined(cores), np.array(scores, np.float64)


def _pull(matrix: Matrix, parts: Parts, threshold: float | None) -> np.ndarray:
    """Each vertex's number of edges into a set above a `threshold`, or else their strength."""
    members = np.concatenate(parts)
    heads = Sets(matrix.start, matrix.neighbour.view(np.int32)).take(members).vertex
    if threshold == 0:
        return np.bincount(heads, minlength=matrix.vertex_count)
    strength = Sets(matrix.start, matrix.strength.view(np.int32)).take(members).vertex
    amount = strength if threshold is None else strength > threshold
    return np.bincount(heads, amount, matrix.vertex_count)


def _peeled(matrix: Matrix, volume: np.ndarray, sides: Parts, threshold: float | None) -> Parts:
    """Begin with the busiest vertices, and drop the weakly tied until there are none."""
    parts, most = [], int(2 * math.sqrt(len(matrix.neighbour)))  # no larger set can be tight
    for vertices in sides:
        own = volume.take(vertices)
        least = (own.mean() + np.partition(own, -LEAST_SIZE)[-LEAST_SIZE]) / 2
        busy = vertices[own >= min(least, own.max())]
        parts.append(busy[np.argsort(-volume[busy], kind="stable")[:most]])
    while True:
        pull = _pull(matrix, parts, threshold)
        kept = [part[pull[part] * len(part) >= PEELED * pull[part].sum()] for part in parts]
        if list(map(len, kept)) == list(map(len, parts)):
            return parts
        parts = kept


def _heavy_threshold(matrix: Matrix, parts: Parts) -> float:
    """Halfway between the mean strengths inside a set and elsewhere."""
    members = np.concatenate(parts)
    strength, arcs = (_pull(matrix, parts, threshold)[members].sum() for threshold in (None, 0))
    elsewhere = (matrix.strength.sum() - strength) / max(len(matrix.strength) - arcs, 1)
    return (strength / max(arcs, 1) + elsewhere) / 2


def _tested(
    matrix: Matrix, parts: Parts, sides: Parts, threshold: float
) -> tuple[IntegerArray, float]:
    """A set with all who are tied to it much as its members are, and its score or 0."""
    pull, members = _pull(matrix, parts, threshold), np.concatenate(parts)
    if not pull[members].sum() / 2 > LEAST_RING_SHARE * _pairs(parts):
        return members, 0
    parts = [
        vertices[2 * pull[vertices] > pull[part].mean()]
        for vertices, part in zip(sides, parts, strict=True)
    ]
    if min(map(len, parts)) < LEAST_SIZE:
        return members, 0
    pull, members = _pull(matrix, parts, threshold), np.concatenate(parts)
    inner, pairs = pull[members].sum() / 2, _pairs(parts)
    arcs = np.count_nonzero(matrix.strength > threshold) if threshold else len(matrix.neighbour)
    edges, all_pairs = arcs / 2, _pairs(sides)
    if inner / pairs <= edges / all_pairs:
        return members, 0

    # The looser a set, the more sharply it must end.
    for vertices, part in zip(sides, parts, strict=True):
        others = np.sort(pull[np.setdiff1d(vertices, part, assume_unique=True)])[::-1]
        few = math.ceil(min(len(part), len(others)) / 4)
        if np.sort(pull[part])[:few].sum() * inner / pairs < SHARP * others[:few].sum():
            return members, 0

    ratio = _log_likelihood(inner, pairs) + _log_likelihood(edges - inner, all_pairs - pairs)
    naming = -_log_likelihood(len(members), sum(map(len, sides)))
    return members, ratio - _log_likelihood(edges, all_pairs) - naming - MARGIN


def _pairs(parts: Parts) -> int:
    return math.comb(len(parts[0]), 2) if len(parts) == 1 else len(parts[0]) * len(parts[1])


def _log_likelihood(chosen: float, count: float) -> float:
    """That just these of `count` things are chosen, if each is with the same probability."""
    return sum(part * math.log(part / count) for part in (chosen, count - chosen) if part > 0)
