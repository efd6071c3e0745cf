"""The undirected, weighted graph that every computation starts from."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import ArrayLike

from explorer.core.arrays import BoolArray, FloatArray, IndexArray, IntegerArray
from explorer.core.display import notebook_html
from explorer.core.errors import InputError
from explorer.core.kernels import kernel
from explorer.core.lookup import positions_in
from explorer.core.pairs import ROWS, Pairs, weight_digits
from explorer.core.vertices import vertices_named

if TYPE_CHECKING:
    import networkx
    from scipy.sparse import csr_array

MOST_VERTICES = 500_000_000


@dataclass(frozen=True)
class Account:
    """What became of every data row: `read` = `used` + all that were `skipped`."""

    read: int = 0
    used: int = 0
    merged: int = 0  # used rows that fell on a pair which another row had named
    skipped: dict[str, int] = field(default_factory=dict)
    notes: tuple[str, ...] = ()


class Adjacency(NamedTuple):
    """Both directions of every edge in CSR form; each vertex's neighbours ascend."""

    start: IntegerArray
    neighbour: IndexArray
    weight: FloatArray


class Sides(NamedTuple):
    """The two kinds of vertex in a two-mode network. Every edge joins one of each."""

    names: tuple[str, str]
    is_second: BoolArray


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """Vertices are numbered in the order of their ids; edges are sorted pairs with `u < v`.

    That order makes every result independent of the order of the input's rows. Weights are
    positive and finite. `attributes` has a row per vertex, and its `name` column is the label.
    `repeats` counts the rows behind each edge, where the weights leave them out and they differ.
    `len(graph)` is the number of vertices, and `id in graph` tells whether one has that id.
    """

    ids: pd.Index
    u: IndexArray
    v: IndexArray
    weight: FloatArray
    attributes: pd.DataFrame
    account: Account = field(default_factory=Account)
    sides: Sides | None = None
    repeats: FloatArray | None = None

    @classmethod
    def from_edges(
        cls, u: ArrayLike, v: ArrayLike, weight: ArrayLike | None = None, *, vertices: int = 0
    ) -> "Graph":
        """Build a graph from integer arrays; vertex i is number i.

        Loops are dropped. A repeated pair weighs the sum of its `weight`. Without that it weighs 1,
        and `repeats` counts it.

        Parameters
        ----------
        u, v : array of int
            The two ends of each edge.
        weight : array of float, optional
        vertices : int
            The least number of vertices, for isolated ones at the end.

        Examples
        --------
        >>> Graph.from_edges([0, 1, 1], [1, 0, 2], [1, 2, 4])
        <Graph: 3 vertices, 2 edges, total weight 7>
        """
        u, v = _vertex_numbers(u, "u"), _vertex_numbers(v, "v")
        if len(u) != len(v):
            raise InputError(f"u has {len(u):,} entries and v has {len(v):,}. Give one per edge.")
        if not 0 <= vertices <= MOST_VERTICES:
            raise InputError(f"A graph has 0 to {MOST_VERTICES:,} vertices, not {vertices:,}.")
        count = max(vertices, int(max(u.max(initial=-1), v.max(initial=-1))) + 1)
        if weight is None:
            pairs = Pairs(u, v, {}).where(u != v)
        else:
            given = _edge_weights(weight, len(u))
            pairs = Pairs(u, v, weight_digits(given)).where((u != v) & (given > 0))
        pairs = pairs.undirected()
        pairs = pairs.merged()
        summed = np.ones(len(pairs)) if weight is None else pairs.weight()
        ids = pd.Index(pa.array(np.arange(count)).cast(pa.large_string()), dtype="str")
        repeats = repeats_of(pairs) if weight is None else None
        attributes = pd.DataFrame(index=range(count))
        return cls(ids, pairs.source, pairs.target, summed, attributes, repeats=repeats)

    @property
    def vertex_count(self) -> int:
        return len(self.ids)

    @property
    def edge_count(self) -> int:
        return len(self.u)

    @property
    def total_weight(self) -> float:
        return float(self.weight.sum())

    @property
    def strength(self) -> FloatArray:
        """Each edge's repeats, or else its weight. Communities and the layout follow it."""
        return self.weight if self.repeats is None else self.repeats

    @cached_property
    def total_strengths(self) -> FloatArray:
        """The summed `strength` of each vertex's edges."""
        at_u, at_v = (np.bincount(end, self.strength, len(self)) for end in (self.u, self.v))
        return np.add(at_u, at_v, dtype=np.float64)

    @cached_property
    def adjacency(self) -> Adjacency:
        return self._adjacency_of(self.weight)

    @cached_property
    def strength_adjacency(self) -> Adjacency:
        """The `adjacency` with `strength` in place of the weights."""
        if self.repeats is None:
            return self.adjacency
        return self.adjacency._replace(weight=self._adjacency_of(self.repeats).weight)

    def _adjacency_of(self, values: FloatArray) -> Adjacency:
        # NumPy asks for huge pages, which Numba's own arrays do not get.
        arcs, start = 2 * self.edge_count, np.zeros(self.vertex_count + 2, np.int64)
        neighbour, weight = np.empty(arcs, np.int32), np.empty(arcs)
        _both_directions(self.u, self.v, values, Adjacency(start, neighbour, weight))
        return Adjacency(start[:-1], neighbour, weight)

    def subgraph(self, keep: Any) -> "Graph":
        """The kept vertices, in the graph's order, and the edges among them.

        Parameters
        ----------
        keep : ids, mask or members
            Ids or names, a mask with an entry for each vertex, or the `members` of a result.

        Examples
        --------
        >>> path = Graph.from_edges([0, 1], [1, 2])
        >>> path.subgraph(np.array([True, True, False]))
        <Graph: 2 vertices, 1 edges, total weight 1>
        >>> path.subgraph(["2", "0"]).ids.tolist()
        ['0', '2']
        """
        is_kept = keep
        if not (isinstance(keep, np.ndarray) and keep.dtype == bool and len(keep) == len(self)):
            is_kept = np.zeros(len(self), bool)
            is_kept[vertices_named(self, keep)] = True
        if is_kept.all():
            return self
        number = np.cumsum(is_kept, dtype=np.int32) - np.int32(1)
        inside = np.flatnonzero(is_kept[self.u] & is_kept[self.v])
        return Graph(
            self.ids[is_kept],
            number[self.u[inside]],
            number[self.v[inside]],
            self.weight[inside],
            self.attributes[is_kept].reset_index(drop=True),
            sides=self.sides and Sides(self.sides.names, self.sides.is_second[is_kept]),
            repeats=None if self.repeats is None else self.repeats[inside],
        )

    def to_scipy(self) -> "csr_array":
        """The symmetric matrix of the weights, with the vertices in the order of `ids`.

        Examples
        --------
        >>> Graph.from_edges([0], [1], [2.5]).to_scipy().toarray().tolist()
        [[0.0, 2.5], [2.5, 0.0]]
        """
        from scipy.sparse import csr_array

        start, neighbour, weight = self.adjacency
        return csr_array((weight, neighbour, start), shape=(self.vertex_count,) * 2, copy=True)

    def to_networkx(self) -> "networkx.Graph":
        """A NetworkX graph with the ids as nodes, their attributes, and a `weight` on each edge.

        A two-mode graph's nodes get `bipartite`, 0 or 1. NetworkX must be installed.

        Examples
        --------
        >>> list(Graph.from_edges([0], [1], [2.5]).to_networkx().edges(data="weight"))
        [('0', '1', 2.5)]
        """
        import networkx

        graph = networkx.Graph()
        graph.add_nodes_from(self.ids)
        attributes = self.attributes.set_axis(self.ids)
        if self.sides:
            attributes = attributes.assign(bipartite=self.sides.is_second.astype(int))
        for name, values in attributes.items():
            networkx.set_node_attributes(graph, values.dropna().to_dict(), name)
        ends = self.ids[self.u], self.ids[self.v]
        graph.add_weighted_edges_from(zip(*ends, self.weight.tolist(), strict=True))
        return graph

    def __len__(self) -> int:
        return self.vertex_count

    def __bool__(self) -> bool:
        """A graph without vertices is still a graph, so that `graph or other` keeps it."""
        return True

    def __contains__(self, vertex_id: object) -> bool:
        return bool(positions_in(self.ids, [str(vertex_id)])[0] >= 0)

    def _repr_html_(self) -> str:
        ids = self.ids.to_series(self.attributes.index, "id")
        return notebook_html(self, vertices=pd.concat([ids, self.attributes], axis=1))

    def __repr__(self) -> str:
        return (
            f"<Graph: {self.vertex_count:,} vertices, {self.edge_count:,} edges, "
            f"total weight {self.total_weight:,.10g}>"
        )


