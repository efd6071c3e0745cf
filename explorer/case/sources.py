"""Where a case's rows come from: files, a finished graph, or a workspace."""

import hashlib
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from explorer.case import nouns
from explorer.case.checksums import Checksum, checksums_of, identity_of, unchanged
from explorer.case.nouns import VERTICES, Noun
from explorer.core.errors import InputError, Reading
from explorer.core.graph import Graph
from explorer.core.options import POINTS, SKIP, ReadOptions, RowFilter
from explorer.dominant import point_graph
from explorer.progress import Progress
from explorer.reading import Preview, Records, previews, read_points, read_records
from explorer.reading.inputs import joint_name
from explorer.reading.table import ID


class Placement(NamedTuple):
    ids: pd.Index
    positions: NDArray[np.float32]
    is_draft: bool = False

    @property
    def size(self) -> int:
        return len(self.ids)


@dataclass(frozen=True, eq=False)
class Dataset:
    records: Records
    checksums: list[Checksum] = field(default_factory=list)
    placements: dict[str, Placement] = field(default_factory=dict)  # by the layout's name
    alpha: float | None = None  # the granularity that suits a table of points
    noun: Noun = VERTICES  # as the rows suggest it
    laid_out_by: RowFilter = field(default_factory=RowFilter)  # whose graph `placements` are of

    def placements_under(self, laid_out_by: RowFilter) -> dict[str, Placement]:
        return self.placements if laid_out_by == self.laid_out_by else {}

    @property
    def size(self) -> int:
        return len(self.records)


@dataclass(frozen=True, eq=False)
class Source:
    """Only a source with `paths` can be read again with other options."""

    name: str
    digest: str | Future[str]
    read: Callable[[ReadOptions, Progress], Dataset]
    paths: tuple[Path, ...] = ()
    noun: Noun | None = None  # None: that of the dataset
    is_workspace: bool = False

    @property
    def identity(self) -> str:
        """The same whenever the same data is opened, on any day and under any name."""
        return self.digest if isinstance(self.digest, str) else self.digest.result()


def file_source(paths: Sequence[Path]) -> Source:
    """The files are hashed on a thread, beside the first reading."""
    check, hasher = unchanged(paths), ThreadPoolExecutor(1)
    checksums = hasher.submit(checksums_of, paths)
    identity = hasher.submit(lambda: identity_of(checksums.result()))
    hasher.shutdown(wait=False)

    def read(options: ReadOptions, progress: Progress) -> Dataset:
        tables = previews(paths, replace(options, nodes=())) if has_points(options) else []
        if any(table.layout == POINTS for table in tables):
            dataset = _points(paths, tables, options, progress)
        else:
            records = read_records(list(paths), options, progress)
            names = checksums_of(list(map(Path, options.nodes)))
            dataset = Dataset(records, names, noun=nouns.noun_of(records))
        every = checksums.result() + dataset.checksums
        check()
        return replace(dataset, checksums=every)

    return Source(_name_of(paths), identity, read, tuple(paths))


def has_points(options: ReadOptions) -> bool:
    """Whether any table is said to hold points."""
    return options.layout == POINTS or any(o[1:] == ("layout", POINTS) for o in options.overrides)


def _name_of(paths: Sequence[Path]) -> str:
    names = [path.absolute().name for path in paths]  # "." has no name of its own
    return " and ".join(names) if len(names) < 3 else f"{names[0]} and {len(names) - 1} more"


def _points(
    paths: Sequence[Path], tables: list[Preview], options: ReadOptions, progress: Progress
) -> Dataset:
    """The graph that `cluster_points` works on. All columns of the table become attributes."""
    used = [table for table in tables if table.layout != SKIP]
    for name in (table.name for table in used if table.layout != POINTS):
        readings = [
            Reading("Each of its rows is a point too", {"layout": POINTS}, table=name),
            Reading("Leave it out", {"layout": SKIP}, table=name),
        ]
        message = f"{name}: another table holds points, and those cannot be mixed with ties."
        raise InputError(message, "layout", (POINTS, SKIP), readings, name)
    progress.report("Finding nearest neighbours")
    points = read_points(list(paths), options)
    found = point_graph(points.features, progress=progress)
    named = points.table if points.names is None else points.table.assign(name=points.names)
    graph = replace(found.graph, attributes=named.rename(columns={ID: "id (attribute)"}))
    note = (
        f"The coordinates are {joint_name(list(points.features))}. Each point is tied to its "
        f"{found.neighbours:,} nearest, and each tie counts as a row."
    )
    records = Records.of_graph(joint_name([table.name for table in used]), graph)
    return Dataset(replace(records, notes=(note,)), alpha=found.alpha, noun=nouns.POINTS)


def computed_source(
    name: str, make: Callable[[Progress], Graph], files: Sequence[Path] = ()
) -> Source:
    """A graph that is made when it is first needed. Each of its edges stands for a row."""
    checksums = checksums_of(files)

    def read(options: ReadOptions, progress: Progress) -> Dataset:
        return Dataset(Records.of_graph(name, make(progress)), checksums)

    return Source(name, identity_of([*checksums, Checksum(name, 0, name)]), read)


def graph_source(graph: Graph) -> Source:
    digest = hashlib.sha256()
    vertices = pd.util.hash_pandas_object(graph.attributes.set_axis(graph.ids).astype("str"))
    for array in (graph.u, graph.v, graph.weight, vertices.to_numpy()):
        digest.update(np.ascontiguousarray(array).data)
    name = "Network"
    return Source(name, digest.hexdigest(), lambda *_: Dataset(Records.of_graph(name, graph)))
