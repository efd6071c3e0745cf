"""`explorer.save` and `explorer.figure`, and saving from the command line.

Whatever draws is imported where it is needed, so that saving a table does not wait for it.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from explorer.api.inputs import as_graph_or_log
from explorer.case import Case, Scope
from explorer.case.case import case_of
from explorer.core.errors import InputError
from explorer.core.graph import Graph
from explorer.core.lookup import names_of, positions_in
from explorer.core.provenance import WORKSPACE
from explorer.export.files import refuse_to_overwrite, replacing
from explorer.export.results import TABLE_WRITERS, Results, write_results
from explorer.progress import Progress
from explorer.results import Scoring, analyze
from explorer.temporal import Log

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

    from explorer.viewmodel.view import View

WITH_SLIDER = (".html", WORKSPACE)
GRAPH_FILES = (".graphml", ".gexf")
SUFFIXES = (*TABLE_WRITERS, *GRAPH_FILES, ".png", *WITH_SLIDER)


def checked_suffix(path: Path, directed: bool = False) -> str:
    allowed = GRAPH_FILES if directed else SUFFIXES
    if path.suffix.lower() not in allowed:
        reason = "only a graph file can be directed, so " if directed else ""
        raise InputError(f"{path.name}: {reason}end the name with one of {', '.join(allowed)}.")
    return path.suffix.lower()


def save(
    graph: Any,
    path: str | Path,
    level: int | None = None,
    *,
    dynamics: str = "infection",
    alpha: float | None = None,
    community: int | None = None,
    directed: bool = False,
    title: str | None = None,
    names: Sequence[str] = (),
    anonymous: bool = False,
    attributes: Sequence[str] = (),
    progress: Progress | None = None,
) -> None:
    """Write the results in the format that the suffix names.

    Parameters
    ----------
    graph : Graph, Log, or what `explorer.load` takes
        All but a `Graph` bring their rows, for a workspace, a report or a directed graph file.
    path : str or Path
        .xlsx, .csv and .parquet hold the members of the level with their scores, and .graphml and
        .gexf their subgraph too. .png is the picture, .html the report and .density a workspace.
    level : int, optional
        By default the last. A report and a workspace open at the first.
    dynamics : {"infection", "replicator", "exponential"}
        How dominant sets are found.
    alpha : float, optional
        The granularity of the dominant sets, which grow with it.
    community : int, optional
        Write this community alone, with its own levels and scores.
    directed : bool
        Whether a graph file has an edge for each direction, with that direction's weight.
    title : str, optional
        The title of a report.
    names : sequence of str
        Ids or names that a report lists with their scores, wherever they rank.
    anonymous : bool
        Whether a report names nobody else. Otherwise it names those in its findings, in the
        names of the first communities, and with the top scores.
    attributes : sequence of str
        The attributes whose values a report may show. By default none, since they can identify.
    progress : Progress, optional
        Is told of each stage, and can cancel the work.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     save(Graph.from_edges([0, 0, 1], [1, 2, 2]), f"{folder}/triangle.csv")
    """
    path, progress = Path(path), progress or Progress()
    suffix = checked_suffix(path, directed)
    sources = graph if isinstance(graph, list | tuple) else [graph]
    refuse_to_overwrite([each for each in sources if isinstance(each, str | Path)], [path])
    graph = as_graph_or_log(graph, progress)
    if directed and isinstance(graph, Graph):
        raise InputError("A Graph has no directions. Read the rows with explorer.load_log.")
    if suffix not in TABLE_WRITERS or isinstance(graph, Log):
        scoring = {"dynamics": dynamics, "alpha": alpha}
        report = {"title": title, "names": names, "anonymous": anonymous, "attributes": attributes}
        case = case_of(graph)
        save_case(case, path, suffix, progress, level, community, scoring, directed, report)
        return
    analysis = analyze(graph, progress, community=community)
    scope = {"scope": f"Community {community}" if community else "the whole network"}
    level = analysis.checked_level(level)
    results = Results(analysis, level, Scoring(dynamics, alpha), progress, settings=scope)
    with replacing(path) as file:
        write_results(results, suffix, file)


def figure(
    graph: Any,
    level: int | None = None,
    *,
    community: int | None = None,
    colour: str = "community",
    progress: Progress | None = None,
) -> "Figure":
    """Draw the network as the app does, as a Plotly figure. For an image, `save` a .png file.

    Parameters
    ----------
    graph : Graph, Log, or what `explorer.load` takes
        All but a `Graph` bring their directions, which a small network shows as arrows.
    level : int, optional
        The level up to which it is bright. By default the last.
    community : int, optional
        Draw this community alone, with its own levels.
    colour : str
        "community", "cluster", "level", "centrality", or the name of an attribute.
    progress : Progress, optional
        Is told of each stage, and can cancel the work.

    Returns
    -------
    plotly.graph_objects.Figure
        Its one trace has the 5,000 most important vertices, with their ids as `customdata`.

    Examples
    --------
    >>> sorted(figure(Graph.from_edges([0, 0, 1], [1, 2, 2])).data[0].customdata)
    ['0', '1', '2']
    """
    from explorer.export.images import figure_of
    from explorer.viewmodel.looks import ATTRIBUTE, colour_choices

    progress = progress or Progress()
    view = _view_of(case_of(as_graph_or_log(graph, progress)), community, {}, progress)
    choices = {key.removeprefix(ATTRIBUTE): key for key in reversed(colour_choices(view))}
    if colour not in (*choices, "community"):
        raise InputError(f'There is no colour "{colour}". Choose {", ".join(sorted(choices))}.')
    look = {"colour": choices.get(colour, colour), "level": view.analysis.checked_level(level)}
    return figure_of(view.with_state(view.state.changed(**look)))


def save_case(
    case: Case,
    path: Path,
    suffix: str,
    progress: Progress,
    level: int | None,
    community: int | None,
    scoring: dict[str, Any],
    directed: bool,
    report: dict[str, Any],
) -> list[str]:
    """Save, and return the names in the file if it is a report.

    What is None is taken from how the case opens, which a workspace has saved. `report` holds
    arguments of `usual_disclosure`.
    """
    from explorer.export.downloads import write_download
    from explorer.export.report import Disclosure, usual_disclosure

    view = _view_of(case, community, scoring, progress)
    if suffix in (*TABLE_WRITERS, *GRAPH_FILES):  # nobody sees here what a workspace had picked
        view = view.with_state(view.state.changed(picked=None, chosen_set=None))
    if level is None and (suffix in WITH_SLIDER or (case.source.is_workspace and not community)):
        level = view.clamped().state.level
    view = view.with_state(view.state.changed(level=view.analysis.checked_level(level)))
    disclosure = usual_disclosure(view, **report) if suffix == ".html" else Disclosure()
    progress.report(f"Writing {path.name}")
    with replacing(path) as file:
        write_download(view, suffix, file, directed=directed, disclosure=disclosure)
        progress.check()
    return names_of(view.records, positions_in(view.records.ids, disclosure.everyone))


def _view_of(
    case: Case, community: int | None, settings: dict[str, Any], progress: Progress
) -> "View":
    from explorer.viewmodel.view import View

    given = {name: value for name, value in settings.items() if value is not None}
    view = View.of(case, case.start.changed(**given), progress)
    if community is None:
        return view
    scopes = (Scope(view.community_set(community)),)
    return view.with_state(view.state.changed(scopes=scopes, level=1))