def repeats_of(pairs: Pairs) -> FloatArray | None:
    """The number of rows behind each merged pair, or None if all have as many."""
    rows = pairs.total(ROWS)
    return rows.astype(np.float64) if len(rows) and rows.min() < rows.max() else None


def _vertex_numbers(given: ArrayLike, name: str) -> IndexArray:
    numbers = np.asarray(given)
    remedy = "For other ids, pass a DataFrame to explorer.load."
    if numbers.ndim != 1 or (numbers.size and numbers.dtype.kind not in "iu"):
        raise InputError(f"{name} must be a one-dimensional array of integers. {remedy}")
    if numbers.size and not 0 <= numbers.min() <= numbers.max() < MOST_VERTICES:
        raise InputError(f"The numbers in {name} must be 0 to {MOST_VERTICES - 1:,}. {remedy}")
    return numbers.astype(np.int32, copy=False)


def _edge_weights(given: ArrayLike, edges: int) -> FloatArray:
    weight = np.asarray(given)
    if weight.shape != (edges,) or weight.dtype.kind not in "biuf":
        raise InputError(f"weight must hold one number for each of the {edges:,} edges.")
    if len(bad := np.flatnonzero(~(np.isfinite(weight) & (weight >= 0)))):
        raise InputError(
            f"weight[{bad[0]}] is {weight[bad[0]]}. Weights must be finite and not negative."
        )
    return weight.astype(np.float64, copy=False)


@kernel
def _both_directions(u: IndexArray, v: IndexArray, weight: FloatArray, arcs: Adjacency) -> None:
    start, neighbour, arc_weight = arcs
    for edge in range(len(u)):
        start[u[edge] + 2] += 1
        start[v[edge] + 2] += 1
    for vertex in range(len(start) - 2):
        start[vertex + 2] += start[vertex + 1]
    for edge in range(len(u)):
        for tail, head in ((u[edge], v[edge]), (v[edge], u[edge])):
            arc = start[tail + 1]  # a cursor that ends up as the next vertex's start
            neighbour[arc], arc_weight[arc] = head, weight[edge]
            start[tail + 1] += 1
