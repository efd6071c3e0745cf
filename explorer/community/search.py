"""The search for communities: seeds, fits and a selection, and then the division of the rest."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from explorer.community.connected import largest_pieces
from explorer.community.dense_core import dense_cores
from explorer.community.division import best_division, reconcile
from explorer.community.evidence import ONE_MODE, has_two_sides, possible_pairs
from explorer.community.figures import edges_inside
from explorer.community.matrix import Matrix
from explorer.community.modularity import Partitions, local_moving
from explorer.community.nesting import parents
from explorer.community.refinement import (
    AS_IT_IS,
    LEAST_SIZE,
    RING_ONLY,
    Candidates,
    Layer,
    refined,
)
from explorer.community.rewiring import divides_beyond_chance
from explorer.community.selection import NEAR_COPY, select
from explorer.community.sets import Sets
from explorer.core.arrays import BoolArray, FloatArray, IndexArray, IntegerArray
from explorer.core.graph import Graph
from explorer.core.kernels import in_parallel
from explorer.progress import Progress

RING_SEED_SHARE = 0.2  # of the possible edges
MOST_HEAVY = 1 / 8  # of the possible edges; where most pairs count, no set can stand out
MOST, NEARLY_ALL = 0.75, 0.9  # of the vertices


def search(
    graph: Graph, partitions: Partitions, progress: Progress
) -> tuple[Candidates, IndexArray]:
    """The communities, best first, and the number (from 1) of each vertex's primary one."""
    network = _Network.of(graph, partitions, progress)
    fits = [partial(network.fits, *seeds) for seeds in _group_seeds(partitions)]
    cores, *others = _at_once(network.cores, network.rings, *fits)
    selected = partial(network.selected, Candidates.joined([cores, *others]))
    found, groups = _at_once(selected, network.groups)
    found, is_core = network.beside_cores(found, cores.sets)

    if divides_beyond_chance(network.matrix, network.side, found.sets, is_core, progress):
        is_listed, is_coloured = reconcile(found, groups, network.side)
        found = Candidates.joined([found, groups])
        is_coloured |= np.isin(found.score, cores.score)
        # A union of nearly all groups says no more than that the others are apart.
        most = MOST * np.count_nonzero(network.matrix.degrees)
        is_listed &= is_coloured | (found.sets.sizes <= most)
    else:
        is_listed, is_coloured = np.ones(len(found.score), bool), parents(found.sets) == 0
    ranked = found.ranking()
    ranked = ranked[is_listed[ranked]]
    owner = _owners(found.sets, ranked[is_coloured[ranked]], len(graph))

    # A loose group is listed only for the sake of its colour.
    ranked = ranked[(found.score[ranked] > 0) | np.isin(ranked, owner)]
    number, primary = np.zeros(len(found.score) + 1, np.int32), np.empty(len(graph), np.int32)
    number[ranked] = np.arange(1, len(ranked) + 1)
    primary[partitions.order] = number.take(owner)
    found = found.take(ranked)
    sets = found.sets._replace(vertex=partitions.order.take(found.sets.vertex))
    return found._replace(sets=sets), primary


def _at_once(*tasks: Callable[[], Candidates]) -> list[Candidates]:
    return in_parallel(lambda task: task(), tasks)


def _owners(sets: Sets, chosen: IntegerArray, vertices: int) -> IntegerArray:
    """The first chosen set that holds each vertex, or −1. A set must own most of its members."""
    while True:
        members, first = sets.take(chosen), np.full(vertices, len(chosen))
        np.minimum.at(first, members.vertex, members.owner)
        owns_most = 2 * np.bincount(first, minlength=len(chosen) + 1)[:-1] > members.sizes
        if owns_most.all():
            return np.append(chosen, -1).take(first)
        chosen = chosen[owns_most]


