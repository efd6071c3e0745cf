"""Where each community lies in the picture, and at which zoom its name is worth showing."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from explorer.core.arrays import FloatArray, IndexArray, IntegerArray
from explorer.drawing.picture import Positions, Viewport

SAMPLED_MEMBERS = 100_000
LEAST_RADIUS, LEAST_FINE_RADIUS = 6, 20  # pixels, for a name
LOOSEST = 1.8  # times the radius that a fine community would have if nobody lay among its members
OPENS_FROM = 130  # pixels of radius, from which the communities inside one are named


class Areas(NamedTuple):
    """The broad communities, which have colours of their own, come first, and the larger first."""

    community: IntegerArray
    centre: FloatArray
    radius: FloatArray
    outer_radius: FloatArray  # of the broad community around it; infinite for a broad one

    @property
    def size(self) -> int:
        return len(self.community)

    def named_in(self, view: Viewport, most: int) -> "Areas":
        is_broad = np.isinf(self.outer_radius)
        is_large = self.radius * view.scale >= np.where(is_broad, LEAST_RADIUS, LEAST_FINE_RADIUS)
        is_named = is_large & (self.outer_radius * view.scale >= OPENS_FROM)
        named = np.flatnonzero(is_named & view.contains(view.project(self.centre)))[:most]
        return Areas._make(column[named] for column in self)


def areas_of(
    positions: Positions, community: IndexArray, vertex: IntegerArray, primary: IndexArray
) -> Areas:
    """`community` and `vertex` list the memberships of the picture's vertices.

    Left out are the communities that have no place of their own: one that is nearly all of the
    picture, a union of several broad ones, and one that is scattered.
    """
    sizes, broad_sizes = np.bincount(community), np.bincount(primary)
    stride = len(vertex) // SAMPLED_MEMBERS + 1
    community, vertex = community[::stride], vertex[::stride]
    points = pd.DataFrame(positions[vertex], community, dtype=float)
    centres = points.groupby(level=0).median()
    number = centres.index.to_numpy()
    offsets = points.to_numpy() - centres.to_numpy()[number.searchsorted(community)]
    radius = pd.Series(np.hypot(*offsets.T)).groupby(community).quantile(0.75).to_numpy() + 0.5

    # If most members have one primary community, it is their median.
    own = pd.Series(primary[vertex]).groupby(community)
    outer = own.quantile(0.5, interpolation="lower").to_numpy()
    is_at_home = primary[vertex] == outer[number.searchsorted(community)]
    has_place = pd.Series(is_at_home).groupby(community).mean().to_numpy() > 0.5
    has_place &= (sizes[number] >= 3) & (sizes[number] < 0.9 * len(primary))
    is_broad = outer == number
    has_place &= is_broad | (sizes[number] < 0.8 * broad_sizes[outer])

    outer_radius = pd.Series(radius, number).reindex(outer, fill_value=0).to_numpy()
    outer_radius = np.where(is_broad, np.inf, outer_radius)
    has_place &= is_broad | (
        radius < LOOSEST * outer_radius * np.sqrt(sizes[number] / broad_sizes[outer])
    )
    order = np.lexsort((-sizes[number], ~is_broad))
    order = order[has_place[order]]
    return Areas(number[order], centres.to_numpy()[order], radius[order], outer_radius[order])
