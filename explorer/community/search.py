"""The search for communities: seeds, fits and a selection, and then the division of the rest."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from explorer.community.connected import largest_pieces
from explorer.community.dense_core import dense_cores
from explorer.community.division import best_division, reconcile
from explorer.community.evidence import ONE_MODE, possible_pairs
from explorer.community.figures import weights_inside
from explorer.community.links import Links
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
from explorer.core.arrays import BoolArray, FloatArray, IndexArray
from explorer.core.graph import Adjacency, Graph
from explorer.core.kernels import in_parallel
from explorer.progress import Progress

RING_SEED_SHARE = 0.2  # of the possible edges
MOST_HEAVY = 1 / 8  # of the possible edges; where most pairs count, no set can stand out
NEARLY_ALL = 0.9


def search(
    graph: Graph, partitions: Partitions, progress: Progress
) -> tuple[Candidates, IndexArray]:
    """The communities, best first, and the number (from 1) of each vertex's primary one."""
    network = _Network.of(graph, partitions, progress)
    fits = [partial(network.fits, *seeds) for seeds in _group_seeds(partitions)]
    cores, *candidates = in_parallel(operator.call, [network.cores, network.rings, *fits])
    selected = partial(network.selected, Candidates.joined([cores, *candidates]))
    found, groups = in_parallel(operator.call, [selected, network.groups])
    found, is_core = network.beside_cores(found, cores.sets)

    if divides_beyond_chance(network.links, network.side, found.sets, is_core, progress):
        is_listed, is_coloured = reconcile(found, groups, network.side)
        found = Candidates.joined([found, groups])
    else:
        is_listed, is_coloured = np.ones(len(found.score), bool), parents(found.sets) == 0
    ranked = found.ranking()
    ranked = ranked[is_listed[ranked]]
    found = found.take(ranked)
    sets = Sets(found.sets.start, partitions.order.take(found.sets.vertex))
    return found._replace(sets=sets), _primary(sets, is_coloured[ranked], len(graph))


def _primary(sets: Sets, is_coloured: BoolArray, vertices: int) -> IndexArray:
    """The best of the coloured sets that holds each vertex. A set must colour most of itself."""
    none = len(is_coloured) + 1
    while True:
        coloured, number = sets.take(is_coloured), np.flatnonzero(is_coloured) + 1
        primary = np.full(vertices, none, np.int32)
        np.minimum.at(primary, coloured.vertex, number.astype(np.int32).repeat(coloured.sizes))
        is_outdone = 2 * np.bincount(primary, minlength=none)[number] <= coloured.sizes
        if not is_outdone.any():
            return primary % none
        is_coloured[number[is_outdone] - 1] = False


