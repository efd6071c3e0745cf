"""Every export of a view, chosen by the file's suffix. Each holds what is bright in its picture."""

from dataclasses import replace
from typing import IO, Any

import numpy as np
import pandas as pd

from explorer.case.case import unfiltered
from explorer.case.workspace import write_workspace
from explorer.core.arrays import BoolArray
from explorer.core.errors import InputError
from explorer.core.graph import Graph
from explorer.core.options import TIES
from explorer.core.provenance import WORKSPACE
from explorer.drawing.colours import channels
from explorer.export.graph_files import write_gexf, write_graphml
from explorer.export.images import write_png
from explorer.export.report import Disclosure, write_report
from explorer.export.results import TABLE_WRITERS, Results, write_results
from explorer.temporal import Log, weight_each_way
from explorer.viewmodel.frames import paint_of, vertex_colours
from explorer.viewmodel.listing import filter_list
from explorer.viewmodel.positions import placement
from explorer.viewmodel.tables import table_of
from explorer.viewmodel.view import View

GRAPH_WRITERS = {".graphml": write_graphml, ".gexf": write_gexf}
SPACING = 40  # the least distance in a graph file: Gephi's discs are 20 across, and Cytoscape's 35


def write_download(
    view: View,
    suffix: str,
    file: IO[bytes],
    of_table: bool = False,
    directed: bool = False,
    disclosure: Disclosure | None = None,
) -> None:
    """`of_table` asks for the table in the drawer. A report without `disclosure` names nobody."""
    if of_table and view.state.table and suffix in TABLE_WRITERS:
        TABLE_WRITERS[suffix](table_of(view, view.state.table).rows, file)
    elif suffix in TABLE_WRITERS:
        write_results(_results(view), suffix, file)
    elif suffix in GRAPH_WRITERS:
        _write_graph(view, suffix, file, directed)
    elif suffix == ".png":
        write_png(view, file)
    elif suffix == ".html":
        write_report(view, disclosure or Disclosure(), file)
    elif suffix == WORKSPACE:
        write_workspace(view.case, view.state, _placements(view), file)
    else:
        raise InputError("There is no such export.")


def extent_of(view: View) -> str:
    """What an export of the view holds, for the name of its file."""
    picked = _picked(view)
    return f"level {view.state.level}" if picked is None else f"{picked.sum()} highlighted"


def _picked(view: View) -> BoolArray | None:
    """Those who are bright whatever the level. One vertex brings its contacts."""
    return paint_of(view).foreground if len(view.picked_vertices) else None


def _write_graph(view: View, suffix: str, file: IO[bytes], directed: bool) -> None:
    results = _results(view)
    ties = _arcs(view, results.graph) if directed else results.ties()
    vertices = results.is_member
    positions = SPACING * view.picture.positions[vertices].astype(float).round(3)
    colours = _colours(view)[vertices]
    GRAPH_WRITERS[suffix](
        results.members(), ties, file, directed=directed, positions=positions, colours=colours
    )


def _arcs(view: View, graph: Graph) -> pd.DataFrame:
    """An edge for each direction that has rows, weighed as the ties are."""
    log = Log(view.records, view.state.filter, graph)
    log.require_direction()
    weight = np.concatenate(weight_each_way(log))
    ends = {"source": np.append(graph.u, graph.v), "target": np.append(graph.v, graph.u)}
    arcs = pd.DataFrame(ends | {"weight": weight})[weight > 0]
    if view.weighting() == TIES:
        arcs["weight"] = 1.0
    if view.state.filter.log_weights:
        arcs["weight"] = np.log1p(arcs["weight"])
    return arcs


def _colours(view: View) -> np.ndarray:
    """Red, green and blue of each vertex, as the picture has it when lit at the view's level."""
    colours, of_vertex = np.unique(vertex_colours(view), return_inverse=True)
    return np.array([channels(colour) for colour in colours])[of_vertex]


def _results(view: View) -> Results:
    noted = view.notes.columns(view.analysis.graph.ids, view.merged)
    columns = {name: texts for name, texts in noted.items() if not texts.isna().all()}
    scoring = view.scoring._replace(max_sets=None)
    return Results(
        view.analysis,
        view.state.level,
        scoring,
        view.progress,
        columns,
        _settings(view),
        _picked(view),
    )


def _settings(view: View) -> dict[str, Any]:
    state, scope = view.state, view.state.scope
    settings = {
        "network": view.case.name,
        "scope": view.title_of(scope) if scope else "the whole network",
        "vertices and ties": extent_of(view),
        "weight": view.weighting(),
        "filters": "; ".join(text for text, _ in filter_list(view)) or "none",
    }
    for number, each in enumerate(view.case.dataset(state, view.progress).checksums, 1):
        settings[f"input {number}"] = f"{each.name}, {each.size:,} bytes, SHA-256 {each.sha256}"
    return settings | {f"excluded {n}": each for n, each in enumerate(state.filter.exclude, 1)}


def _placements(view: View) -> dict[str, Any]:
    """Those of the whole network and of the scope. Rings are quickly made again."""
    shown = replace(unfiltered(view.state), layout="network")
    states = (shown, replace(shown, scopes=()))
    return {state.layout_name: placement(view.case, state, view.progress) for state in states}
