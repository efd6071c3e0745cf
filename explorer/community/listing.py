"""The ranked list of a graph's communities."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from numbers import Integral
from typing import NamedTuple

import numpy as np
import pandas as pd

from explorer.community.figures import figures
from explorer.community.modularity import Partitions, multilevel_partitions
from explorer.community.naming import CommunityName, Namer
from explorer.community.nesting import parents
from explorer.community.search import search
from explorer.community.traits import Trait, summaries, traits_of_sets
from explorer.core.arrays import IndexArray
from explorer.core.display import notebook_html
from explorer.core.errors import InputError
from explorer.core.graph import Graph
from explorer.core.memo import cached_property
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
    _traits: dict[int, list[Trait]]  # by row of the table

    def __len__(self) -> int:
        return len(self.table)

    def members(self, community: int) -> IndexArray:
        """The vertex numbers of a community, ascending."""
        if not isinstance(community, Integral) or not 1 <= community <= len(self):
            remedy = f"Choose one of 1 to {len(self):,}." if len(self) else "This network has none."
            raise InputError(f"There is no community {community}. {remedy}")
        bounds = np.array([community, community + 1], np.int32)
        first, end = self.memberships.community.searchsorted(bounds)
        return numbered_in(self._graph.ids, self.memberships.vertex[first:end].copy())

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
        names = [self._namer.name(number) for number in numbers]
        if display is None:
            return names
        shown = iter(display([each for name in names for each in name.ids]))
        return [name._replace(members=tuple(islice(shown, len(name.ids)))) for name in names]

    @cached_property
    def _namer(self) -> Namer:
        return Namer(self._graph, self.members, self.table["parent"].to_numpy(), self._traits)

    def _repr_html_(self) -> str:
        return notebook_html(self, table=self.table)

    def __repr__(self) -> str:
        return f"<Communities: {len(self):,}, with {np.count_nonzero(self.primary):,} vertices>"


def communities(
    graph: Graph, progress: Progress | None = None, *, partitions: Partitions | None = None
) -> Communities:
    """Find the sets of vertices that have far more ties inside than chance would give them.

    Communities may nest and overlap, and a vertex may be in none. The list is the result of a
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
    measured, parent = figures(graph, sets, progress, inside[0]), parents(sets)
    number = np.arange(1, len(score) + 1, dtype=np.int32)
    traits = traits_of_sets(graph.attributes, sets)
    columns = {"community": number, "parent": parent, **measured, "score": score}
    columns |= {"loose": score <= 0, "traits": pd.array(summaries(traits, len(score)), dtype="str")}
    memberships = Memberships(number.repeat(sets.sizes), sets.transposed().transposed().vertex)
    return Communities(pd.DataFrame(columns, copy=False), memberships, primary, graph, traits)
