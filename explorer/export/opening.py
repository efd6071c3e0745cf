"""From the files that a user names or drops to a recipe: a saved workspace, or a new network."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from explorer.errors import InputError
from explorer.export.files import is_workspace
from explorer.export.workspace import open_workspace
from explorer.options import ReadOptions, RowFilter
from explorer.viewing.recipe import Recipe, file_source, first_recipe


def recipe_for(
    paths: Sequence[Path], options: ReadOptions | None = None, selection: RowFilter | None = None
) -> tuple[Recipe, dict[str, Any]]:
    """The recipe, and the choices that were saved with it."""
    options, selection = options or ReadOptions(), selection or RowFilter()
    if is_workspace(paths):
        if len(paths) > 1 or (options, selection) != (ReadOptions(), RowFilter()):
            raise InputError(
                "A workspace holds its own data and settings. Open it alone, without input options."
            )
        return open_workspace(paths[0])
    return first_recipe(file_source(paths), options, selection), {}
