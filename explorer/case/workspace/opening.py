"""From the files that a user names or drops to a case: a saved workspace, or a new network."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from explorer.case import Case, PageState
from explorer.case.case import weighting_of
from explorer.case.rereading import read_with
from explorer.case.sources import Dataset, file_source
from explorer.case.workspace.archive import read_workspace
from explorer.case.workspace.saved_rows import appended
from explorer.core.errors import InputError
from explorer.core.options import ReadOptions, RowFilter
from explorer.core.provenance import is_workspace
from explorer.progress import Progress


def open_case(
    paths: Sequence[Path],
    options: ReadOptions | None = None,
    row_filter: RowFilter | None = None,
) -> Case:
    options, row_filter = options or ReadOptions(), row_filter or RowFilter()
    if is_workspace(paths):
        if len(paths) > 1 or (options, row_filter) != (ReadOptions(), RowFilter()):
            raise InputError(
                "A workspace holds its own data and settings. Open it alone, without input options."
            )
        return read_workspace(paths[0])
    start = PageState(filter=row_filter, laid_out_by=weighting_of(row_filter))
    return Case(file_source(paths), read_with(start, options))


def case_of_files(paths: Sequence[Path]) -> Case:
    """A stored case's files, among which may be the workspace that it began with."""
    logs = [path for path in paths if not is_workspace([path])]
    if len(logs) in (0, len(paths)):
        return open_case(paths)
    saved, added = open_case([path for path in paths if path not in logs]), file_source(logs)

    def read(options: ReadOptions, progress: Progress) -> Dataset:
        first, more = saved.source.read(options, progress), added.read(options, progress)
        records = appended(first.records, more.records)
        return Dataset(
            records, first.checksums + more.checksums, noun=saved.source.noun or more.noun
        )

    return replace(saved, source=replace(added, read=read))
