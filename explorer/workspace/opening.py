"""From the files that a user names or drops to a case: a saved workspace, or a new network."""

from collections.abc import Sequence
from pathlib import Path

from explorer.case import Case, PageState
from explorer.case.core import weighting_of
from explorer.case.sources import file_source
from explorer.errors import InputError
from explorer.options import ReadOptions, RowFilter
from explorer.provenance import is_workspace
from explorer.workspace.archive import read_workspace


def open_case(
    paths: Sequence[Path], options: ReadOptions | None = None, row_filter: RowFilter | None = None
) -> Case:
    options, row_filter = options or ReadOptions(), row_filter or RowFilter()
    if is_workspace(paths):
        if len(paths) > 1 or (options, row_filter) != (ReadOptions(), RowFilter()):
            raise InputError(
                "A workspace holds its own data and settings. Open it alone, without input options."
            )
        return read_workspace(paths[0])
    return Case(file_source(paths), PageState(options, row_filter, weighting_of(row_filter)))
