"""Which communities and vertices get their names on the picture."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from explorer.core.arrays import IntegerArray
from explorer.core.lookup import positions_in
from explorer.drawing.areas import Areas, areas_of
from explorer.drawing.colours import NEUTRAL
from explorer.drawing.folding import MOST_BROKERS, Drawing
from explorer.drawing.labels import TRIED_LABELS, Box, Label, Labeller
from explorer.drawing.paint import at_scale
from explorer.drawing.picture import Viewport
from explorer.drawing.scene import FEW_PICKED, visible
from explorer.viewmodel import looks
from explorer.viewmodel.view import View

MOST_CENTRAL = 5  # so many get a label in any case
PIXELS_PER_NAME = 36_000  # of the window, for each community that is named


def label_drawing(
    view: View,
    drawing: Drawing,
    viewport: Viewport,
    text_scale: float,
    ids: list[str] | None,
    covered: Sequence[Box],
) -> list[Label]:
    picture, paint, _, folding = drawing
    labeller = Labeller(picture, paint, viewport, text_scale, covered)
    wanted, insist = _to_label(view, drawing, viewport, text_scale, ids)
    names = view.names(picture.graph.ids[wanted])
    areas = folding.areas if folding else _named_areas(view, viewport, text_scale)
    numbers = areas.community.tolist()

    # Names come first, so that they stay where they are while the slider moves, unless
    # something is picked.
    early = 0 if paint.foreground is None else insist
    labeller.add_vertices(wanted[:early], names[:early], early)
    is_coloured = looks.chosen_colour(view) == "community"
    colours = [view.colours.of_community(each) if is_coloured else NEUTRAL for each in numbers]
    labeller.add_communities(areas, view.community_names(numbers), colours)
    labeller.add_vertices(wanted[early:], names[early:], insist - early)
    if folding:
        labeller.add_inside([f"{len(members_in_scope(view, number)):,}" for number in numbers])
    return labeller.labels


def _to_label(
    view: View, drawing: Drawing, viewport: Viewport, text_scale: float, ids: list[str] | None
) -> tuple[IntegerArray, int]:
    """The vertices to try, the most wanted first, and how many get a label in any case."""
    picture, paint, picked, folding = drawing
    shown, tried = (
        visible(picture, paint, viewport),
        int(at_scale(TRIED_LABELS, viewport.scale / text_scale)),
    )
    if folding:
        brokers = np.sort(shown[shown >= len(folding.community)])
        return brokers if ids is None else brokers[
            picture.graph.ids[brokers].isin(ids)
        ], MOST_BROKERS

    is_shown = np.zeros(picture.graph.vertex_count + 1, bool)  # the last is for unknown ids
    is_shown[shown] = True

    def in_view(*lists: np.ndarray) -> IntegerArray:
        vertices = pd.unique(np.concatenate(lists))
        return vertices[is_shown[vertices]]

    if ids is not None:
        return in_view(positions_in(picture.graph.ids, ids))[:tried], MOST_CENTRAL
    ringed = picked if len(picked) <= FEW_PICKED else picked[:0]
    sure = in_view(ringed, view.ranking.first(MOST_CENTRAL).vertices)
    aliased = positions_in(picture.graph.ids, list(view.notes.aliases))
    largest = in_view(paint.largest)[: tried // 3]
    return in_view(sure, aliased, largest, shown[:tried])[: len(sure) + tried], len(sure)


def _named_areas(view: View, viewport: Viewport, text_scale: float) -> Areas:
    def make() -> Areas:
        community, vertex = view.communities.memberships
        place = view.analysis.places_of(vertex.astype(np.int64))
        is_mostly_here = 2 * np.bincount(community, place >= 0) > np.bincount(community)
        kept = (place >= 0) & is_mostly_here[community]
        primary = view.communities.primary[view.analysis.vertices]
        return areas_of(view.picture.positions, community[kept], place[kept], primary)

    areas = view.case.cache.get("areas", view.picture_key, make, view.progress)
    most = int(viewport.width * viewport.height / text_scale**2 / PIXELS_PER_NAME)
    # In rings a community has no place of its own.
    return areas.named_in(viewport, most if view.state.layout == "network" else 0)


def members_in_scope(view: View, community: int) -> IntegerArray:
    places = view.analysis.places_of(view.communities.members(community).astype(np.int64))
    return places[places >= 0]
