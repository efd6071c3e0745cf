"""Local search: vertices join or leave a set while that makes the network more likely."""

import math
from typing import Any, NamedTuple

import numpy as np

from explorer.community.evidence import MARGIN, ONE_MODE, evidence, log_choose
from explorer.community.hints import short_loop
from explorer.community.matrix import Matrix, UnsignedArray
from explorer.community.sets import Sets
from explorer.core.arrays import BoolArray, FloatArray, IndexArray, IntegerArray
from explorer.core.kernels import kernel
from explorer.progress import Progress

LEAST_SIZE = 4
GROWTH, LEEWAY = 3, 24  # a seed of s vertices may grow to GROWTH · s + LEEWAY
MOST_EDGES_PER_EDGE_INSIDE = 32  # of a vertex that joins; else a hub would be in every set
FILL, BROAD, RING = range(3)  # what a sweep does: take the seed in, or fit a model
AS_IT_IS, RING_ONLY = -1.0, 0.0  # in place of a resolution
RING_IN_FRINGE = 0.15  # of the possible edges; from here on, a set may shrink to a ring
SETTLED = 0.03  # a fit ends with the sweep that changes no more than this share of the set
SWEEPS = (1, 3, 2)  # of each kind, at most

# Sums over the set's members. Those named second count each member as far as it is on that side.
SUMS = np.dtype(
    [(name, float) for name in ("count", "volume", "inner", "logs", "second", "second_logs")]
    + [("found", np.uint64), ("base", np.uint32)],
    align=True,
)


class Layer(NamedTuple):
    """Edges that the test counts, each as one: all of a graph's, or its heavy ones."""

    start: IntegerArray
    neighbour: UnsignedArray
    log_degree: FloatArray
    at_least: FloatArray  # for each degree, how many vertices have that or more
    side: FloatArray

    @classmethod
    def of(cls, matrix: Matrix, side: FloatArray) -> "Layer":
        degree = matrix.degrees
        at_least = np.bincount(degree, minlength=2)[::-1].cumsum()[::-1].astype(np.float64)
        return cls(matrix.start, matrix.neighbour, np.log(degree.clip(min=1)), at_least, side)


class Candidates(NamedTuple):
    """Sets with their scores. `inside` counts each member's edges into its set, a row per layer."""

    sets: Sets
    score: FloatArray
    inside: IndexArray

    @classmethod
    def joined(cls, parts: list["Candidates"]) -> "Candidates":
        if len(parts) == 1:
            return parts[0]
        sets, score, inside = zip(*parts, strict=True)
        return cls(Sets.joined(sets), np.concatenate(score), np.concatenate(inside, axis=1))

    @property
    def edges(self) -> IntegerArray:
        return np.add.reduceat(self.inside[0], self.sets.start[:-1], dtype=np.int64) // 2

    def ranking(self) -> IntegerArray:
        """Best first. Rounding makes equal sets tie, however their terms were summed."""
        return np.argsort(-self.score.round(6), kind="stable")

    def take(self, chosen: np.ndarray) -> "Candidates":
        """Those that a mask or an array of their numbers picks."""
        inside = [Sets(self.sets.start, row).take(chosen).vertex for row in self.inside]
        return Candidates(self.sets.take(chosen), self.score[chosen], np.array(inside))


class Fit(NamedTuple):
    """The set that is being fitted.

    A vertex's tally is `base`, plus 2 for each edge into the set, plus 1 once it is among the
    `found` entries of `near`. Raising `base` clears all tallies at once.
    """

    sums: Any  # one record of `SUMS`
    tally: UnsignedArray
    near: UnsignedArray  # the seed, and the vertices that have had two edges into the set
    is_member: BoolArray


def refined(layer: Layer, seeds: Sets, resolution: float, progress: Progress) -> Candidates:
    """Fit each seed as a broad community and then as a ring. Keep the fits that pass the test.

    A broad fit stays at the `resolution` at which its seed was found.
    Seeds that are taken `AS_IT_IS` are only scored, and all are kept.
    """
    count, fits = len(layer.side), 2 * len(seeds.sizes)
    most = np.minimum(GROWTH * seeds.sizes + LEEWAY, count)
    room = 2 * most.sum()
    sets = Sets(np.zeros(fits + 1, np.int64), np.empty(room, np.int32))
    out = Candidates(sets, np.empty(fits), np.empty((1, room), np.int32))
    tally, near = np.zeros(count, np.uint32), np.empty(count + 1, np.uint32)
    fit = Fit(np.zeros(1, SUMS), tally, near, np.zeros(count, np.bool_))
    members = np.empty((most.max(initial=0), 3))
    kept = _refine(layer, seeds, float(resolution), fit, members, out, progress.stop)
    progress.check()
    entries = sets.start[kept]
    sets = Sets(sets.start[: kept + 1], sets.vertex[:entries].copy())
    return Candidates(sets, out.score[:kept], out.inside[:, :entries])


