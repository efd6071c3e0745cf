"""Every export of a view, chosen by the file's suffix. All are about its scope and its level."""

from dataclasses import replace
from typing import IO, Any

from explorer.case.core import unfiltered
from explorer.errors import InputError
from explorer.export.graph_files import write_gexf, write_graphml
from explorer.export.report import write_report
from explorer.export.results import TABLE_WRITERS, Results, write_results
from explorer.provenance import WORKSPACE
from explorer.viewing.listing import filter_list
from explorer.viewing.positions import placement
from explorer.viewing.tables import table_of
from explorer.viewing.view import View
from explorer.workspace import write_workspace

GRAPH_WRITERS = {".graphml": write_graphml, ".gexf": write_gexf}


def write_download(view: View, suffix: str, file: IO[bytes], of_table: bool = False) -> None:
    """`of_table` asks for the table in the drawer."""
    if of_table and view.state.table and suffix in TABLE_WRITERS:
        TABLE_WRITERS[suffix](table_of(view, view.state.table).rows, file)
    elif suffix in TABLE_WRITERS:
        write_results(_results(view), suffix, file)
    elif suffix in GRAPH_WRITERS:
        results = _results(view)
        members = results.members()
        positions = view.picture.positions[members.index]
        GRAPH_WRITERS[suffix](members, results.ties(), file, positions=positions)
    elif suffix == ".html":
        write_report(view, file)
    elif suffix == WORKSPACE:
        write_workspace(view.case, view.state, _placements(view), file)
    else:
        raise InputError("There is no such export.")


def _results(view: View) -> Results:
    noted = view.notes.columns(view.analysis.graph.ids)
    columns = {name: texts for name, texts in noted.items() if not texts.isna().all()}
    scoring = view.scoring._replace(max_sets=None)
    return Results(
        view.analysis, view.state.level, scoring, view.progress, columns, _settings(view)
    )


def _settings(view: View) -> dict[str, Any]:
    scope = view.state.scope
    return {
        "network": view.case.source.name,
        "scope": view.title_of(scope) if scope else "the whole network",
        "weight": view.weighting(),
        "filters": "; ".join(text for text, _ in filter_list(view)) or "none",
    }


def _placements(view: View) -> dict[str, Any]:
    """Those of the whole network and of the scope. Rings are quickly made again."""
    shown = replace(unfiltered(view.state), layout="network")
    states = (shown, replace(shown, scopes=()))
    return {state.layout_name: placement(view.case, state, view.progress) for state in states}
