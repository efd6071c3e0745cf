"""Where a case's rows come from: files, a finished graph, or a workspace."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from explorer.errors import InputError
from explorer.graph import Graph
from explorer.options import ReadOptions
from explorer.progress import Progress
from explorer.reading import Records, read_records
from explorer.reading.files import input_files

Noun = tuple[str, str]
VERTICES = ("vertex", "vertices")


class Placement(NamedTuple):
    ids: pd.Index
    positions: NDArray[np.float32]
    is_draft: bool = False

    @property
    def size(self) -> int:
        return len(self.ids)


class Checksum(NamedTuple):
    name: str
    size: int
    sha256: str


@dataclass(frozen=True, eq=False)
class Dataset:
    records: Records
    checksums: list[Checksum] = field(default_factory=list)
    placements: dict[str, Placement] = field(default_factory=dict)  # by the layout's name
    alpha: float | None = None  # the granularity that suits a table of points

    @property
    def size(self) -> int:
        return len(self.records)


@dataclass(frozen=True, eq=False)
class Source:
    """`identity` is the same whenever the same data is opened, on any day and under any name.

    Only a source with `paths` can be read again with other options.
    """

    name: str
    identity: str
    read: Callable[[ReadOptions, Progress], Dataset]
    paths: tuple[Path, ...] = ()
    noun: Noun = VERTICES
    is_workspace: bool = False


def checksums_of(paths: Sequence[Path]) -> list[Checksum]:
    checksums = []
    for each in files_of(paths):
        with each.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        checksums.append(Checksum(each.name, each.stat().st_size, digest))
    return checksums


def files_of(paths: Sequence[Path]) -> list[Path]:
    """An export that is saved into an open folder does not make it other data."""
    return [file for file in input_files(paths) if file.is_file()]


def identity_of(checksums: Sequence[Checksum]) -> str:
    return hashlib.sha256("".join(sorted(each.sha256 for each in checksums)).encode()).hexdigest()


def unchanged(paths: Sequence[Path]) -> Callable[[], None]:
    """A check that the files are as they are now, or old results would be mixed with new rows."""

    def stamps() -> list[tuple[int, int]]:
        return [(file.stat().st_size, file.stat().st_mtime_ns) for file in files_of(paths)]

    def check() -> None:
        if stamps() != first:
            raise InputError(f"{paths[0].name} has changed since it was opened. Open it again.")

    first = stamps()
    return check


def file_source(paths: Sequence[Path]) -> Source:
    check, checksums = unchanged(paths), checksums_of(paths)

    def read(options: ReadOptions, progress: Progress) -> Dataset:
        records = read_records(list(paths), options, progress)
        check()
        names = checksums_of([Path(options.nodes)] if options.nodes else [])
        return Dataset(records, checksums + names)

    others = f" and {len(paths) - 1} more" if len(paths) > 1 else ""
    return Source(paths[0].name + others, identity_of(checksums), read, tuple(paths))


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
