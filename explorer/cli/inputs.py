"""From a command's files and input options to a graph or a recipe."""

from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from explorer.export.files import is_workspace
from explorer.graph import Graph
from explorer.loading import load
from explorer.options import ReadOptions, RowFilter
from explorer.progress import Progress
from explorer.reading import build_graph

if TYPE_CHECKING:
    from explorer.viewing.recipe import Recipe


def input_paths(files: Sequence[Path], options: dict[str, Any]) -> list[Path]:
    return [*files, *([Path(options["nodes"])] if options["nodes"] else [])]


def graph_from(files: Sequence[Path], options: dict[str, Any], progress: Progress) -> Graph:
    """Files are streamed, so that their rows need not fit in memory."""
    if not is_workspace(files):
        return load(list(files), progress=progress, **options)
    recipe, _ = recipe_from(files, options | {"scheduler": None})
    return build_graph(recipe.source.read(recipe.options, progress).records, recipe.selection)


def recipe_from(files: Sequence[Path], options: dict[str, Any]) -> tuple["Recipe", dict[str, Any]]:
    # Imported here: `analyze` has no use for the drawing code behind these.
    from explorer.export.opening import recipe_for
    from explorer.viewing.recipe import first_recipe, graph_source

    if options["scheduler"]:
        paths = input_paths(files, options)
        return first_recipe(
            graph_source(files[0].name, lambda p: graph_from(files, options, p), paths)
        ), {}
    reading, selection = (
        {field.name: options[field.name] for field in fields(kind) if field.name in options}
        for kind in (ReadOptions, RowFilter)
    )
    return recipe_for(files, ReadOptions(**reading), RowFilter(**selection))
