"""What colour and size can follow, and their values for a view."""

import numpy as np
import pandas as pd

from explorer.core.arrays import FloatArray
from explorer.core.options import COUNT, TIES
from explorer.drawing import colourings
from explorer.drawing.colourings import Colouring
from explorer.viewmodel.direction import flows_of
from explorer.viewmodel.logs import has_amounts
from explorer.viewmodel.view import View

ATTRIBUTE = "attribute:"  # before an attribute's name, as a choice of colour or size


def weight_name(view: View) -> str:
    """What the weights of the chain are sums of."""
    weighting = view.weighting()
    name = "rows" if weighting == COUNT else weighting
    return f"log of {name}" if view.state.filter.log_weights and weighting != TIES else name


def score_choices(view: View) -> dict[str, str]:
    choices = {"degree": weight_name(view), "ties": "ties"}
    if view.weighting() == TIES:
        del choices["ties"]
    if view.analysis.graph.repeats is not None:
        choices["repeats"] = "rows"
    return choices | {"centrality": "centrality", "broker": "broker score", "load": "load"}


def size_choices(view: View) -> dict[str, str]:
    numeric = view.analysis.graph.attributes.select_dtypes("number")
    return score_choices(view) | {ATTRIBUTE + name: name for name in numeric if name != "name"}


def colour_choices(view: View) -> dict[str, str]:
    own = {"community": "community"} if len(view.communities) else {}
    own |= {"cluster": "cluster", "level": "level", "set": "dominant set"}
    own |= {"flow": "what passes through"} if has_amounts(view) else {}
    attributes = [name for name in view.analysis.graph.attributes if name != "name"]
    return own | score_choices(view) | {ATTRIBUTE + name: name for name in attributes}


def can_fold(view: View) -> bool:
    """Whether the scope has members of at least two communities."""
    sizes = np.bincount(view.communities.primary[view.analysis.vertices])
    return view.state.layout == "network" and len(np.flatnonzero(sizes[1:])) > 1


def is_folded(view: View) -> bool:
    return view.state.folded and can_fold(view)


def chosen_colour(view: View) -> str:
    """The state's choice if it is on offer here, and else the first that is."""
    choices = colour_choices(view)
    is_usable = view.state.colour in choices and not is_folded(view)
    return view.state.colour if is_usable else next(iter(choices))


def chosen_size(view: View) -> str:
    return view.state.size if view.state.size in size_choices(view) else "degree"


def colouring_of(view: View) -> Colouring:
    analysis, colour = view.analysis, chosen_colour(view)
    if colour == "community":
        return view.colours.colouring(analysis.vertices)
    if colour == "cluster":
        return colourings.by_cluster(analysis.hierarchy)
    if colour == "level":
        return colourings.by_level(analysis.chain.level, analysis.chain.level_count)
    if colour == "flow":
        return colourings.by_pass_through(flows_of(view)["pass_through"].to_numpy())
    if colour == "set":
        labels = _in_scope(view, view.scores.sets.labels).astype(np.int64)
        return colourings.by_set(labels, f"dominant set at level {view.state.level}")
    if colour.startswith(ATTRIBUTE):
        name = colour.removeprefix(ATTRIBUTE)
        everywhere: pd.Series = view.records.attributes.get(name, view.whole.graph.attributes[name])
        return colourings.by_attribute(analysis.graph.attributes[name], everywhere)
    return colourings.by_score(values_of(view, colour), score_choices(view)[colour])


def values_of(view: View, choice: str) -> FloatArray:
    """One of the `size_choices`, for each vertex of the scope."""
    analysis, graph = view.analysis, view.analysis.graph
    if choice == "degree":
        return view.picture.degree
    if choice == "ties":
        return view.picture.edge_counts.astype(float)
    if choice == "repeats":
        return graph.total_strengths
    if choice == "centrality":
        return _in_scope(view, view.scores.centrality)
    if choice == "broker":
        return analysis.betweenness(view.progress).score
    if choice == "load":
        return analysis.chain.load
    return graph.attributes[choice.removeprefix(ATTRIBUTE)].to_numpy(float, na_value=0)


def _in_scope(view: View, values: np.ndarray) -> FloatArray:
    """Values of the scored vertices, and 0 for those that the slider has not reached."""
    everywhere = np.zeros(view.analysis.graph.vertex_count)
    everywhere[view.scores.vertices] = values
    return everywhere
