"""A view as a frame: its colours, what stands out, its labels and its legend."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from explorer.case.state import Invalidates
from explorer.core.arrays import BoolArray
from explorer.core.graph import Graph
from explorer.core.kernels import in_parallel
from explorer.drawing.colourings import founder_colours
from explorer.drawing.colours import CONTRASTS, NEUTRAL, PALETTE
from explorer.drawing.folding import Drawing, Folding, fold
from explorer.drawing.frame import Frame, map_frame
from explorer.drawing.labels import Box, Label
from explorer.drawing.paint import Paint
from explorer.drawing.picture import Picture, Viewport
from explorer.drawing.scene import compose_scene
from explorer.links import within_hops
from explorer.viewmodel import looks
from explorer.viewmodel.direction import arrows_of
from explorer.viewmodel.labelling import label_drawing
from explorer.viewmodel.markup import render
from explorer.viewmodel.view import View

ACTIVE, ACTIVITY_SLIDER, QUIET = 1, 2, 3  # as levels, these have the browser light the active


class LegendEntry(NamedTuple):
    text: str
    colour: str = ""  # of its swatch, if it has one
    shape: str = ""  # "square" or "ringed"


def paint_key(view: View) -> Hashable:
    """Equal for two views that are painted alike, at any level of the slider."""
    state = view.state
    follows_scores = {state.colour, state.size} & {"set", "centrality"} or state.chosen_set
    scored = (state.level, view.scoring) if follows_scores else None
    return view.case.source, state.key(Invalidates.PAINT), scored


def paint_of(view: View) -> Paint:
    """That of the unfolded picture."""

    def make() -> Paint:
        foreground, sides = _foreground(view), view.analysis.graph.sides
        return Paint(
            looks.colouring_of(view),
            view.analysis.chain.level,
            looks.values_of(view, looks.chosen_size(view)),
            foreground,
            sides.is_second if sides else None,
            arrows_of(view, foreground),
            view.state.all_ties,
        )

    return view.case.cache.get("paint", paint_key(view), make, view.progress)


def _foreground(view: View) -> BoolArray | None:
    """What is picked. A single vertex brings its contacts, since alone it would say little."""
    graph, picked = view.analysis.graph, view.picked_vertices
    if not len(picked):
        return None
    foreground = np.zeros(graph.vertex_count, bool)
    foreground[within_hops(graph, picked).index if len(picked) == 1 else picked] = True
    return foreground


def drawing_of(view: View) -> Drawing:
    if not looks.is_folded(view):
        return Drawing(view.picture, paint_of(view), view.picked_vertices)

    def make() -> Folding:
        primary = view.communities.primary[view.analysis.vertices]
        return fold(view.picture, primary, view.state.all_ties)

    key = view.picture_key, view.state.all_ties
    folding = view.case.cache.get("folding", key, make, view.progress)
    paint = folding.paint(
        looks.colouring_of(view), view.colours.members.argmax(axis=1), view.picked_vertices
    )
    picked = len(folding.community) + np.flatnonzero(np.isin(folding.broker, view.picked_vertices))
    return Drawing(folding.picture, paint, picked, folding)


def map_of(view: View, viewport: Viewport, map_ratio: float) -> Frame:
    """The level map alone, which holds no id and no name."""
    picture, paint, *_ = drawing_of(view)
    return map_frame(picture, paint, viewport, map_ratio)


def frame_of(
    view: View,
    viewport: Viewport,
    map_ratio: float,
    text_scale: float = 1,
    covered: Sequence[Box] = (),
) -> Frame:
    """`map_ratio` is the number of map pixels per pixel of `viewport`; 0 leaves the map out.

    No label goes where the page's controls have `covered` the picture.
    """
    frame = map_of(view, viewport, map_ratio)
    frame.header["scene"] = _scene_of(view, viewport, text_scale, covered)
    frame.header["legend"] = render("legend", entries=legend_entries(view))
    return frame


def activity_frame(view: View, active: Graph, viewport: Viewport, map_ratio: float) -> Frame:
    """Only the edges of `active`, with their ends lit at `ACTIVITY_SLIDER`.

    Places, colours, sizes and labels are those of `view`, so that nothing jumps about.
    """
    view = view.with_state(replace(view.state, folded=False))
    level = np.full(active.vertex_count, QUIET, np.int32)
    level[active.u] = level[active.v] = ACTIVE
    paint = replace(paint_of(view), level=level, contrasts=CONTRASTS[-1:])
    frame = map_frame(Picture(active, level, view.picture.positions), paint, viewport, map_ratio)
    key = paint_key(view), view.picture_key, view.notes.entries, viewport
    scene = view.case.cache.get("scene", key, lambda: _scene_of(view, viewport), view.progress)
    frame.header["scene"] = scene | {
        "vertices": scene["vertices"] | {"level": level[scene["vertices"]["number"]].tolist()},
        "edges": {column: [] for column in scene["edges"]},
        "heads": None,
    }
    entries = [*_colour_entries(view, paint), LegendEntry("faint: quiet in this window")]
    frame.header["legend"] = render("legend", entries=entries)
    return frame


def _scene_of(
    view: View, viewport: Viewport, text_scale: float = 1, covered: Sequence[Box] = ()
) -> dict[str, Any]:
    drawing = picture, paint, picked, _ = drawing_of(view)
    labels = label_drawing(view, drawing, viewport, text_scale, None, covered)
    return compose_scene(picture, paint, viewport, picked, labels)


def labels_of(
    view: View, viewport: Viewport, text_scale: float = 1, ids: list[str] | None = None
) -> list[Label]:
    """The names of communities, and the labels of vertices: of `ids` only, if they are given."""
    return label_drawing(view, drawing_of(view), viewport, text_scale, ids, ())


def legend_entries(view: View) -> list[LegendEntry]:
    _, paint, _, folding = drawing_of(view)
    if folding:
        primary = view.communities.primary[view.analysis.vertices]
        count, shown = np.count_nonzero(np.bincount(primary)[1:]), len(folding.community)
        which = f"the {shown} largest of {count:,} communities" if count > shown else "communities"
        bands = "bands" if view.state.all_ties else "heaviest bands"
        return [
            LegendEntry(f"discs: {which}"),
            LegendEntry(f"in a disc: its {view.noun[1]}"),
            LegendEntry(f"{bands}: {_strength_name(view)}"),
            LegendEntry("on a band: its main broker"),
        ]
    entries = _colour_entries(view, paint)
    if view.analysis.chain.level_count > 1:
        entries += [LegendEntry("joins at this level", "transparent", "ringed")]
        entries += [LegendEntry("dim: joins later")]
    entries.append(LegendEntry(f"size: {looks.size_choices(view)[looks.chosen_size(view)]}"))
    if view.picture.heaviness is not None:
        entries.append(LegendEntry(f"width: {_strength_name(view)}"))
    return entries


def _colour_entries(view: View, paint: Paint) -> list[LegendEntry]:
    entries = [LegendEntry(f"colour: {paint.colouring.title}")]
    entries += [LegendEntry(text, colour) for colour, text in paint.colouring.legend]
    if sides := view.analysis.graph.sides:
        first, second = sides.names
        entries += [LegendEntry(first, NEUTRAL), LegendEntry(second, NEUTRAL, "square")]
    return entries


def _strength_name(view: View) -> str:
    return looks.weight_name(view) if view.analysis.graph.repeats is None else "rows"


def warm_up(view: View) -> None:
    """Work out all that a frame needs, and draw a speck so that the kernels are loaded too."""
    view = view.clamped()
    view.communities  # noqa: B018 - all of the next need them
    in_parallel(
        lambda name: attrgetter(name)(view),
        ["picture.opacity", "colours", "analysis.chain.levels", "ranking"],
    )
    frame_of(view, Viewport(1e6, 1e6, 1.0, 1, 1), 1)


def vertex_colours(view: View) -> np.ndarray:
    """The colour of each vertex of the scope at the view's level, as "#rrggbb"."""
    return paint_of(view).colouring.at(view.state.level)


def community_swatch(view: View, community: int) -> str:
    """A CSS background for a community's row, or "" while colours mean something else."""
    return view.colours.swatch(community) if looks.chosen_colour(view) == "community" else ""


def cluster_colour(view: View, cluster: int) -> str:
    """The colour that a cluster's core has in the picture, unless that is by something else."""
    forest = view.analysis.hierarchy
    if looks.chosen_colour(view) != "community":
        return PALETTE[founder_colours(forest)[cluster]]
    founder = int(forest.founder[cluster])
    core = forest.members(founder, int(forest.first_level[founder]))
    return view.colours.commonest(view.analysis.vertices[core])


def set_colour(view: View, label: int) -> str:
    """The colour that most of a dominant set has in the picture."""
    members = view.scores.vertices[view.scores.sets.members(label)]
    return str(pd.Series(paint_of(view).colouring.at(view.state.level, members)).mode()[0])
