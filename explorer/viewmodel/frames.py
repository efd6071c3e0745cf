"""A view as a frame: its colours, what stands out, and who gets a label."""

from collections.abc import Hashable
from operator import attrgetter

import numpy as np

from explorer.case.state import Invalidates
from explorer.core.arrays import BoolArray, FloatArray, IntegerArray
from explorer.core.kernels import in_parallel
from explorer.core.lookup import positions_in
from explorer.drawing import paint as painting
from explorer.drawing.frame import Frame, draw_frame
from explorer.drawing.paint import Colouring, Paint
from explorer.drawing.picture import Viewport
from explorer.drawing.scene import Emphasis
from explorer.links import within_hops
from explorer.viewmodel.direction import arrows_of, flows_of
from explorer.viewmodel.logs import has_direction
from explorer.viewmodel.markup import render
from explorer.viewmodel.view import View

ATTRIBUTE = "attribute:"  # before an attribute's name, as a choice of colour
SIZES = {"degree": "ties", "centrality": "centrality", "load": "load"}
MOST_CENTRAL, OTHER_CLUSTERS, LEADERS = 5, 8, 24  # who is first in line for a label


def colour_choices(view: View) -> dict[str, str]:
    own = {"community": "community", "cluster": "cluster", "level": "level", "set": "dominant set"}
    own |= {"flow": "what passes through"} if has_direction(view) else {}
    attributes = [name for name in view.analysis.graph.attributes if name != "name"]
    return own | {ATTRIBUTE + name: name for name in attributes}


def paint_key(view: View) -> Hashable:
    """Equal for two views that are painted alike, at any level of the slider."""
    state = view.state
    follows_scores = state.colour == "set" or state.size == "centrality" or state.chosen_set
    scored = (state.level, view.scoring) if follows_scores else None
    return view.case.source, state.key(Invalidates.PAINT), scored


def paint_of(view: View) -> Paint:
    def make() -> Paint:
        values = view.picture.degree
        if view.state.size == "centrality":
            values = _on_picture(view, view.scores.centrality) ** 2
        elif view.state.size == "load":
            values = view.analysis.chain.load
        foreground, sides = _foreground(view), view.analysis.graph.sides
        return Paint(
            _colouring(view),
            view.analysis.chain.level,
            painting.diameters(values),
            foreground,
            sides.is_second if sides else None,
            arrows_of(view, foreground),
        )

    return view.case.cache.get("paint", paint_key(view), make, view.progress)


def frame_of(view: View, viewport: Viewport, map_ratio: float, text_scale: float = 1) -> Frame:
    """`map_ratio` is the number of map pixels per pixel of `viewport`; 0 leaves the map out."""
    picture, paint = view.picture, paint_of(view)
    has_scores = view.analysis.scores_at_hand(view.state.level, view.scoring) is not None
    emphasis = emphasis_of(view, text_scale)
    frame = draw_frame(picture, paint, viewport, emphasis, view.names, map_ratio)
    frame.header.update(hasScores=has_scores, legend=legend_of(view, paint))
    return frame


def emphasis_of(view: View, text_scale: float = 1) -> Emphasis:
    return Emphasis(view.picked_vertices, *_first_labels(view), text_scale)


def legend_of(view: View, paint: Paint, is_playing: bool = False) -> str:
    return render("legend", paint=paint, view=view, sizes=SIZES, is_playing=is_playing)


def warm_up(view: View) -> None:
    """Work out all that a frame needs, and draw a speck so that the kernels are loaded too."""
    view = view.clamped()
    view.communities  # noqa: B018 - all of the next need them
    in_parallel(
        lambda name: attrgetter(name)(view),
        ["picture", "colours", "analysis.chain.levels", "finding"],
    )
    frame_of(view, Viewport(1e6, 1e6, 1.0, 1, 1), 1)


def community_swatch(view: View, community: int) -> str:
    """A CSS background for a community's row, or "" while colours mean something else."""
    return view.colours.of_community(community) if view.state.colour == "community" else ""


def cluster_colour(view: View, cluster: int) -> str:
    """The colour that a cluster's core has in the picture, unless that is by something else."""
    forest = view.analysis.hierarchy
    if view.state.colour != "community" or not len(view.communities):
        return painting.PALETTE[painting.founder_colours(forest)[cluster]]
    founder = int(forest.founder[cluster])
    core = forest.members(founder, int(forest.first_level[founder]))
    return view.colours.commonest(view.analysis.vertices[core])


def set_colour(view: View, label: int) -> str:
    """The colour that most of a dominant set has in the picture."""
    colouring = paint_of(view).colouring
    if colouring.inks.until.count(0) < len(colouring.inks.until):
        return cluster_colour(view, view.cluster)  # a cluster's ink depends on the level
    members = view.scores.vertices[view.scores.sets.members(label)]
    return colouring.inks.colour[np.bincount(colouring.ink[members]).argmax()]


def _colouring(view: View) -> Colouring:
    analysis, colour = view.analysis, view.state.colour
    if colour == "community" and len(view.communities):
        return view.colours.colouring(analysis.vertices)
    if colour == "level":
        return painting.by_level(analysis.chain.level, analysis.chain.level_count)
    if colour == "flow" and has_direction(view):
        return painting.by_pass_through(flows_of(view)["pass_through"].to_numpy())
    if colour == "set":
        labels = _on_picture(view, view.scores.sets.labels).astype(np.int64)
        return painting.by_set(labels, f"Dominant sets at level {view.state.level}")
    if colour.startswith(ATTRIBUTE) and colour in colour_choices(view):
        return painting.by_attribute(analysis.graph.attributes[colour.removeprefix(ATTRIBUTE)])
    return painting.by_cluster(analysis.hierarchy)


def _on_picture(view: View, values: np.ndarray) -> FloatArray:
    everywhere = np.zeros(view.analysis.graph.vertex_count)
    everywhere[view.scores.vertices] = values
    return everywhere


def _foreground(view: View) -> BoolArray | None:
    """What is picked. A single vertex brings its contacts, since alone it would say little."""
    graph, picked = view.analysis.graph, view.picked_vertices
    if not len(picked):
        return None
    foreground = np.zeros(graph.vertex_count, bool)
    foreground[within_hops(graph, picked).index if len(picked) == 1 else picked] = True
    return foreground


def _first_labels(view: View) -> tuple[IntegerArray, IntegerArray]:
    """The most central of the scored cluster; and then other leaders and those with an alias."""
    analysis, state = view.analysis, view.state
    leaders = view.communities.table["leader"].head(LEADERS).tolist()
    others = [positions_in(analysis.graph.ids, [*view.notes.aliases, *leaders])]
    central = others[0][:0]
    # A frame does not wait for scores: the page asks for another when they have come.
    if scores := analysis.scores_at_hand(state.level, view.scoring):
        central = scores.vertices[scores.ranking(view.cluster, most=MOST_CENTRAL)]
        clusters = analysis.hierarchy.clusters_at(state.level)["cluster"].head(OTHER_CLUSTERS)
        others += [scores.vertices[scores.ranking(cluster, most=2)] for cluster in clusters]
    rest = np.concatenate(others)
    return central, rest[rest >= 0]
