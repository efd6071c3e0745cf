"""The folded picture: each community is one disc, with bands between them and brokers on those."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from explorer.core.arrays import BoolArray, FloatArray, IndexArray, IntegerArray
from explorer.core.graph import Graph
from explorer.drawing.areas import Areas
from explorer.drawing.colourings import Colouring
from explorer.drawing.colours import Contrast
from explorer.drawing.paint import Paint
from explorer.drawing.picture import Picture, SingleArray

MOST_DISCS, MOST_BROKERS = 20, 12
BANDS_OF_EACH, BANDS_IN_ALL = 2, 15  # the heaviest of each community are kept, and those of all
DISC_SHARE = 0.085  # of the picture's area, which all discs cover together
BROKER_RADIUS, WIDEST_BAND = 5, 22  # pixels
CONTRAST = Contrast(0, 0.25, 0.9)


@dataclass(frozen=True, eq=False)
class FoldedPaint(Paint):
    """`sized_by` holds the radius of each community's disc in layout units, and 0 for a broker."""

    def radii(self, scale: float) -> SingleArray:
        return np.maximum(self.sized_by * scale, BROKER_RADIUS, dtype=np.float32)

    def widest_edge(self, scale: float) -> float:
        return min(WIDEST_BAND, float(self.radii(scale).max()))


class Folding(NamedTuple):
    """The picture's first vertices are the communities, the largest first, and the rest brokers."""

    picture: Picture
    radius: FloatArray
    community: IntegerArray
    broker: IntegerArray  # by their numbers in the unfolded picture
    bridged: IntegerArray  # for each broker, the two discs of its band, its own first
    carried: FloatArray  # the share of that band's strength that ends at the broker
    disc_of: IntegerArray  # for each vertex of the unfolded picture; -1 if it has none

    @property
    def areas(self) -> Areas:
        discs = slice(len(self.community))
        centre, radius = self.picture.positions[discs].astype(float), self.radius[discs]
        # With this margin, a name goes beside its disc and not over its rim.
        return Areas(self.community, centre, 1.35 * radius, np.full(len(radius), np.inf))

    def standing_for(self, vertices: IntegerArray) -> BoolArray:
        """Which discs hold some of these vertices, and which brokers are among them."""
        has_member = np.isin(np.arange(len(self.community)), self.disc_of[vertices])
        return np.append(has_member, np.isin(self.broker, vertices))

    def paint(
        self, colouring: Colouring, of_community: IntegerArray, picked: IntegerArray
    ) -> Paint:
        """`colouring` is that of the unfolded picture, in which each community has an entry."""
        entry = np.append(of_community[self.community], colouring.entry[self.broker])
        foreground = self.standing_for(picked)
        return FoldedPaint(
            colouring._replace(entry=entry, legend=[]),
            self.picture.level,
            self.radius,
            foreground if foreground.any() else None,
            all_ties=True,
            contrasts=(CONTRAST,),
        )


class Drawing(NamedTuple):
    """What is on the stage: the scope's own picture, or its folded one."""

    picture: Picture
    paint: Paint
    picked: IntegerArray
    folding: Folding | None = None