@dataclass(frozen=True)
class _Network:
    """The graph in `partitions.order`, where each group is a run that lies together in memory."""

    links: Links
    side: FloatArray
    layers: list[Layer]
    heavy: Adjacency | None  # with a weight of 1 for each heavy arc, and 0 for the others
    partitions: Partitions
    progress: Progress

    @classmethod
    def of(cls, graph: Graph, partitions: Partitions, progress: Progress) -> "_Network":
        links, side = Links.of(graph).reordered(partitions.order), np.full(len(graph), ONE_MODE)
        if graph.sides:
            side[:] = graph.sides.is_second[partitions.order]
        layers, heavy = [Layer.of(links, side)], None
        # The test never sums weights, so that neither their unit nor one huge weight can sway it.
        if links.is_weighted:
            is_heavy = _heavy_arcs(links)
            layers.append(Layer.of(links.where(is_heavy), side))
            heavy = Adjacency(links.start, links.neighbour.view(np.int32), is_heavy * 1.0)
        return cls(links, side, layers, heavy, partitions, progress)

    def fits(self, make_seeds: Callable[[], Sets], resolution: float) -> Candidates:
        seeds = make_seeds()
        fits = [refined(layer, seeds, resolution, self.progress) for layer in self.layers]
        if self.heavy is None:
            return fits[0]
        sets, score, _ = Candidates.joined(fits)
        inside = weights_inside(self.heavy, sets, self.progress)
        return Candidates(sets, score, np.array(inside, np.int32))

    def rings(self) -> Candidates:
        """Tight groups among the edges that a partition leaves out, which span its groups."""
        between = self.links.between(self.partitions.at(1).take(self.partitions.order))
        label = local_moving(between, np.ones(len(self.side)), RING_SEED_SHARE, self.progress)
        seeds = Sets.of_labels(label)
        return self.fits(partial(seeds.take, seeds.sizes >= LEAST_SIZE), RING_ONLY)

    def cores(self) -> Candidates:
        sets, score = dense_cores(self.links, self.side)
        return self._scored(sets)._replace(score=score)

    def groups(self) -> Candidates:
        links = self.links.beyond_chance(ONE_MODE not in self.side[:1])
        groups = best_division(links, self.partitions, self.progress)
        groups = groups.where(largest_pieces(links, groups))
        return self._scored(groups.take(groups.sizes >= LEAST_SIZE))

    def selected(self, candidates: Candidates) -> Candidates:
        """A set in several pieces gives way to the largest, if that still passes the test."""
        found = select(candidates, self.layers, self.progress)
        is_kept = largest_pieces(self.links, found.sets)
        if is_kept.all():
            return found
        pieces = found.sets.where(is_kept)
        is_cut = pieces.sizes < found.sets.sizes
        cut = self._scored(pieces.take(is_cut))
        return Candidates.joined([found.take(~is_cut), cut.take(cut.score > 0)])

    def beside_cores(self, found: Candidates, cores: Sets) -> tuple[Candidates, BoolArray]:
        """The sets that a dense core leaves standing, and which vertices are in such a core."""
        links, is_core = self.links, np.zeros(len(self.side), bool)
        if not len(cores.vertex):
            return found, is_core
        sets, tied = found.sets, np.count_nonzero(links.degrees)
        is_whole = sets.sizes > NEARLY_ALL * tied
        if is_whole.any() and 2 * len(np.unique(sets.take(~is_whole).vertex)) > tied:
            return found.take(~is_whole), is_core  # it is the network less a few stragglers

        # A core takes up so many edges that any sparse part of the rest seems to keep to itself.
        is_core[cores.vertex] = True
        rest = links.where(~(is_core.repeat(links.degrees) & is_core.take(links.neighbour)))
        score = refined(Layer.of(rest, self.side), sets, AS_IT_IS, self.progress).score
        is_tight = 2 * found.edges > possible_pairs(sets, self.side)
        is_inside = 2 * sets.totals(is_core.astype(np.int64)) > sets.sizes
        return found.take(is_tight | is_inside | (score > 0)), is_core

    def _scored(self, sets: Sets) -> Candidates:
        """Sets as they are, each with its better score. Every member must have an edge inside."""
        scored = [refined(layer, sets, AS_IT_IS, self.progress) for layer in self.layers]
        if self.heavy is None:
            return scored[0]
        inside = np.array(weights_inside(self.heavy, sets, self.progress), np.int32)
        return Candidates(sets, np.maximum(scored[0].score, scored[1].score), inside)


def _heavy_arcs(links: Links) -> BoolArray:
    """Which arcs are stronger than the mean. In a nearly complete graph, fewer count."""
    threshold, most = links.strength.mean(), int(MOST_HEAVY * np.count_nonzero(links.degrees) ** 2)
    if most < len(links.strength):
        threshold = max(threshold, np.partition(links.strength, -most - 1)[-most - 1] - 0.5)
    return links.strength > threshold


def _group_seeds(partitions: Partitions) -> Iterator[tuple[Callable[[], Sets], float]]:
    """Each level's groups as runs of `order`, but for those that a coarser seed nearly repeats."""
    sizes = partitions.sizes
    everyone = np.arange(len(partitions.order), dtype=np.int32)
    seed_size = np.full(len(sizes[-1]), np.inf)
    levels = zip(
        sizes, partitions.group_orders, partitions.groups, partitions.resolutions, strict=True
    )
    for size, order, group, resolution in reversed([*levels]):
        is_new = (size >= LEAST_SIZE) & (size < NEAR_COPY * seed_size)
        seed_size = np.where(is_new, size, seed_size).take(group)
        size, is_new = size.take(order), is_new.take(order)
        if is_new.any():
            yield (
                partial(Sets.of_runs, everyone, (size.cumsum() - size)[is_new], size[is_new]),
                resolution,
            )
