"""Which way it flows, on the page: arrows, what passes through, and paths that follow it."""

import numpy as np
import pandas as pd

from explorer.core.arrays import BoolArray, IntegerArray
from explorer.drawing.arrows import MOST_ARROWS, Arrows
from explorer.links import Paths, paths_among
from explorer.temporal import directed_paths_among
from explorer.viewmodel.logs import has_direction, log_of
from explorer.viewmodel.timeline import axis_of
from explorer.viewmodel.view import View

FLOW_COLUMNS = ("weight_in", "weight_out", "pass_through")


def arrows_of(view: View, foreground: BoolArray | None) -> Arrows | None:
    """For the edges in the foreground, or else for all, if they are few enough to follow."""
    graph, whole = view.analysis.graph, view.whole.graph
    if not has_direction(view) or (foreground is None and graph.edge_count > MOST_ARROWS):
        return None
    is_shown = np.ones(graph.vertex_count, bool) if foreground is None else foreground
    edges = np.flatnonzero(is_shown[graph.u] & is_shown[graph.v])
    if not 0 < len(edges) <= MOST_ARROWS:
        return None
    in_whole = np.zeros(whole.vertex_count, bool)
    in_whole[view.analysis.vertices[is_shown]] = True
    # A subgraph keeps the order of the edges, so these are the same ones.
    same = in_whole[whole.u] & in_whole[whole.v]
    log = log_of(view)
    forward, backward = log.each_way
    return Arrows(edges, forward[same], backward[same], log.unit)


def flows_of(view: View) -> pd.DataFrame:
    """A row for each vertex of the scope. What it exchanges with those outside counts too."""
    return log_of(view).flows.iloc[view.analysis.vertices]


def exchanges_of(view: View, vertex: int) -> pd.DataFrame:
    """What a vertex of the whole network sent to each contact and got from it, by their numbers."""
    graph, (forward, backward) = view.whole.graph, log_of(view).each_way
    is_u, is_v = graph.u == vertex, graph.v == vertex
    weights = {
        "weight_out": np.append(forward[is_u], backward[is_v]),
        "weight_in": np.append(backward[is_u], forward[is_v]),
    }
    return pd.DataFrame(weights, np.append(graph.v[is_u], graph.u[is_v]))


def weight_across(view: View, vertices: IntegerArray) -> dict[str, float]:
    """What enters a set of the whole network's vertices, what leaves it, and what stays inside."""
    graph, (forward, backward) = view.whole.graph, log_of(view).each_way
    inside = np.zeros(graph.vertex_count, bool)
    inside[vertices] = True
    has_u, has_v = inside[graph.u], inside[graph.v]
    return {
        "in": forward[has_v & ~has_u].sum() + backward[has_u & ~has_v].sum(),
        "out": forward[has_u & ~has_v].sum() + backward[has_v & ~has_u].sum(),
        "inside": forward[has_u & has_v].sum() + backward[has_u & has_v].sum(),
    }


def path_choices(view: View) -> dict[str, str]:
    """What the paths of this case can follow."""
    choices = {"ties": "any tie"} | ({"direction": "the arrows"} if has_direction(view) else {})
    if axis_of(view):
        choices["time"] = "the arrows, in time order" if has_direction(view) else "time order"
    return choices


def paths_follow(view: View) -> str:
    return view.state.paths if view.state.paths in path_choices(view) else "ties"


def picked_paths(view: View, listed: int) -> Paths:
    """The shortest paths between the picked vertices, in the whole network."""
    ends, follows = view.picked_in_whole, paths_follow(view)
    if follows == "ties":
        return paths_among(view.whole.graph, ends, listed, view.progress)
    return directed_paths_among(log_of(view), ends, follows == "time", listed, view.progress)
