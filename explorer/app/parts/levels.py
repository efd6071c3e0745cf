"""Around the slider: the chart above it, and typing a bound to reach a level."""

import math
import re

import numpy as np

from explorer.app.registry import command, part
from explorer.app.session import Session
from explorer.core.errors import InputError
from explorer.drawing.level_curves import curve, density_curve, spread_levels
from explorer.viewmodel.markup import render
from explorer.viewmodel.outline import level_at_density, level_at_size

# A vertex is scored at as many levels as take about a fifth of a second, within these bounds.
SCORED_EDGES, LEAST_LEVELS, MOST_LEVELS = 10_000_000, 12, 120
THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?")


@part("density-chart")
def density_chart(session: Session) -> str:
    density = session.view.analysis.chain.levels["density"].to_numpy()
    title = "density by level"
    return render("level_chart", curve=density_curve(density), title=title, has_dots=False)


@part("centrality-chart", is_slow=True, is_shown=lambda state: state.picked)
def centrality_chart(session: Session) -> str:
    """It takes the place of the densities while one vertex is picked."""
    view = session.view
    if (vertex := view.picked_vertex) is None:
        return ""
    graph, chain = view.analysis.graph, view.analysis.chain
    most = min(max(SCORED_EDGES // (graph.edge_count + 1), LEAST_LEVELS), MOST_LEVELS)
    # The same levels for every vertex, so that the next pick finds them scored.
    levels, joins_at = spread_levels(chain.level_count, most), int(chain.level[vertex])
    levels = np.append(joins_at, levels[levels > joins_at])
    values = view.rankings.through_levels(vertex, levels, view.progress)
    if np.isnan(values).any():  # it has no ties
        return ""
    title = f"centrality of {view.name_of(graph.ids[vertex])} by level"
    if len(levels) <= chain.level_count - joins_at:
        title += ", exact at the dots"
    return render("level_chart", curve=curve(levels, values, "1"), title=title, has_dots=True)


@part("bounds")
def bounds(session: Session) -> str:
    return render("bounds", typed=dict([session.state.bound] if session.state.bound else []))


def typed_number(text: str) -> float:
    """A number as the page shows it. A comma that cannot part thousands is a decimal point."""
    text = text.strip()
    try:
        number = float(text.replace(",", "" if THOUSANDS.fullmatch(text) else "."))
    except ValueError:
        number = math.nan
    if not 0 <= number < math.inf:
        raise InputError(f"“{text}” is no number of 0 or more. Write it like 1250.5.")
    return number


@command
def go_to_bound(session: Session, density: str = "", size: str = "") -> None:
    chain = session.view.analysis.chain
    if density.strip():
        level = level_at_density(chain, typed_number(density))
        session.change(level=level, bound=("density", density))
    elif size.strip():
        session.change(level=level_at_size(chain, typed_number(size)), bound=("size", size))
    else:
        session.change(bound=None)
