"""The search for sets that are far denser than chance: seeds, fits, and then a selection."""

from collections.abc import Callable
from functools import partial

import numpy as np

from explorer.arrays import BoolArray, IndexArray
from explorer.community.evidence import ONE_MODE
from explorer.community.figures import weights_inside
from explorer.community.links import Links, is_weighted
from explorer.community.modularity import Partitions, local_moving
from explorer.community.refinement import LEAST_SIZE, Candidates, Layer, refined
from explorer.community.selection import NEAR_COPY, select
from explorer.community.sets import Sets
from explorer.graph import Graph
from explorer.kernels import in_parallel
from explorer.progress import Progress

RING_SEED_SHARE = 0.2  # of the possible ties


def search(
    graph: Graph, partitions: Partitions, progress: Progress
) -> tuple[Candidates, IndexArray]:
    """The communities, best first, and their parents' numbers (from 1)."""
    links, side = Links.of(graph), np.full(graph.vertex_count, ONE_MODE, np.float64)
    if graph.sides:
        side[:] = graph.sides.is_second
    layers, heavy = [Layer.of(links, side)], None
    # The test never sums weights, so that neither their unit nor one huge weight can sway it.
    if is_weighted(graph):
        is_heavy = links.strength > links.strength.mean()
        layers.append(Layer.of(links.where(is_heavy), side))
        heavy = graph.adjacency._replace(weight=is_heavy.astype(np.float64))

    def fit(source: tuple[Callable[[], Sets], float]) -> Candidates:
        make_seeds, resolution = source
        seeds = make_seeds()
        fits = [refined(layer, seeds, resolution, progress) for layer in layers]
        if heavy is None:
            return fits[0]
        sets, score, _ = Candidates.joined(fits)
        return Candidates(sets, score, np.array(weights_inside(heavy, sets, progress), np.int32))

    sources = [(partial(_ring_seeds, links, partitions.at(1), progress), 0.0)]
    levels = zip(partitions.labels(), _new_groups(partitions), partitions.resolutions, strict=True)
    for label, is_new, resolution in levels:
        if is_new.any():
            sources.append((partial(Sets.of_labels, label, is_new), resolution))
    return select(Candidates.joined(in_parallel(fit, sources)), layers, progress)


def _ring_seeds(links: Links, group: IndexArray, progress: Progress) -> Sets:
    """Tight groups among the ties that a partition leaves out: rings that span its groups."""
    label = local_moving(links.between(group), np.ones(len(group)), RING_SEED_SHARE, progress)
    return Sets.of_labels(label, np.bincount(label) >= LEAST_SIZE)


def _new_groups(partitions: Partitions) -> list[BoolArray]:
    """For each level, the groups worth fitting: those that no coarser seed nearly repeats."""
    sizes = [np.bincount(partitions.groups[0])]
    for group in partitions.groups[1:]:
        sizes.append(np.bincount(group, sizes[-1]))
    seed_size, new = np.full(len(sizes[-1]), np.inf), []
    for size, group in zip(sizes[::-1], partitions.groups[::-1], strict=True):
        new.append((size >= LEAST_SIZE) & (size < NEAR_COPY * seed_size))
        seed_size = np.where(new[-1], size, seed_size).take(group)
    return new[::-1]
