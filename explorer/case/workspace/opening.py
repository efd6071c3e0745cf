"""From the files that a user names or drops to a case: a saved workspace, or a new network."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from explorer.case import Case, PageState
from explorer.case.case import weighting_of
from explorer.case.rereading import read_with
from explorer.case.sources import file_source
from explorer.case.workspace.archive import read_workspace
from explorer.core.errors import InputError
from explorer.core.options import ReadOptions, RowFilter
from explorer.core.provenance import is_workspace


def open_case(
    paths: Sequence[Path],
    options: ReadOptions | None = None,
    row_filter: RowFilter | None = None,
    sha256: Mapping[Path, str] | None = None,
) -> Case:
    """`sha256` has the checksums of those files that need not be hashed again."""
    options, row_filter = options or ReadOptions(), row_filter or RowFilter()
    if is_workspace(paths):
        if len(paths) > 1 or (options, row_filter) != (ReadOptions(), RowFilter()):
            raise InputError(
                "A workspace holds its own data and settings. Open it alone, without input options."
            )
        return read_workspace(paths[0])
    start = PageState(filter=row_filter, laid_out_by=weighting_of(row_filter))
    return Case(file_source(paths, sha256), read_with(start, options))
