"""From the files that a user names or drops to a case: a saved workspace, or a new network."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from explorer.case import Case, PageState
from explorer.case.case import weighting_of
from explorer.case.checksums import checksums_of
from explorer.case.nouns import PHONES
from explorer.case.rereading import read_with
from explorer.case.sources import Dataset, file_source
from explorer.case.workspace.archive import read_workspace
from explorer.case.workspace.saved_rows import appended
from explorer.core.errors import InputError
from explorer.core.options import ReadOptions, RowFilter
from explorer.core.provenance import is_workspace
from explorer.progress import Progress
from explorer.reading.attributes import with_vertex_tables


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
    if len(logs) == len(paths):
        return open_case(paths)
    saved = open_case([path for path in paths if path not in logs])
    added = file_source(logs) if logs else None

    def read(options: ReadOptions, progress: Progress) -> Dataset:
        dataset = saved.source.read(options, progress)
        if added:
            more = added.read(replace(options, nodes=()), progress)
            records, noun = appended(dataset.records, more.records), saved.source.noun or more.noun
            dataset = Dataset(records, dataset.checksums + more.checksums, noun=noun)
        if options.nodes:
            records = with_vertex_tables(dataset.records, options, saved.source.noun == PHONES)
            checksums = dataset.checksums + checksums_of(list(map(Path, options.nodes)))
            dataset = replace(dataset, records=records, checksums=checksums)
        return dataset

    return replace(saved, source=replace(added or saved.source, read=read))
