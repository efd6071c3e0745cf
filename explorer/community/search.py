"""The search for sets that are far denser than chance: seeds, fits, and then a selection."""

from collections.abc import Callable
from functools import partial

import numpy as np

from explorer.arrays import BoolArray, FloatArray, IndexArray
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
) -> tuple[Sets, FloatArray, IndexArray]:
    """The communities, best first, with their scores and their parents' numbers (from 1)."""
    links = Links.of(graph)
    side = graph.sides.is_second * 1.0 if graph.sides else np.full(graph.vertex_count, ONE_MODE)
    layers = [Layer.of(links, side)]
    # The test never sums weights, so that neither their unit nor one huge weight can sway it.
    if is_weighted(graph):
        is_heavy = links.strength > links.strength.mean()
        layers.append(Layer.of(links.where(is_heavy), side))

    def fit(source: tuple[Callable[[], Sets], float]) -> list[Candidates]:
        seeds, resolution = source[0](), source[1]
        return [refined(layer, seeds, resolution, progress) for layer in layers]

    sources = [(partial(_ring_seeds, links, partitions.at(1), progress), 0.0)]
    levels = zip(partitions.labels(), _new_groups(partitions), partitions.resolutions, strict=True)
    for label, is_new, resolution in levels:
        if is_new.any():
            sources.append((partial(Sets.of_labels, label, is_new), resolution))
    found = [part for parts in in_parallel(fit, sources) for part in parts]

    sets = Sets.joined([part.sets for part in found])
    score = np.concatenate([part.score for part in found])
    if len(layers) == 1:
        inside = np.concatenate([part.inside for part in found])[None]
    else:
        heavy = graph.adjacency._replace(weight=is_heavy.astype(np.float64))
        inside = np.array(weights_inside(heavy, sets, progress), np.int32)
    del found
    return select(Candidates(sets, score, inside), layers, progress)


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
