"""What every format turns into: named columns, delivered piece by piece."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from explorer.core.arrays import IntegerArray
from explorer.core.errors import InputError
from explorer.core.options import ReadOptions
from explorer.reading.names import named_like
from explorer.reading.text import Text, as_text, text_of

SAMPLE_ROWS = 5000
SHOWN_ROWS = 8
PIECE_ROWS = 1 << 18
ID = "id"
LABEL = "name"
SECOND = "second side"  # the column of a two-mode graph's `vertices` that tells their side


@dataclass(frozen=True)
class Piece:
    """Consecutive data rows. A column is cut out only when it is asked for."""

    place: str  # "calls.csv, line", which a row's number completes
    lines: IntegerArray
    column: Callable[[int], pa.Array]  # text, or numbers or times where the format has types
    overfull: IntegerArray = field(default_factory=lambda: np.empty(0, np.int64))  # row indices
    ignored: int = 0  # comments, repeated headers and a total
    fraction: float | None = None  # of the table that is read after this piece
    grid: Any = None  # of text and workbooks: the cells row by row, however many a row has

    def __len__(self) -> int:
        return len(self.lines)

    def text(self, column: int) -> Text:
        return as_text(self.column(column))

    def at(self, row: int) -> str:
        return f"{self.place} {self.lines[row]}"

    def take(self, rows: IntegerArray) -> "Piece":
        """The given rows, which may repeat."""
        overfull = np.flatnonzero(np.isin(rows, self.overfull))
        grid = None if self.grid is None else self.grid.where(rows)

        def column(index: int) -> pa.Array:
            return self.column(index).take(rows) if grid is None else grid.column(index)

        return replace(self, lines=self.lines[rows], column=column, overfull=overfull, grid=grid)

    def without(self, rows: IntegerArray) -> "Piece":
        kept = self.take(np.delete(np.arange(len(self)), rows))
        return replace(kept, ignored=self.ignored + len(rows))


Part = Callable[[], Piece]  # the work of making a piece, for a thread or a cluster's worker


@dataclass(frozen=True)
class Table:
    name: str
    format: str
    columns: tuple[str, ...]
    sample: tuple[Text, ...]  # the first rows, by column
    parts: Callable[[], Iterable[Part]]
    named: bool = True  # whether the column names are the input's own
    vertices: pd.DataFrame | None = None  # of a graph file: `id`, then attributes
    point_is_decimal: bool = True  # False where "1.250" may well be a whole number
    times_fourth: bool = False  # as in KONECT files, whatever the numbers look like
    notes: tuple[str, ...] = ()
    directed: bool | None = None  # None where the format does not say
    sides: tuple[str, str] | None = None  # of a two-mode network: the sources' and the targets'
    until: int | None = None  # the column in which the intervals end, if rows last for a time
    since: int | None = None  # the column in which they begin. A null is an open bound.
    continues: int | None = None  # the column that marks a further spell of the edge above
    stated: dict[str, str] = field(default_factory=dict)  # the options that its format settles
    encoding: Callable[[], str | None] = lambda: None  # known once it is read; None for Unicode

    @property
    def head(self) -> Piece:
        """The first rows."""
        return Piece(
            f"{self.name}, row", np.arange(len(self.sample[0])) + 1, self.sample.__getitem__
        )

    def pieces(self) -> Iterator[Piece]:
        return (part() for part in self.parts())

    def first_rows(self, count: int) -> tuple[tuple[str, ...], ...]:
        return tuple(zip(*(cells[:count].to_pylist() for cells in self.sample), strict=True))


@dataclass(frozen=True)
class Sheet:
    """A table that is not opened yet: a whole file, or one named part of a file."""

    file: str
    name: str | None
    open: Callable[[ReadOptions], Table]
    left_out: str = ""  # why it is passed over, as a README is

    @property
    def title(self) -> str:
        return self.title_of(self.file, self.name)

    @staticmethod
    def title_of(file: str, name: str | None) -> str:
        return file if name is None else f'{file}, sheet "{name}"'


def numbered_columns(count: int) -> tuple[str, ...]:
    return tuple(f"column {number + 1}" for number in range(count))


def column_names(header: Sequence[object]) -> tuple[str, ...]:
    """Names that are trimmed, distinct and never empty."""
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = " ".join(str(cell).split()) or f"column {number}"
        while name in names:
            name = f"{name} ({number})"
        names[name] = None
    return tuple(names)


def typed_piece(
    place: str, rows: pa.Table, lines: int | IntegerArray = 1, fraction: float | None = None
) -> Piece:
    """`lines` are the rows' numbers, or the first of them."""
    lines = np.arange(lines, lines + len(rows)) if isinstance(lines, int) else lines
    return Piece(place, lines, lambda index: _plain(rows.column(index)), fraction=fraction)