def fold(picture: Picture, primary: IndexArray, all_ties: bool) -> Folding:
    """Fold the largest of the communities that `primary` gives the vertices.

    A community is lit with its first member. Light bands are left out, unless for `all_ties`.
    """
    sizes = np.bincount(primary)
    sizes[0] = 0
    community = np.argsort(-sizes, kind="stable")[: min(MOST_DISCS, np.count_nonzero(sizes))]
    disc_of = pd.Index(community).get_indexer(primary)
    members = pd.DataFrame(picture.positions, dtype=float).assign(level=picture.level)
    members = members[disc_of >= 0].groupby(disc_of[disc_of >= 0])

    left, top, right, bottom = picture.bounds
    weight = sizes[community] ** 0.8  # so that a small community can still be made out
    radius = np.sqrt(DISC_SHARE * (right - left) * (bottom - top) * weight / weight.sum() / np.pi)
    centre = _spaced(members[[0, 1]].median().to_numpy(), radius, picture.bounds)

    bands = _bands(picture.graph, disc_of, all_ties)
    brokered = bands.head(MOST_BROKERS)
    bridged = brokered[["own", "other"]].to_numpy(np.int64)
    broker = brokered["broker"].to_numpy(np.int64)
    count = len(community) + len(broker)
    graph = Graph.from_edges(bands["own"], bands["other"], bands["strength"], vertices=count)
    ids = pd.Index([""] * len(community), dtype="str").append(picture.graph.ids[broker])
    folded = Picture(
        Graph(ids, graph.u, graph.v, graph.weight, graph.attributes),
        np.append(members["level"].min(), picture.level[broker]).astype(np.int32),
        np.vstack([centre, _on_bands(centre, radius, bridged)]).astype(np.float32),
    )
    radius, carried = np.append(radius, np.zeros(len(broker))), brokered["carried"].to_numpy()
    return Folding(folded, radius, community, broker, bridged, carried, disc_of)


def _bands(graph: Graph, disc_of: IntegerArray, all_ties: bool) -> pd.DataFrame:
    """A row per band, the heaviest first, with the vertex at which most of it ends."""
    at_u, at_v = disc_of[graph.u], disc_of[graph.v]
    crossing = np.flatnonzero((at_u != at_v) & (at_u >= 0) & (at_v >= 0))
    ends = {
        "own": np.append(at_u[crossing], at_v[crossing]),
        "other": np.append(at_v[crossing], at_u[crossing]),
        "broker": np.append(graph.u[crossing], graph.v[crossing]),
        "carried": np.tile(graph.strength[crossing], 2),
    }
    rows = pd.DataFrame(ends).groupby(["own", "other", "broker"], as_index=False).sum()
    rows["strength"] = rows.groupby(["own", "other"])["carried"].transform("sum")
    rows["carried"] /= rows["strength"]
    rows = rows.sort_values("carried", ascending=False, kind="stable")
    rows = rows.drop_duplicates(["own", "other"])  # a row for each end of each band

    own, other = rows["own"], rows["other"]
    band = np.minimum(own, other) * MOST_DISCS + np.maximum(own, other)
    is_favourite = rows.groupby("own")["strength"].rank("first", ascending=False) <= BANDS_OF_EACH
    rows = rows.assign(is_favourite=band.isin(band[is_favourite]))[~band.duplicated()]
    rows = rows.sort_values("strength", ascending=False, kind="stable", ignore_index=True)
    return rows[rows["is_favourite"] | (rows.index < BANDS_IN_ALL) | all_ties]


def _spaced(centre: FloatArray, radius: FloatArray, bounds: list[float]) -> FloatArray:
    """Push discs apart until there is room for bands between them, within the `bounds`."""
    low, high = np.reshape(bounds, (2, 2))
    least = radius[:, None] + radius + 0.55 * np.sqrt((high - low).prod() / len(radius))
    margin = np.minimum(radius[:, None], (high - low) / 2)
    centre = centre + 1e-3 * np.random.default_rng(0).standard_normal(centre.shape)
    for _ in range(60):
        apart = centre[:, None] - centre
        distance = np.hypot(*apart.T) + 1e-9
        push = apart * (np.maximum(least - distance, 0) / distance)[..., None]
        centre = np.clip(centre + 0.25 * push.sum(axis=1), low + margin, high - margin)
    return centre


def _on_bands(centre: FloatArray, radius: FloatArray, bridged: IntegerArray) -> FloatArray:
    """A point on the open part of each band, nearer to its first disc."""
    own, other = bridged.T
    run = centre[other] - centre[own]
    length = np.hypot(*run.T)
    along = radius[own] + 0.35 * (length - radius[own] - radius[other])
    return centre[own] + run * (along / length)[:, None]
