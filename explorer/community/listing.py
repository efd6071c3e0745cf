"""The ranked list of a graph's communities."""

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from explorer.community.figures import figures
from explorer.community.modularity import Partitions, multilevel_partitions
from explorer.community.naming import CommunityName, Namer
from explorer.community.nesting import parents
from explorer.community.search import search
from explorer.community.sets import Sets
from explorer.community.traits import Trait, summaries, traits_of_sets
from explorer.core.arrays import IndexArray
from explorer.core.display import notebook_html
from explorer.core.errors import InputError
from explorer.core.graph import Graph
from explorer.core.kernels import in_parallel
from explorer.core.vertices import numbered_in, vertex_named
from explorer.progress import Progress


class Memberships(NamedTuple):
    """An entry for each member of each community, sorted by community and then by vertex."""

    community: IndexArray
    vertex: IndexArray


@dataclass(frozen=True, eq=False, repr=False)
class Communities:
    """The communities of a graph, numbered from 1 for the best.

    Attributes
    ----------
    table : DataFrame
        A row per community. `docs/communities.md` explains the columns.
    memberships : Memberships
        Who is in which community, as two flat arrays.
    primary : array of int32
        One community for each vertex, or 0 for none, by which to colour the whole network.
    """

    table: pd.DataFrame
    memberships: Memberships
    primary: IndexArray
    _graph: Graph
    _sets: Sets
    _namer: Namer

    def __len__(self) -> int:
        return len(self.table)

    def members(self, community: int) -> IndexArray:
        """The vertex numbers of a community, ascending."""
        members = self._sets.members(self._checked(community) - 1)
        return numbered_in(self._graph.ids, members.copy())

    def of(self, vertex: int | str) -> IndexArray:
        """The communities that hold a vertex, best first. Give its number, or its id as text."""
        if isinstance(vertex, str):
            vertex = vertex_named(self._graph, vertex)
        if not isinstance(vertex, Integral) or not 0 <= vertex < len(self.primary):
            raise InputError(
                f"There is no vertex number {vertex!r}. The {len(self.primary):,} vertices are "
                "numbered from 0, in the order of graph.ids."
            )
        return self.memberships.community[self.memberships.vertex == vertex]

    def names(
        self,
        numbers: Iterable[int],
        display: Callable[[list[str]], Iterable[str]] | None = None,
    ) -> list[CommunityName]:
        """Name each community by a trait that nearly all members have, or by leading members.

        Parameters
        ----------
        numbers : iterable of int
            The communities.
        display : function, optional
            From a list of ids to what they are called. By default, their names in the graph.

        Examples
        --------
        >>> u, v = np.triu_indices(6, 1)
        >>> found = communities(Graph.from_edges([*u, *u + 6, 0], [*v, *v + 6, 6]))
        >>> print(*found.names([2]))
        Community 2 (with 7 and 8)
        """
        names = [self._namer.path(self._checked(number))[-1] for number in numbers]
        if display is None:
            return names
        shown = iter(display([each for name in names for each in name.ids]))
        return [name._replace(members=tuple(islice(shown, len(name.ids)))) for name in names]

    def _checked(self, community: int) -> int:
        if not isinstance(community, Integral) or not 1 <= community <= len(self):
            remedy = f"Choose one of 1 to {len(self):,}." if len(self) else "This network has none."
            raise InputError(f"There is no community {community}. {remedy}")
        return int(community)

    def _repr_html_(self) -> str:
        return notebook_html(self, table=self.table)

    def __repr__(self) -> str:
        return f"<Communities: {len(self):,}, with {np.count_nonzero(self.primary):,} vertices>"


def communities(
    graph: Graph, progress: Progress | None = None, *, partitions: Partitions | None = None
) -> Communities:
    """Find the sets of vertices that have far more edges inside than chance would give them.

    Communities may nest and overlap. Where the network as a whole divides, nearly every vertex
    gets one, though some may be `loose`; in noise there are none. The list is the result of a
    search, since finding the best such sets is NP-hard. Each entry's figures are exact.

    Parameters
    ----------
    graph : Graph
        The network. If it has two sides, its communities are dense blocks across them.
    progress : Progress, optional
        Is told the stage, and lets another thread cancel the work.
    partitions : Partitions, optional
        The result of `multilevel_partitions(graph)`, if it is at hand. It only saves time.

    Examples
    --------
    Two cliques of six, joined by one tie:

    >>> u, v = np.triu_indices(6, 1)
    >>> found = communities(Graph.from_edges([*u, *u + 6, 0], [*v, *v + 6, 6]))
    >>> found.table[["community", "vertices", "edges", "leader"]]
       community  vertices  edges leader
    0          1         6     15      0
    1          2         6     15      6
    >>> found.members(2).tolist()
    [6, 7, 8, 9, 10, 11]
    """
    progress = progress or Progress()
    progress.report("Finding communities")
    partitions = partitions or multilevel_partitions(graph, progress)
    (sets, score, inside), primary = search(graph, partitions, progress)

    def describe() -> tuple[dict[str, np.ndarray], dict[int, list[Trait]]]:
        return figures(graph, sets, progress, inside[0]), traits_of_sets(graph.attributes, sets)

    def arrange() -> tuple[IndexArray, Sets]:
        return parents(sets), sets.transposed().transposed()

    tasks: list[Any] = [describe, arrange]
    (measured, traits), (parent, ascending) = in_parallel(operator.call, tasks)
    number = np.arange(1, len(score) + 1, dtype=np.int32)
    columns = {"community": number, "parent": parent, **measured, "score": score}
    columns |= {"loose": score <= 0, "traits": pd.array(summaries(traits, len(score)), dtype="str")}
    table = pd.DataFrame(columns, copy=False)
    memberships = Memberships(number.repeat(sets.sizes), ascending.vertex)
    namer = Namer(graph, ascending, parent, traits)
    return Communities(table, memberships, primary, graph, ascending, namer)