@kernel(_nrt=False)
def _refine(
    layer: Layer,
    seeds: Sets,
    resolution: float,
    fit: Fit,
    members: FloatArray,
    out: Candidates,
    stop: BoolArray,
) -> int:
    sums, kept, is_fixed = fit.sums[0], 0, resolution == AS_IT_IS
    total, vertices = len(layer.neighbour) / 2, layer.at_least[1]
    for seed in range(len(seeds.start) - 1):
        if stop[0]:
            break
        size = seeds.start[seed + 1] - seeds.start[seed]
        for i in range(size):
            fit.near[i] = seeds.vertex[seeds.start[seed] + i]
            fit.tally[fit.near[i]] = sums.base + 1
        sums.count = sums.volume = sums.inner = sums.logs = sums.second = sums.second_logs = 0.0
        sums.found, most, changes = size, GROWTH * size + LEEWAY, 0
        for kind in range(3):
            if (kind == BROAD and resolution == RING_ONLY) or (kind != FILL and is_fixed):
                continue
            for _ in range(SWEEPS[kind]):
                changed = _sweep(layer, fit, kind, resolution, most)
                changes += changed
                if changed <= SETTLED * sums.count or (kind == BROAD and sums.count == most):
                    break
            if not is_fixed and (kind == FILL or not changes):
                continue
            if kind == BROAD and sums.count == most:
                changes = 0  # it is a part of something that a coarser seed finds
                continue

            first, size, least, changes = out.sets.start[kept], np.int64(0), len(layer.side), 0
            for i in range(sums.found):
                vertex = fit.near[i]
                ties = (fit.tally[vertex] - sums.base) >> 1
                if fit.is_member[vertex] and ties > 0:
                    degree = layer.start[vertex + 1] - layer.start[vertex]
                    out.sets.vertex[first + size], out.inside[0, first + size] = vertex, ties
                    members[size, 0], members[size, 1] = ties, degree
                    members[size, 2] = layer.side[vertex]
                    size, least = size + 1, min(least, degree)
            out.sets.start[kept + 1], out.score[kept] = first + size, -MARGIN
            if size >= LEAST_SIZE:
                # It can be cheaper to name the members' least degree, and then the members.
                by_degree = 2 * math.log(least) + log_choose(layer.at_least[least], 1.0 * size)
                naming = min(by_degree, log_choose(vertices, 1.0 * size))
                out.score[kept] = evidence(members, size, total, vertices) - naming
            kept += is_fixed or out.score[kept] > 0
        for i in range(sums.found):
            fit.is_member[fit.near[i]] = False
        sums.base += 2 * most + 2
    return kept


@kernel(_nrt=False, no_cpython_wrapper=True)
def _sweep(layer: Layer, fit: Fit, kind: int, resolution: float, most: int) -> int:
    """Let each near vertex join or leave, with the model as it is at the start. Count changes."""
    start, neighbour, log_degree, at_least, side = layer
    sums, tally, near, is_member = fit.sums[0], fit.tally, fit.near, fit.is_member
    ends, one_mode, base = 1.0 * len(neighbour), side[near[0]] == ONE_MODE, sums.base

    # What an edge into the set adds to the log-likelihood, and what a missing one takes from it.
    per_edge = per_miss = entry_cost = 0.0
    if kind != FILL:
        count, volume, inner = sums.count, sums.volume, sums.inner
        pairs = count * (count - 1) / 2 if one_mode else sums.second * (count - sums.second)
        if inner < 2 or volume == ends or (kind == RING and inner < RING_IN_FRINGE * pairs):
            return 0
        entry_cost = math.log((at_least[1] - count + 1) / count)
        if kind == RING:
            share = (inner + 1) / (pairs + 3)
            per_miss = -math.log(1 - share)
            per_edge = math.log(share * (ends if one_mode else ends / 2)) + per_miss
        else:
            cut, rest = volume - 2 * inner + 1, ends - volume
            per_edge = math.log(2 * inner * rest / (volume * cut))
            per_miss = math.log(max(rest - cut, 1.0) * volume / (rest * cut))

    changes, found, per_end = 0, sums.found, 1 / ends
    for i in range(found):
        vertex = near[i]
        ties, was_member = 1.0 * ((tally[vertex] - base) >> 1), is_member[vertex]
        first, end = np.uint64(start[vertex]), np.uint64(start[vertex + np.uint32(1)])
        degree = 1.0 * np.int64(end - first)
        by_chance = degree * (sums.volume - was_member * degree) * per_end
        if kind == FILL:
            belongs = degree > 0
        elif kind == BROAD:
            gain = ties * per_edge - (degree - ties) * per_miss
            belongs = (gain > entry_cost) & (ties > resolution * by_chance)
        else:
            if one_mode:
                partners, logs = sums.count, sums.logs
            elif side[vertex]:
                partners, logs = sums.count - sums.second, sums.logs - sums.second_logs
            else:
                partners, logs = sums.second, sums.second_logs
            gain = ties * (per_edge - log_degree[vertex] - logs / partners + ties / (2 * degree))
            gain += by_chance - (partners - (was_member & one_mode)) * per_miss
            belongs = (gain > entry_cost) & (ties > 1)
        if belongs == was_member:
            continue
        is_barred = sums.count == most or degree > MOST_EDGES_PER_EDGE_INSIDE * ties
        if belongs and is_barred and kind != FILL:
            continue

        sign = 1.0 if belongs else -1.0
        is_member[vertex] = belongs
        changes += 1
        sums.count += sign
        sums.volume += sign * degree
        sums.inner += sign * ties
        sums.logs += sign * log_degree[vertex]
        sums.second += sign * side[vertex]
        sums.second_logs += sign * side[vertex] * log_degree[vertex]
        if not belongs:
            for arc in range(first, end):
                short_loop()
                tally[neighbour[arc]] -= 2
            continue
        for arc in range(first, end):
            short_loop()
            head = neighbour[arc]
            after = np.uint32(max(tally[head], base) + np.uint32(2))
            is_new = after == base + np.uint32(4)
            tally[head], near[found] = after + is_new, head
            found += np.uint64(is_new)
    sums.found = found
    return changes
