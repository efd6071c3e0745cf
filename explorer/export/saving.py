"""One way to every export, chosen by the file's suffix."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import IO

import pandas as pd

from explorer.analysis import Analysis, Scoring
from explorer.errors import InputError
from explorer.export.excel import write_excel
from explorer.export.files import WORKSPACE, replacing
from explorer.export.graph_files import write_gexf, write_graphml
from explorer.export.report import write_report
from explorer.export.tables import write_csv, write_parquet
from explorer.export.workspace import write_workspace
from explorer.graph import Graph
from explorer.progress import Progress
from explorer.viewing.choices import Choices
from explorer.viewing.recipe import Recipe, first_recipe, graph_source
from explorer.viewing.studio import Studio

SUFFIXES = (".xlsx", ".csv", ".parquet", ".graphml", ".gexf", ".html", WORKSPACE)


def checked_suffix(path: Path) -> str:
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"{path.name}: end the name with one of {', '.join(SUFFIXES)}.")
    return path.suffix.lower()


def write_export(
    suffix: str,
    studio: Studio,
    recipe: Recipe,
    choices: Choices,
    file: IO[bytes],
    progress: Progress,
) -> None:
    if suffix == WORKSPACE:
        write_workspace(studio, recipe, choices, file)
    elif suffix == ".html":
        write_report(studio.view(recipe, progress), choices, file)
    else:
        analysis = studio.analysis(recipe, recipe.selection, progress)
        _write_members(suffix, analysis, choices.level, choices.scoring, file)


def _write_members(
    suffix: str, analysis: Analysis, level: int, scoring: Scoring, file: IO[bytes]
) -> None:
    """The level-k subgraph, with all that is known of its vertices."""
    scores, tables = analysis.scores(level, scoring), analysis.tables(level, scoring)
    members = tables["vertices"].iloc[scores.vertices]
    graph = scores.graph
    edges = pd.DataFrame({"source": graph.u, "target": graph.v, "weight": graph.weight})
    writers: dict[str, Callable[[], None]] = {
        ".xlsx": lambda: write_excel(tables | {"vertices": members}, file),
        ".csv": lambda: write_csv(members, file),
        ".parquet": lambda: write_parquet(members, file),
        ".graphml": lambda: write_graphml(members, edges, file),
        ".gexf": lambda: write_gexf(members, edges, file),
    }
    writers[suffix]()


def save_recipe(
    path: Path, suffix: str, recipe: Recipe, choices: Choices, level: int | None, progress: Progress
) -> None:
    """Without a `level`, what has a slider opens at the first, and the rest holds the last."""
    studio = Studio()
    level = 1 if level is None and suffix in (".html", WORKSPACE) else level
    level = studio.analysis(recipe, recipe.selection, progress).checked_level(level)
    progress.report(f"Writing {path.name}")
    with replacing(path) as file:
        write_export(suffix, studio, recipe, replace(choices, level=level), file, progress)
        progress.check()


def save(graph: Graph, path: str | Path, level: int | None = None) -> None:
    """Write the results at `level` in the format that the suffix names.

    .xlsx, .csv and .parquet hold members and scores; .graphml and .gexf the level-k subgraph
    with them; .html is the report, and .density a workspace.
    """
    recipe = first_recipe(graph_source("Network", lambda _: graph))
    save_recipe(Path(path), checked_suffix(Path(path)), recipe, Choices(), level, Progress())