def sample_of(piece: Piece, width: int) -> tuple[Text, ...]:
    return tuple(as_text(piece.column(index)[:SAMPLE_ROWS]) for index in range(width))


def typed_table(
    name: str,
    format: str,
    rows: pa.Table,
    vertices: pd.DataFrame | None = None,
    origin: tuple[str, IntegerArray] | None = None,
) -> Table:
    """A table that is in memory already. With `vertices` it is a graph, and its rows edges."""
    place, lines = origin or (
        f"{name}, {'row' if vertices is None else 'edge'}",
        np.arange(1, len(rows) + 1),
    )

    def parts() -> Iterator[Part]:
        for start in range(0, len(rows), PIECE_ROWS):
            end = min(start + PIECE_ROWS, len(rows))
            own = rows[start:end].take(np.arange(end - start))  # a slice would be pickled whole
            yield partial(typed_piece, place, own, lines[start:end], end / len(rows))

    sample = sample_of(typed_piece(place, rows[:SAMPLE_ROWS]), rows.num_columns)
    return Table(name, format, column_names(rows.column_names), sample, parts, vertices=vertices)


def labelled(ids: Any, attributes: pd.DataFrame, label: str | None = None) -> pd.DataFrame:
    """Ids beside their attributes. The column `label`, or one named like it, becomes `name`."""
    titles = list(attributes.columns)
    if label is None:
        label = next((titles[column] for column in named_like("label", titles)), None)
    names = attributes[label].astype("str") if label in titles else None
    attributes = attributes.drop(columns=[label], errors="ignore")
    attributes = attributes.rename(columns={each: f"{each} (attribute)" for each in (ID, LABEL)})
    if names is not None:
        attributes.insert(0, LABEL, names)
    attributes.insert(0, ID, pd.array(ids, dtype="str"))
    return attributes


def _plain(chunks: pa.ChunkedArray) -> pa.Array:
    """Numbers, times and durations keep their type; all else becomes trimmed text."""
    column, kind = chunks.combine_chunks(), chunks.type
    if pa.types.is_dictionary(kind):
        return _plain(pa.chunked_array([column.dictionary_decode()]))
    if pa.types.is_floating(kind):
        return pc.if_else(pc.is_nan(column), None, column)
    if pa.types.is_decimal(kind):  # databases keep ids so, and 71.00 is the id 71
        return pc.replace_substring_regex(as_text(column), r"\.0+$|^(0)E-\d+$", r"\1")
    if pa.types.is_integer(kind) or pa.types.is_timestamp(kind) or pa.types.is_duration(kind):
        return column
    try:
        return pc.utf8_trim_whitespace(as_text(column))
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):  # lists, structs and raw bytes
        return text_of("" if value is None else str(value) for value in column.to_pylist())


class NoEdges(InputError):
    """Among other files, one that raises this is merely left out."""


def no_edges(name: str) -> InputError:
    return NoEdges(f"{name}: there are no edges. An edge is a row that names two vertices.")
