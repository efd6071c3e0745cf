"""The chain of nested densest subgraphs, in the user's units."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from explorer.core.arrays import FloatArray, IndexArray
from explorer.core.display import notebook_html
from explorer.core.errors import InputError
from explorer.core.graph import Graph
from explorer.density.hierarchy import Hierarchy, build_hierarchy
from explorer.density.precision import solve
from explorer.progress import Progress

MOST_EDGES = 2**31 - 1  # arcs are numbered in 32 bits


@dataclass(frozen=True, eq=False, repr=False)
class Chain:
    """The nested densest subgraphs of a graph, as `decompose` finds them.

    The level-k subgraph holds all vertices up to level k and the edges among them. No subgraph
    with as many vertices is heavier.

    Attributes
    ----------
    graph : Graph
        The network that was decomposed.
    level : array of int
        Each vertex's level, from 1 for the densest part.
    level_count : int
        The number of levels.
    load : array of float
        The weight that each vertex carries when all edges are shared as evenly as possible.
        It is the weight per vertex that its level adds.
    rounding_error : float
        0.0 if the chain is exact for the graph's own weights. Otherwise it is exact for rounded
        weights, and this is the largest relative change to one of them.

    Examples
    --------
    >>> chain = decompose(Graph.from_edges([0, 0, 1, 2], [1, 2, 2, 3], [2, 2, 2, 1]))
    >>> chain.levels[["level", "load", "vertices", "density"]]
       level  load  vertices  density
    0      1   2.0         3     2.00
    1      2   1.0         4     1.75
    >>> chain.level_for_density(1.8)
    1
    """

    graph: Graph
    level: IndexArray
    level_count: int
    load: FloatArray
    rounding_error: float

    @cached_property
    def levels(self) -> pd.DataFrame:
        """A row per level k: its load, and the measures of the level-k subgraph."""
        slots, tree = self.level_count + 1, hierarchy(self)
        load = np.zeros(slots)
        load[self.level] = self.load
        edge_level = np.maximum(self.level[self.graph.u], self.level[self.graph.v])

        def up_to_each_level(level: IndexArray, amount: FloatArray | None = None) -> np.ndarray:
            return np.bincount(level, amount, slots)[1:slots].cumsum()

        vertices = up_to_each_level(self.level)
        weight = up_to_each_level(edge_level, self.graph.weight).astype(np.float64)
        born, ended = tree.first_level[1:], tree.last_level[1:] + 1
        return pd.DataFrame(
            {
                "level": np.arange(1, slots),
                "load": load[1:],
                "vertices": vertices,
                "edges": up_to_each_level(edge_level),
                "weight": weight,
                "density": weight / vertices,
                "clusters": up_to_each_level(born) - up_to_each_level(ended),
            }
        )

    def level_for_density(self, least: float) -> int:
        """The last level whose subgraph is at least that dense, else 1."""
        # A typed 0.8 must reach a density that was summed as 0.1 + 0.7.
        return max(1, int((self.levels["density"] >= least * (1 - 1e-13)).sum()))

    def level_for_size(self, vertices: int) -> int:
        """The last level whose subgraph has at most that many vertices, else 1."""
        return max(1, int((self.levels["vertices"] <= vertices).sum()))

    @cached_property
    def _hierarchy(self) -> Hierarchy:
        return build_hierarchy(self.graph, self.level, self.level_count)

    def _repr_html_(self) -> str:
        return notebook_html(self, levels=self.levels)

    def __repr__(self) -> str:
        densest = f"{(self.level == 1).sum():,} vertices at density {self.load.max(initial=0):.6g}"
        rounded = f", exact for weights rounded by {self.rounding_error:.1e}"
        return (
            f"<Chain: {self.level_count:,} levels, the first of {densest}"
            f"{rounded if self.rounding_error else ''}>"
        )


def decompose(graph: Graph, progress: Progress | None = None) -> Chain:
    """Find the exact chain of nested densest subgraphs: the density-friendly decomposition.

    Level 1 is the largest subgraph with the most weight per vertex. Each further level is the
    largest set of vertices that adds the most weight per vertex to the levels before it.

    Parameters
    ----------
    graph : Graph
        The network, with or without weights.
    progress : Progress, optional
        Lets another thread follow or cancel the work.

    Returns
    -------
    Chain
        Each vertex's level and load, and a table of the levels.

    Examples
    --------
    >>> triangle_with_tail = Graph.from_edges([0, 0, 1, 2], [1, 2, 2, 3], [2, 2, 2, 1])
    >>> decompose(triangle_with_tail).level.tolist()
    [1, 1, 1, 2]
    """
    if graph.edge_count > MOST_EDGES:
        raise InputError(
            f"The graph has {graph.edge_count:,} edges, and the chain takes at most "
            f"{MOST_EDGES:,}. Narrow it down first, by time or by weight."
        )
    if graph.vertex_count == 0:
        return Chain(graph, np.zeros(0, np.int32), 0, np.zeros(0), 0.0)
    progress = progress or Progress()
    level, load, error = solve(graph.vertex_count, graph.u, graph.v, graph.weight, progress)
    return Chain(graph, level, len(load), np.append(0, load)[level], error)


def hierarchy(chain: Chain) -> Hierarchy:
    """Find the connected clusters at every level of a chain, and how they merge.

    Parameters
    ----------
    chain : Chain
        The result of `decompose`. Its hierarchy is computed once, and then kept.

    Returns
    -------
    Hierarchy
        The forest of clusters.

    Examples
    --------
    >>> two_pairs_and_a_bridge = Graph.from_edges([0, 1, 2, 3], [1, 2, 3, 4], [8, 1, 1, 6])
    >>> tree = hierarchy(decompose(two_pairs_and_a_bridge))
    >>> tree.cluster_at(2).tolist()
    [1, 1, 0, 2, 2]
    >>> tree.cluster_at(3).tolist()
    [3, 3, 3, 3, 3]
    """
    return chain._hierarchy
