"""A colour for each community, such that those which are tied to each other differ."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array

from explorer.community import Communities
from explorer.core.arrays import IntegerArray
from explorer.core.graph import Graph
from explorer.drawing.paint import NEUTRAL, PALETTE, Colouring, Inks

COLOURS = [*PALETTE, NEUTRAL]
NONE = len(PALETTE)
SAMPLED_EDGES = 500_000


class CommunityColours(NamedTuple):
    """Places in `COLOURS`, for each vertex of the whole network and for each community."""

    of_vertex: IntegerArray
    by_community: IntegerArray

    @property
    def size(self) -> int:
        return len(self.of_vertex)

    def of_community(self, community: int) -> str:
        return COLOURS[self.by_community[community]]

    def commonest(self, vertices: IntegerArray) -> str:
        counts = np.bincount(self.of_vertex[vertices], minlength=NONE + 1)[:NONE]
        return COLOURS[counts.argmax() if counts.any() else NONE]

    def colouring(self, vertices: IntegerArray) -> Colouring:
        ink = self.of_vertex[vertices]
        legend = [(NEUTRAL, "in none")] if (ink == NONE).any() else []
        inks = Inks.lasting(COLOURS)._replace(tints=True)
        return Colouring(inks, ink, ink, "A colour for each community", legend)


def colour_communities(
    graph: Graph, found: Communities, earlier: IntegerArray | None = None
) -> CommunityColours:
    """With each vertex's `earlier` colour, a community keeps the one that most of it had."""
    primary, slots = found.primary, len(found) + 1
    colour = np.full(slots, NONE)
    if earlier is not None:
        colour = _majority(primary, earlier, slots)
        colour[0] = NONE
    stride = graph.edge_count // SAMPLED_EDGES + 1
    ends = primary[graph.u[::stride]], primary[graph.v[::stride]]
    ties = coo_array((np.ones(len(ends[0])), ends), shape=(slots, slots))
    ties = (ties + ties.T).tocsr()
    sizes = np.bincount(primary, minlength=slots)
    used = np.bincount(colour, sizes, NONE + 1)[:NONE]
    for community in np.flatnonzero((colour == NONE) & (sizes > 0) & (np.arange(slots) > 0)):
        row = slice(*ties.indptr[community : community + 2])
        clash = np.bincount(colour[ties.indices[row]], ties.data[row], NONE + 1)[:NONE]
        colour[community] = np.lexsort((used, clash))[0]
        used[colour[community]] += sizes[community]
    of_vertex = colour[primary]
    # A community that gives few members its colour is listed with the one that most of them have.
    members = found.memberships
    nested = _majority(members.community, of_vertex[members.vertex], slots)
    is_seen = 4 * sizes >= np.bincount(members.community, minlength=slots)
    return CommunityColours(of_vertex, np.where(is_seen, colour, nested))


def _majority(community: np.ndarray, colour: IntegerArray, slots: int) -> IntegerArray:
    pairs = community.astype(np.int64) * (NONE + 1) + colour
    return np.bincount(pairs, minlength=slots * (NONE + 1)).reshape(slots, -1).argmax(axis=1)
