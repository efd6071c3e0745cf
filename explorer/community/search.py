"""The search for sets that are far denser than chance: seeds, fits, and then a selection."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from explorer.community.evidence import ONE_MODE
from explorer.community.figures import weights_inside
from explorer.community.links import Links, is_weighted
from explorer.community.modularity import Partitions, local_moving
from explorer.community.refinement import LEAST_SIZE, Candidates, Layer, refined
from explorer.community.selection import NEAR_COPY, select
from explorer.community.sets import Sets
from explorer.core.arrays import BoolArray, IndexArray
from explorer.core.graph import Adjacency, Graph
from explorer.core.kernels import in_parallel
from explorer.progress import Progress

RING_SEED_SHARE = 0.2  # of the possible ties
MOST_HEAVY = 1 / 8  # of the possible ties; where most pairs count, no set can stand out

SeedSource = tuple[Callable[[], Sets], float]  # what makes the seeds, and their resolution


def search(
    graph: Graph, partitions: Partitions, progress: Progress
) -> tuple[Candidates, IndexArray]:
    """The communities, best first, and their parents' numbers (from 1)."""
    # In this order each group is a run of vertices, and a fit reads memory that lies together.
    order = partitions.order
    links, side = Links.of(graph).reordered(order), np.full(len(order), ONE_MODE, np.float64)
    if graph.sides:
        side[:] = graph.sides.is_second[order]
    layers, heavy = [Layer.of(links, side)], None
    # The test never sums weights, so that neither their unit nor one huge weight can sway it.
    if is_weighted(graph):
        is_heavy = _heavy_arcs(links)
        layers.append(Layer.of(links.where(is_heavy), side))
        heavy = Adjacency(links.start, links.neighbour.view(np.int32), is_heavy.astype(np.float64))

    def fit(source: SeedSource) -> Candidates:
        make_seeds, resolution = source
        seeds = make_seeds()
        fits = [refined(layer, seeds, resolution, progress) for layer in layers]
        if heavy is None:
            return fits[0]
        sets, score, _ = Candidates.joined(fits)
        return Candidates(sets, score, np.array(weights_inside(heavy, sets, progress), np.int32))

    ring_seeds = partial(_ring_seeds, links, partitions.at(1).take(order), progress)
    sources: list[SeedSource] = [(ring_seeds, 0.0), *_group_seeds(partitions)]
    found, parent = select(Candidates.joined(in_parallel(fit, sources)), layers, progress)
    return found._replace(sets=Sets(found.sets.start, order.take(found.sets.vertex))), parent


def _heavy_arcs(links: Links) -> BoolArray:
    """Which arcs are stronger than the mean. In a nearly complete graph, fewer count."""
    threshold, most = links.strength.mean(), int(MOST_HEAVY * np.count_nonzero(links.degrees) ** 2)
    if most < len(links.strength):
        threshold = max(threshold, np.partition(links.strength, -most - 1)[-most - 1] - 0.5)
    return links.strength > threshold


def _ring_seeds(links: Links, group: IndexArray, progress: Progress) -> Sets:
    """Tight groups among the ties that a partition leaves out: rings that span its groups."""
    label = local_moving(links.between(group), np.ones(len(group)), RING_SEED_SHARE, progress)
    groups = Sets.of_labels(label)
    return groups.take(groups.sizes >= LEAST_SIZE)


def _group_seeds(partitions: Partitions) -> Iterator[SeedSource]:
    """Each level's groups as runs of `order`, but for those that a coarser seed nearly repeats."""
    sizes = [np.bincount(partitions.groups[0])]
    for group in partitions.groups[1:]:
        sizes.append(np.bincount(group, sizes[-1]).astype(np.int64))
    seed_size = np.full(len(sizes[-1]), np.inf)
    levels = zip(
        sizes, partitions.group_orders, partitions.groups, partitions.resolutions, strict=True
    )
    for size, order, group, resolution in reversed([*levels]):
        is_new = (size >= LEAST_SIZE) & (size < NEAR_COPY * seed_size)
        seed_size = np.where(is_new, size, seed_size).take(group)
        size, is_new = size.take(order), is_new.take(order)
        if is_new.any():
            yield partial(Sets.of_runs, (size.cumsum() - size)[is_new], size[is_new]), resolution