@dataclass(frozen=True)
class _Network:
    """The graph in `partitions.order`, where each group is a run that lies together in memory."""

    matrix: Matrix
    side: FloatArray
    layers: list[Layer]
    partitions: Partitions
    progress: Progress

    @classmethod
    def of(cls, graph: Graph, partitions: Partitions, progress: Progress) -> "_Network":
        matrix, side = Matrix.of(graph).reordered(partitions.order), np.full(len(graph), ONE_MODE)
        if graph.sides:
            side[:] = graph.sides.is_second[partitions.order]
        layers = [Layer.of(matrix, side)]
        # The test never sums weights, so that neither their unit nor one huge weight can sway it.
        if matrix.is_weighted:
            layers.append(Layer.of(matrix.where(_heavy_arcs(matrix)), side))
        return cls(matrix, side, layers, partitions, progress)

    def fits(self, make_seeds: Callable[[], Sets], resolution: float) -> Candidates:
        seeds = make_seeds()
        return Candidates.joined([self._fitted(each, seeds, resolution) for each in self.layers])

    def rings(self) -> Candidates:
        """Tight groups among the edges that a partition leaves out, which span its groups."""
        between = self.matrix.between(self.partitions.at(1).take(self.partitions.order))
        label = local_moving(between, np.ones(len(self.side)), RING_SEED_SHARE, self.progress)
        seeds = Sets.of_labels(label)
        return self.fits(partial(seeds.take, seeds.sizes >= LEAST_SIZE), RING_ONLY)

    def cores(self) -> Candidates:
        sets, score = dense_cores(self.matrix, self.side)
        return self._scored(sets)._replace(score=score)

    def groups(self) -> Candidates:
        matrix = self.matrix.beyond_chance(has_two_sides(self.side))
        groups = best_division(matrix, self.partitions, self.progress)
        groups = groups.where(largest_pieces(matrix, groups))
        return self._scored(groups.take(groups.sizes >= LEAST_SIZE))

    def selected(self, candidates: Candidates) -> Candidates:
        """A set in several pieces gives way to the largest, if that still passes the test."""
        found = select(candidates, self.layers, self.progress)
        is_kept = largest_pieces(self.matrix, found.sets)
        if is_kept.all():
            return found
        pieces = found.sets.where(is_kept)
        is_cut = pieces.sizes < found.sets.sizes
        cut = self._scored(pieces.take(is_cut))
        return Candidates.joined([found.take(~is_cut), cut.take(cut.score > 0)])

    def beside_cores(self, found: Candidates, cores: Sets) -> tuple[Candidates, BoolArray]:
        """The sets that a dense core leaves standing, and which vertices are in such a core."""
        matrix, is_core = self.matrix, np.zeros(len(self.side), bool)
        if not len(cores.vertex):
            return found, is_core
        sets, tied = found.sets, np.count_nonzero(matrix.degrees)
        is_whole = sets.sizes > NEARLY_ALL * tied
        if is_whole.any() and 2 * len(np.unique(sets.take(~is_whole).vertex)) > tied:
            return found.take(~is_whole), is_core  # it is the network less a few stragglers

        # A core takes up so many edges that any sparse part of the rest seems to keep to itself.
        is_core[cores.vertex] = True
        rest = matrix.where(~(is_core.repeat(matrix.degrees) & is_core.take(matrix.neighbour)))
        score = refined(Layer.of(rest, self.side), sets, AS_IT_IS, self.progress).score
        is_tight = 2 * found.edges > possible_pairs(sets, self.side)
        is_inside = 2 * sets.totals(is_core.astype(np.int64)) > sets.sizes
        return found.take(is_tight | is_inside | (score > 0)), is_core

    def _scored(self, sets: Sets) -> Candidates:
        """Sets as they are, each with its better score. Every member must have an edge inside."""
        found = self._fitted(self.layers[0], sets, AS_IT_IS)
        others = [refined(layer, sets, AS_IT_IS, self.progress).score for layer in self.layers[1:]]
        return found._replace(score=np.max([found.score, *others], axis=0))

    def _fitted(self, layer: Layer, seeds: Sets, resolution: float) -> Candidates:
        """The fits in one layer, with their edges counted in each."""
        sets, score, inside = refined(layer, seeds, resolution, self.progress)
        rows = [
            inside[0] if each is layer else edges_inside(each, sets, self.progress)
            for each in self.layers
        ]
        return Candidates(sets, score, np.array(rows))


def _heavy_arcs(matrix: Matrix) -> BoolArray:
    """Which arcs are stronger than the mean. In a nearly complete graph, fewer count."""
    threshold, most = (
        matrix.strength.mean(),
        int(MOST_HEAVY * np.count_nonzero(matrix.degrees) ** 2),
    )
    if most < len(matrix.strength):
        threshold = max(threshold, np.partition(matrix.strength, -most - 1)[-most - 1] - 0.5)
    return matrix.strength > threshold


def _group_seeds(partitions: Partitions) -> Iterator[tuple[Callable[[], Sets], float]]:
    """Each level's groups as runs of `order`, but for those that a coarser seed nearly repeats."""
    everyone = np.arange(len(partitions.order), dtype=np.int32)
    seed_size = np.full(len(partitions.sizes[-1]), np.inf)
    for level in reversed(range(len(partitions.groups))):
        size, order = partitions.sizes[level], partitions.group_orders[level]
        is_new = (size >= LEAST_SIZE) & (size < NEAR_COPY * seed_size)
        seed_size = np.where(is_new, size, seed_size).take(partitions.groups[level])
        size, is_new = size.take(order), is_new.take(order)
        if is_new.any():
            runs = partial(Sets.of_runs, everyone, (size.cumsum() - size)[is_new], size[is_new])
            yield runs, partitions.resolutions[level]
