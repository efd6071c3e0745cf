"""The network view: each component is drawn alone, and then all are packed together."""

from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise

import numpy as np

from explorer.community.modularity import Partitions, multilevel_partitions
from explorer.core.arrays import FloatArray, IndexArray, IntegerArray
from explorer.core.graph import Graph
from explorer.core.sorting import order_by
from explorer.drawing.layout.affinity import (
    affinities,
    prominences,
    region_springs,
    weighted_springs,
)
from explorer.drawing.layout.draft import discs, place_regions
from explorer.drawing.layout.packing import pack
from explorer.drawing.layout.proportions import proportions_for
from explorer.drawing.layout.refinement import refine
from explorer.drawing.layout.regions import arrange, run_numbers
from explorer.drawing.layout.shape import ASPECT
from explorer.drawing.layout.spacing import separate
from explorer.drawing.layout.springs import Springs
from explorer.drawing.layout.stress import SMALL_COMPONENT, stress_layout
from explorer.drawing.paint import relative_sizes
from explorer.drawing.picture import SingleArray
from explorer.progress import Progress

STAGE = "Laying out the network"
BATCH = 256  # small components between two looks at the progress
QUICK_VERTICES, QUICK_EDGES = 1200, 40_000  # the final layout of these takes about 0.1 s
DRAFTED_SHARE = 0.05  # of the vertices; the draft of a smaller component is one disc


def wants_draft(graph: Graph) -> bool:
    """Tell if `network_layout` takes so long that `draft_layout` is worth showing first.

    Examples
    --------
    >>> wants_draft(Graph.from_edges([0, 1], [1, 2]))
    False
    """
    return graph.vertex_count > QUICK_VERTICES or graph.edge_count > QUICK_EDGES


def draft_layout(
    graph: Graph,
    level: IndexArray,
    progress: Progress | None = None,
    *,
    partitions: Partitions | None = None,
    community: IndexArray | None = None,
) -> SingleArray:
    """A quick picture: each community is a disc, near the place that `network_layout` gives it.

    The parameters and the result are those of `network_layout`.

    Examples
    --------
    >>> draft_layout(Graph.from_edges([0, 1], [1, 2]), np.ones(3, np.int32)).shape
    (3, 2)
    """
    if not graph.vertex_count:
        return np.zeros((0, 2), np.float32)
    return _Layout.of(graph, level, progress, partitions, community).draft()


def network_layout(
    graph: Graph,
    level: IndexArray,
    progress: Progress | None = None,
    *,
    partitions: Partitions | None = None,
    community: IndexArray | None = None,
) -> SingleArray:
    """An (x, y) row for each vertex, centred on the origin, no two closer than 1.

    The same input gives the same picture.

    Parameters
    ----------
    graph : Graph
        The network.
    level : array of int32
        Each vertex's level in the chain.
    progress : Progress, optional
        Is told how much is done, and lets another thread cancel the work.
    partitions : Partitions, optional
        The result of `multilevel_partitions(graph)`, if it is at hand. It only saves time.
    community : array of int32, optional
        Each vertex's community, or 0 for none, as in `Communities.primary`. The members of a
        community are drawn together.

    Examples
    --------
    >>> network_layout(Graph.from_edges([0, 1], [1, 2]), np.ones(3, np.int32)).shape
    (3, 2)
    """
    if not graph.vertex_count:
        return np.zeros((0, 2), np.float32)
    return _Layout.of(graph, level, progress, partitions, community).final()


