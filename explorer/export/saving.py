"""`explorer.save`, and saving from the command line."""

from pathlib import Path
from typing import Any

from explorer.analysis import Scoring, analyze
from explorer.case import Case, Scope
from explorer.case.sources import graph_source
from explorer.errors import InputError
from explorer.export.files import replacing
from explorer.export.results import TABLE_WRITERS, Results, write_results
from explorer.graph import Graph
from explorer.progress import Progress
from explorer.provenance import WORKSPACE

WITH_SLIDER = (".html", WORKSPACE)
SUFFIXES = (*TABLE_WRITERS, ".graphml", ".gexf", *WITH_SLIDER)


def checked_suffix(path: Path) -> str:
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"{path.name}: end the name with one of {', '.join(SUFFIXES)}.")
    return path.suffix.lower()


def save(
    graph: Graph,
    path: str | Path,
    level: int | None = None,
    *,
    dynamics: str = "infection",
    alpha: float | None = None,
    community: int | None = None,
    progress: Progress | None = None,
) -> None:
    """Write the results in the format that the suffix names.

    Parameters
    ----------
    graph : Graph
    path : str or Path
        .xlsx, .csv and .parquet hold the members of the level with their scores, and .graphml and
        .gexf their subgraph too. .html is the report, and .density a workspace.
    level : int, optional
        By default the last. A report and a workspace open at the first.
    dynamics : {"infection", "replicator", "exponential"}
        How dominant sets are found.
    alpha : float, optional
        The granularity of the dominant sets, which grow with it.
    community : int, optional
        Write this community alone, with its own levels and scores.
    progress : Progress, optional
        Is told of each stage, and can cancel the work.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     save(Graph.from_edges([0, 0, 1], [1, 2, 2]), f"{folder}/triangle.csv")
    """
    path, progress = Path(path), progress or Progress()
    suffix = checked_suffix(path)
    if suffix not in TABLE_WRITERS:
        case = Case(graph_source(graph))
        save_case(case, path, suffix, level, community, progress, dynamics=dynamics, alpha=alpha)
        return
    analysis = analyze(graph, progress, community=community)
    scope = {"scope": f"Community {community}" if community else "the whole network"}
    level, scoring = analysis.checked_level(level), Scoring(dynamics, alpha)
    with replacing(path) as file:
        write_results(Results(analysis, level, scoring, progress, settings=scope), suffix, file)


def save_case(
    case: Case,
    path: Path,
    suffix: str,
    level: int | None,
    community: int | None,
    progress: Progress,
    **scoring: Any,
) -> None:
    """What is None is taken from how the case opens, which a workspace has saved."""
    # Imported here, since saving a table of a graph needs no drawing code.
    from explorer.export.downloads import write_download
    from explorer.viewing.view import View

    given = {name: value for name, value in scoring.items() if value is not None}
    view = View.of(case, case.start.changed(**given), progress)
    if community is not None:
        scopes = (Scope(view.community_set(community)),)
        view = view.with_state(view.state.changed(scopes=scopes))
    elif level is None and (suffix in WITH_SLIDER or case.source.is_workspace):
        level = view.clamped().state.level
    view = view.with_state(view.state.changed(level=view.analysis.checked_level(level)))
    progress.report(f"Writing {path.name}")
    with replacing(path) as file:
        write_download(view, suffix, file)
        progress.check()
