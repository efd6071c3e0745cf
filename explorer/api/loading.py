"""`explorer.load`: any input as a graph."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from explorer.core.graph import Graph
from explorer.core.options import ReadOptions, RowFilter, split_options
from explorer.core.provenance import is_workspace
from explorer.progress import Progress
from explorer.reading import Records, build_graph, read_graph, read_records


def load(
    sources: Any,
    /,
    *,
    source: str | None = None,
    target: str | None = None,
    time: str | None = None,
    time_of_day: str | None = None,
    year: str | None = None,
    month: str | None = None,
    day: str | None = None,
    end_time: str | None = None,
    time_zone: str | None = None,
    duration: str | None = None,
    direction: str | None = None,
    owner: str | None = None,
    shared: str | Sequence[str] = (),
    within: float | None = None,
    largest_group: int | None = None,
    periods: bool = False,
    weight: str | None = None,
    log_weights: bool = False,
    min_weight: float = 0.0,
    since: str | None = None,
    until: str | None = None,
    exclude: Sequence[str] = (),
    where: Mapping[str, Any] | None = None,
    words: str = "",
    merged: Sequence[tuple[str, str]] = (),
    nodes: str | PathLike[str] | Sequence[str | PathLike[str]] | None = None,
    key: str | None = None,
    label: str | None = None,
    two_mode: bool | None = None,
    phone_region: str | None = None,
    drop_duplicates: bool = False,
    skip_bad_rows: bool = False,
    mirrored: str | None = None,
    decimal: str | None = None,
    date_order: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    sheet: str | None = None,
    header: bool | None = None,
    layout: str | None = None,
    per_file: Mapping[str, Mapping[str, Any]] | None = None,
    scheduler: Any = None,
    progress: Progress | None = None,
) -> Graph:
    """Read a network. Memory follows the distinct pairs, not the rows.

    An option that is None is worked out from the input. Where the input leaves it open,
    `InputError` asks for it.

    Parameters
    ----------
    sources : path, DataFrame, sparse matrix, NetworkX or igraph graph, or a list of them
        A path may be a file, a folder or an archive. All of them make one network.
        A workspace comes alone, and gives its whole network under its saved filters.
    source, target : str, optional
        The columns of the two ends, by name or by number from 1. An end may have several
        columns, as in "To+Cc".
    time, time_of_day, year, month, day, end_time, duration : str, optional
        The columns that say when a row was, until when, and how long. "none" says that there is
        no such column, whatever would be guessed.
    time_zone : str, optional
        The zone of times that name none, such as "Europe/Paris" or "+05:30". They become UTC.
    direction : str, optional
        The column that says "incoming" or "outgoing". Incoming rows are turned round.
    owner : str, optional
        Whose log it is, if only the other party has a column. "{file}" stands for the file's name.
    shared : str or sequence of str, optional
        Tie the people in `source` who have the same value in one of these columns. A pair weighs
        the number of different things that it shares. "{row}" ties those whom one row lists.
    within : float, optional
        With `shared`, tie two people only if their rows are at most this many seconds apart.
    largest_group : int, optional
        Leave out the things and rows that have more people than this.
    periods : bool
        Whether the files are the phases of one network, in the order of their names.
    weight : str, optional
        "ties" (each pair weighs 1), "count" (its number of rows) or a column of numbers.
    log_weights : bool
        Whether a pair weighs log(1 + weight).
    min_weight : float
        Leave out the pairs that are lighter, before the logarithm.
    since, until : str, optional
        The first and the last date, time or number of the period to keep.
    exclude : sequence of str
        Ids or names to remove with their rows. A name that several vertices share removes all.
    where : dict, optional
        What to keep, by columns of the rows or attributes of the vertices: a value, a list, or a
        slice with both bounds included, as in ``{"type": "sms", "age": slice(18, 30)}``.
        With this option all rows are held in memory.
    words : str
        Keep the rows that hold these words, in any column.
    merged : sequence of pairs of str, optional
        Ids that are one person, who keeps the first of them.
    nodes : path or list of paths, optional
        Tables with a row of names and attributes for each vertex.
    key, label : str, optional
        The columns of ids and of names in such a table.
    two_mode : bool, optional
        Whether the two ends are different kinds of thing, such as people and events. If an id
        occurs on both sides, every id gets its side's name in front.
    phone_region : str, optional
        A country code such as "GB", to merge the spellings of each phone number, or "none".
    drop_duplicates : bool
        Whether to drop rows that equal an earlier row in every cell.
    skip_bad_rows : bool
        Whether to skip and count the rows that would be errors.
    mirrored : {"once", "sum"}, optional
        Whether a pair weighs as its heavier direction, or as both together.
    decimal : {".", ","}, optional
        The decimal mark.
    date_order : {"dmy", "mdy", "ymd"}, optional
        Whether dates begin with the day, the month or the year.
    encoding : str, optional
        The encoding of text files, such as "cp1251".
    separator : {",", ";", "|", "tab", "space"}, optional
        What stands between the cells of a text file.
    sheet : str, optional
        The one sheet of a workbook, or the one network of a file, to read. "*" reads all sheets.
    header : bool, optional
        Whether a table's first row names its columns.
    layout : {"edges", "matrix", "neighbours", "groups", "vertices", "skip"}, optional
        What a row holds: an edge, a row of a matrix, a vertex and its neighbours, the members of a
        group, or a vertex and its attributes. "skip" leaves the table out.
    per_file : dict, optional
        Options for single files or sheets, such as ``{"north.csv": {"date_order": "dmy"}}``.
    scheduler : str or distributed.Client, optional
        A Dask cluster on which to reduce the rows to pairs.
    progress : Progress, optional
        Is told of each stage, and can cancel the work.

    Returns
    -------
    Graph
        Its `account` says what became of every row.

    Examples
    --------
    >>> import pandas as pd
    >>> calls = pd.DataFrame({"caller": ["ora", "pim", "ora"], "callee": ["pim", "ora", "vex"]})
    >>> load(calls, weight="count")
    <Graph: 3 vertices, 2 edges, total weight 3>
    """
    keywords = {
        name: value
        for name, value in locals().items()
        if name not in ("sources", "scheduler", "progress")
    }
    options, row_filter = split_options(keywords)
    if _workspace_among(sources):
        return build_graph(*load_records(sources, options, row_filter, progress))
    return read_graph(sources, options, row_filter, progress, scheduler)


def load_records(
    sources: Any, options: ReadOptions, row_filter: RowFilter, progress: Progress | None = None
) -> tuple[Records, RowFilter]:
    """All rows of any input, and the filter that holds: a workspace brings its own."""
    if not (paths := _workspace_among(sources)):
        return read_records(sources, options, progress), row_filter
    from explorer.case.workspace import open_case  # slow to import

    case = open_case(paths, options, row_filter)
    return case.dataset(case.start, progress or Progress()).records, case.start.filter


def _workspace_among(sources: Any) -> list[Path]:
    """The paths among the sources, if one of them is a workspace."""
    listed = sources if isinstance(sources, list | tuple) else [sources]
    paths = [Path(each) for each in listed if isinstance(each, str | PathLike)]
    return paths if is_workspace(paths) else []