@dataclass(frozen=True)
class _Layout:
    """Arrays run in `order`, in which components and regions are the runs between their bounds."""

    graph: Graph
    level: IndexArray
    community: IndexArray
    progress: Progress
    order: IndexArray
    bounds: IntegerArray
    region_bounds: IntegerArray

    @classmethod
    def of(
        cls,
        graph: Graph,
        level: IndexArray,
        progress: Progress | None,
        partitions: Partitions | None,
        community: IndexArray | None,
    ) -> "_Layout":
        progress = progress or Progress()
        progress.report(STAGE, 0.0)
        partitions = partitions or multilevel_partitions(graph, progress)
        community = np.zeros_like(level) if community is None else community
        return cls(graph, level, community, progress, *arrange(graph, partitions, community))

    @cached_property
    def place(self) -> IndexArray:
        place = np.empty(len(self.order), np.int32)
        place[self.order] = np.arange(len(place))
        return place

    @cached_property
    def region(self) -> IndexArray:
        return run_numbers(self.region_bounds)

    @cached_property
    def region_springs(self) -> Springs:
        component = run_numbers(self.bounds)[self.region_bounds[:-1]]
        return region_springs(self.graph, self.region[self.place], component)

    @cached_property
    def aspect(self) -> float:
        """The largest component leaves some of the width to the others."""
        return max(ASPECT * (1 - 1.2 * (1 - self.bounds[1] / self.bounds[-1])), 1.15)

    def draft(self) -> SingleArray:
        large = self._count_above(max(SMALL_COMPONENT, DRAFTED_SHARE * len(self.order)))
        # Those in a community's region who are no members lie around the members.
        depth = self.level + (self.community == 0) * self.level.max()
        regions = self.region_bounds.searchsorted(self.bounds[large])
        position = discs(
            np.append(self.region_bounds[:regions], self.bounds[large:]), depth[self.order]
        )
        for first, end in pairwise(self.bounds[: large + 1]):
            centre = self._centres(first, end)
            position[first:end] += centre[self.region[first:end] - self.region[first]]
        return self._finished(position)

    def final(self) -> SingleArray:
        position = np.empty((len(self.order), 2), np.float32)
        springs = weighted_springs(self.graph).contracted(self.place)
        level, prominence = self.level[self.order], prominences(self.graph, self.level)[self.order]
        size = relative_sizes(self.graph.total_strengths)[self.order]
        large = self._count_above(SMALL_COMPONENT)
        for first, end in pairwise(self.bounds[: large + 1]):
            run, looseness = slice(first, end), proportions_for(end - first).looseness
            region, is_core = self.region[run] - self.region[first], level[run] == level[run].min()
            position[run] = refine(
                affinities(springs.within(first, end), region, is_core, prominence[run], looseness),
                prominence[run],
                size[run],
                region,
                self._centres(first, end),
                self._frame(end - first),
                self.progress,
                partial(self._report, run),
            )
        for component in range(large, len(self.bounds) - 1, BATCH):
            bounds = self.bounds[component : component + BATCH + 1]
            run = slice(bounds[0], bounds[-1])
            self._report(run, 0)
            pulls = springs.within(run.start, run.stop)
            position[run] = stress_layout(pulls, bounds - run.start, self.region[run], self.aspect)
        return self._finished(position)

    def _count_above(self, size: float) -> int:
        return int(np.count_nonzero(np.diff(self.bounds) > size))

    def _frame(self, size: int) -> FloatArray:
        """Half the width and height of a component's picture."""
        area = size * proportions_for(size).area
        return np.sqrt(area * np.array([self.aspect, 1 / self.aspect])) / 2

    def _centres(self, first: int, end: int) -> SingleArray:
        """Where the regions of a component lie."""
        low, high = self.region[first], self.region[end - 1] + 1
        sizes = np.diff(self.region_bounds[low : high + 1])
        springs = self.region_springs.within(low, high)
        return place_regions(springs, sizes, self._frame(end - first), self.progress)

    def _report(self, run: slice, fraction: float) -> None:
        done = run.start + fraction * (run.stop - run.start)
        self.progress.report(STAGE, float(done) / len(self.order))

    def _finished(self, position: SingleArray) -> SingleArray:
        # Dense vertices are first to claim their spots, so their clusters stay compact.
        turns = order_by(self.region, self.level[self.order])
        position[turns] = separate(position[turns], self.bounds, self.progress.stop)
        self.progress.report(STAGE, 1.0)
        return pack(position, self.bounds)[self.place]
