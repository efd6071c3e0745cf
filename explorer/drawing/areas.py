"""Where each community lies in the picture, and at which zoom its name is worth showing."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from explorer.core.arrays import FloatArray, IndexArray, IntegerArray
from explorer.drawing.picture import Positions, Viewport

SAMPLED_MEMBERS = 100_000
LEAST_RADIUS, LEAST_FINE_RADIUS = 6, 20  # pixels, for a name
LOOSEST = 1.8  # times the radius that a fine community would have if nobody lay among its members
LOOSEST_BROAD = 3  # layout units of radius, times the root of a broad community's size
OPENS_FROM = 130  # pixels of radius, from which the communities inside one are named


class Areas(NamedTuple):
    """Communities, the largest first. Broad ones have their own colours, and hold fine ones."""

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
    sample = slice(None, None, len(vertex) // SAMPLED_MEMBERS + 1)
    members = pd.DataFrame(positions[vertex[sample]], community[sample], ["x", "y"], float)
    members["primary"] = primary[vertex[sample]]
    # If most members have one primary community, that is their median.
    table = members.groupby(level=0).median()
    offsets = members - table.loc[members.index].to_numpy()
    radius = np.hypot(offsets["x"], offsets["y"]).groupby(level=0).quantile(0.75) + 0.5
    has_one_home = (offsets["primary"] == 0).groupby(level=0).mean().to_numpy() > 0.5

    number, home = table.index.to_numpy(), table["primary"].to_numpy(int)
    size, is_broad = np.bincount(community)[number], home == number
    share_of_home = size / np.bincount(primary)[home].clip(1)
    home_radius = radius.reindex(home, fill_value=0).to_numpy()
    is_compact = radius.to_numpy() < np.where(
        is_broad, LOOSEST_BROAD * np.sqrt(size), LOOSEST * home_radius * np.sqrt(share_of_home)
    )
    is_distinct = (size >= 3) & (size < 0.9 * len(primary)) & (is_broad | (share_of_home < 0.8))

    order = np.argsort(-size, kind="stable")
    order = order[(has_one_home & is_compact & is_distinct)[order]]
    centre, outer_radius = table[["x", "y"]].to_numpy(), np.where(is_broad, np.inf, home_radius)
    return Areas(number[order], centre[order], radius.to_numpy()[order], outer_radius[order])
