"""Recipes: all that it takes to make a view again, small enough to keep for good."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from explorer.drawing.picture import Positions
from explorer.errors import InputError
from explorer.graph import Graph
from explorer.options import ReadOptions, RowFilter
from explorer.progress import Progress
from explorer.reading import Records, read_records


class Focus(NamedTuple):
    """The cluster that held `vertex` at `level`, under `selection`."""

    selection: RowFilter
    vertex: str
    level: int


class Arrangement(NamedTuple):
    """What positions depend on."""

    selection: RowFilter
    rings: bool = False
    focus: Focus | None = None


class Placement(NamedTuple):
    ids: pd.Index
    positions: Positions


class Checksum(NamedTuple):
    name: str
    size: int
    sha256: str


@dataclass(frozen=True, eq=False)
class Dataset:
    records: Records
    checksums: list[Checksum] = field(default_factory=list)
    saved: dict[Arrangement, Placement] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Source:
    """Where data comes from. Only one with `paths` can be read again with other options."""

    name: str
    read: Callable[[ReadOptions, Progress], Dataset]
    paths: tuple[Path, ...] = ()
    noun: tuple[str, str] = ("vertex", "vertices")


@dataclass(frozen=True)
class Recipe:
    source: Source
    options: ReadOptions = field(default_factory=ReadOptions)
    selection: RowFilter = field(default_factory=RowFilter)
    laid_out_by: RowFilter = field(default_factory=RowFilter)  # so that filters move no vertex
    rings: bool = False
    focus: Focus | None = None

    @property
    def arrangement(self) -> Arrangement:
        if self.focus:
            return Arrangement(self.focus.selection, self.rings, self.focus)
        return Arrangement(self.selection if self.rings else self.laid_out_by, self.rings)


def first_recipe(
    source: Source, options: ReadOptions | None = None, selection: RowFilter | None = None
) -> Recipe:
    """The layout ignores the filters, so that what they hide has a place when they are lifted."""
    selection = selection or RowFilter()
    unfiltered = RowFilter(weight=selection.weight, log_weights=selection.log_weights)
    return Recipe(source, options or ReadOptions(), selection, unfiltered)


def checksums_of(paths: Sequence[Path]) -> list[Checksum]:
    checksums = []
    for path in paths:
        for each in sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]:
            with each.open("rb") as file:
                digest = hashlib.file_digest(file, "sha256").hexdigest()
            checksums.append(Checksum(each.name, each.stat().st_size, digest))
    return checksums


def file_source(paths: Sequence[Path]) -> Source:
    first_seen: list[Checksum] = []

    def read(options: ReadOptions, progress: Progress) -> Dataset:
        records, checksums = read_records(list(paths), options, progress), checksums_of(paths)
        first_seen[:] = first_seen or checksums
        if checksums != first_seen:  # results from before would be mixed with new ones
            raise InputError(f"{paths[0].name} has changed since it was opened. Open it again.")
        return Dataset(
            records, checksums + checksums_of([Path(options.nodes)] if options.nodes else [])
        )

    others = f" and {len(paths) - 1} more" if len(paths) > 1 else ""
    return Source(paths[0].name + others, read, tuple(paths))


def graph_source(
    name: str, make: Callable[[Progress], Graph], files: Sequence[Path] = ()
) -> Source:
    """A finished graph, each edge of which stands for a row."""

    def read(options: ReadOptions, progress: Progress) -> Dataset:
        return Dataset(Records.of_graph(name, make(progress)), checksums_of(files))

    return Source(name, read)
