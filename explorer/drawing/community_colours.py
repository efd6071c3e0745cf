"""A colour for each community, such that those which are tied to each other differ."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array

from explorer.community import Communities
from explorer.core.arrays import IntegerArray
from explorer.core.graph import Graph
from explorer.drawing.colourings import Colouring
from explorer.drawing.colours import NEUTRAL, PALETTE

COLOURS = [*PALETTE, NEUTRAL]
NONE = len(PALETTE)
SAMPLED_EDGES = 500_000
CLEAR_MAJORITY = 0.7  # of a community's members; with fewer of one colour, its swatch is a pie


class CommunityColours(NamedTuple):
    of_vertex: IntegerArray  # a place in `COLOURS` for each vertex of the whole network
    members: IntegerArray  # for each community and colour, how many of its members have it

    @classmethod
    def counted(cls, of_vertex: IntegerArray, found: Communities) -> "CommunityColours":
        community, vertex = found.memberships
        return cls(of_vertex, _counts(community, of_vertex[vertex], len(found) + 1))

    @property
    def size(self) -> int:
        return len(self.of_vertex)

    def of_community(self, community: int) -> str:
        """The commonest colour among its members."""
        return COLOURS[self.members[community].argmax()]

    def swatch(self, community: int) -> str:
        """A CSS background: the colour of most members, or else a pie of all their colours."""
        share = self.members[community] / self.members[community].sum()
        if share.max() >= CLEAR_MAJORITY:
            return self.of_community(community)
        order = np.argsort(-share, kind="stable")[: np.count_nonzero(share)]
        ends = share[order].cumsum()
        slices = [f"{COLOURS[each]} 0 {end:.0%}" for each, end in zip(order, ends, strict=True)]
        return f"conic-gradient({', '.join(slices)}) {self.of_community(community)}"

    def commonest(self, vertices: IntegerArray) -> str:
        return COLOURS[np.bincount(self.of_vertex[vertices]).argmax()]

    def colouring(self, vertices: IntegerArray) -> Colouring:
        entry = self.of_vertex[vertices]
        legend = [(NEUTRAL, "in none")] if (entry == NONE).any() else []
        return Colouring(COLOURS, entry, "community", legend)


def colour_communities(
    graph: Graph, found: Communities, earlier: IntegerArray | None = None
) -> CommunityColours:
    """With each vertex's `earlier` colour, a community keeps the one that most of it had."""
    primary, slots = found.primary, len(found) + 1
    colour = np.full(slots, NONE)
    if earlier is not None:
        colour[1:] = _counts(primary, earlier, slots).argmax(axis=1)[1:]
    stride = graph.edge_count // SAMPLED_EDGES + 1
    ends = primary[graph.u[::stride]], primary[graph.v[::stride]]
    ties = coo_array((np.ones(len(ends[0])), ends), shape=(slots, slots))
    ties = (ties + ties.T).tocsr()
    sizes = np.bincount(primary, minlength=slots)
    used = np.bincount(colour[sizes > 0], minlength=NONE + 1)[:NONE]
    # The first of the list take turns first, and so differ. The largest have the next choice.
    waiting = 1 + np.flatnonzero((colour == NONE)[1:] & (sizes[1:] > 0))
    first, rest = np.split(waiting, [len(PALETTE)])
    for community in np.append(first, rest[np.argsort(-sizes[rest], kind="stable")]):
        row = slice(*ties.indptr[community : community + 2])
        clash = np.bincount(colour[ties.indices[row]], ties.data[row], NONE + 1)[:NONE]
        colour[community] = np.lexsort((used, clash))[0]
        used[colour[community]] += 1
    return CommunityColours.counted(colour[primary], found)


def _counts(community: np.ndarray, colour: IntegerArray, slots: int) -> IntegerArray:
    pairs = community.astype(np.int64) * (NONE + 1) + colour
    return np.bincount(pairs, minlength=slots * (NONE + 1)).reshape(slots, -1)
