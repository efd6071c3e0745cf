"""The plan by which a table is read, and what it takes from each piece."""

from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.arrays import BoolArray, FloatArray, IntegerArray
from explorer.errors import InputError
from explorer.options import ReadOptions
from explorer.reading.numbering import HashArray, hashes
from explorer.reading.numbers import decimal_mark, parse_numbers, piece_mark
from explorer.reading.roles import Roles
from explorer.reading.table import Piece, Table
from explorer.reading.text import Text, as_text, floats, holds, is_text, matches
from explorer.reading.times import (
    LAST_MOMENT,
    Axis,
    date_order,
    epoch_axis,
    has_zones,
    is_dated,
    parse_clocks,
    parse_dates,
    spreadsheet_axis,
)

_ROUNDED_BY_EXCEL = r"\d(?:[.,]\d+)?E\+\d{2,3}"


@dataclass(frozen=True)
class Values:
    """What a piece's rows hold beside their ends; NaN stands for a value that is unreadable."""

    lines: IntegerArray
    time: FloatArray | None
    numbers: dict[str, FloatArray]
    faults: dict[str, InputError]  # by column: raised if it is chosen as the weight
    time_fault: InputError | None  # raised if a period is chosen
    dropped: dict[str, IntegerArray]  # by reason, the rows to skip whatever is chosen
    written: dict[str, Text]  # the cells of the columns that are kept

    def __len__(self) -> int:
        return len(self.lines)


@dataclass(frozen=True)
class Plan:
    """All that a worker must know to read any piece of one table."""

    columns: tuple[str, ...]
    roles: Roles
    numbers: dict[str, int]  # the columns to parse
    marks: dict[str, str | None]
    point_is_decimal: bool
    skip_bad_rows: bool
    checks_ids: bool
    reads_time: bool = False
    date_order: str | None = None
    axis: Axis | None = None  # where times are numbers
    calendar: bool = False
    in_utc: bool = False
    kept: dict[str, int] = field(default_factory=dict)  # the columns to keep as they are written

    def ends(self, piece: Piece) -> tuple[Text, Text, IntegerArray]:
        """The ids at both ends, and the damaged rows, whose ends are left empty."""
        columns = self.roles.source, self.roles.target
        source, target = (id_text(piece, column, self.columns[column]) for column in columns)
        damaged = self._damaged(piece, source, target)
        if len(damaged):
            intact = np.ones(len(piece), np.bool_)
            intact[damaged] = False
            source, target = (pc.if_else(intact, end, "") for end in (source, target))
        return source, target, damaged

    def values(self, piece: Piece, dropped: dict[str, IntegerArray]) -> Values:
        strict = np.full(len(piece), not self.skip_bad_rows)  # where a bad value is a fault
        for indices in dropped.values():
            strict[indices] = False
        parsed = {name: self._numbers(piece, name, strict) for name in self.numbers}
        numbers = {name: values for name, (values, _) in parsed.items()}
        faults = {name: fault for name, (_, fault) in parsed.items() if fault}
        time, time_fault = self._times(piece, strict) if self.reads_time else (None, None)
        written = {name: piece.text(column) for name, column in self.kept.items()}
        return Values(piece.lines, time, numbers, faults, time_fault, dropped, written)

    def fingerprints(self, piece: Piece) -> HashArray:
        """A hash of each row's cells. The ends come first, wherever a file has them."""
        state = np.zeros(len(piece), np.uint64)
        ends = self.roles.source, self.roles.target
        for column in dict.fromkeys([*ends, *range(len(self.columns))]):
            hashes(piece.text(column), state)
        return state

    def _damaged(self, piece: Piece, source: Text, target: Text) -> IntegerArray:
        damaged = piece.overfull
        if len(damaged) and not self.skip_bad_rows:
            raise _skippable(
                f"{piece.at(damaged[0])}: the row has more cells than the {len(self.columns)} "
                "columns. Put quotes around a cell that holds the separator"
            )
        for ids in (source, target) if self.checks_ids else ():
            if holds(ids, b"E+", b"e+"):
                rounded = np.flatnonzero(matches(ids, _ROUNDED_BY_EXCEL))
                if len(rounded) and not self.skip_bad_rows:
                    raise _skippable(
                        f'{piece.at(rounded[0])}: the id "{ids[rounded[0]]}" has lost its digits, '
                        "as long numbers do in Excel, so different ids may have merged. Export "
                        "again with the column formatted as text"
                    )
                damaged = np.union1d(damaged, rounded)
        return damaged

    def _numbers(
        self, piece: Piece, name: str, strict: BoolArray
    ) -> tuple[FloatArray, InputError | None]:
        cells, title = piece.column(self.numbers[name]), self.columns[self.numbers[name]]
        try:
            mark = self.marks[name] or piece_mark(piece, cells, title, self.point_is_decimal)
        except InputError as question:
            return np.full(len(piece), np.nan), question
        values = parse_numbers(cells, mark)
        bad = strict & ~(np.isfinite(values) & (values >= 0))
        if not bad.any():
            return values, None
        row = int(bad.argmax())
        cell, value = as_text(cells[row : row + 1])[0].as_py()[:80], values[row]
        cause = "negative" if value < 0 else "infinite" if value > 0 else "not a number"
        return values, _skippable(
            f'{piece.at(row)}: the weight "{cell}" in column "{title}" is '
            f"{cause if cell else 'blank'}. Count the rows (--weight count)"
        )

    def _times(self, piece: Piece, strict: BoolArray) -> tuple[FloatArray, InputError | None]:
        assert self.roles.time is not None
        cells = piece.column(self.roles.time)
        if self.axis:
            is_comma = is_text(cells) and holds(cells, b",")
            time = self.axis.times(parse_numbers(cells, "," if is_comma else "."))
        else:
            time = parse_dates(cells, self.date_order)
        if self.roles.clock is not None:
            time = time + np.nan_to_num(parse_clocks(piece.text(self.roles.clock)))
        time[np.abs(time) >= (LAST_MOMENT if self.calendar else np.inf)] = np.nan
        bad = strict & np.isnan(time)
        if not bad.any():
            return time, None
        row = int(bad.argmax())
        return time, _skippable(
            f'{piece.at(row)}: the time "{as_text(cells)[row].as_py()[:80]}" in column '
            f'"{self.columns[self.roles.time]}" cannot be read. Write it like 2031-03-01 09:00'
        )


def _skippable(message: str) -> InputError:
    """An error whose remedy goes on with the choice of skipping such rows."""
    return InputError(
        f"{message}, or skip such rows (--skip-bad-rows).", "skip_bad_rows", ("true",)
    )


def id_text(piece: Piece, column: int, name: str) -> Text:
    """A column of ids as text; floats that are whole numbers are written as such."""
    cells = piece.column(column)
    if pa.types.is_floating(cells.type):
        values = np.nan_to_num(floats(cells))
        exact_below = 2.0 ** (np.finfo(cells.type.to_pandas_dtype()).nmant + 1)
        if (rounded := np.abs(values) >= exact_below).any():
            row = int(rounded.argmax())
            raise InputError(
                f'{piece.at(row)}: the id {values[row]:g} in column "{name}" has lost its digits '
                "as a floating-point number. Keep the ids as text."
            )
        if (values == np.floor(values)).all():
            cells = cells.cast(pa.int64())
    return as_text(cells)


def make_plan(
    table: Table, roles: Roles, options: ReadOptions, numbers: dict[str, int], with_time: bool
) -> Plan:
    marks = {name: options.decimal or decimal_mark(table, numbers[name]) for name in numbers}
    plan = Plan(
        table.columns,
        roles,
        numbers,
        marks,
        table.point_is_decimal,
        options.skip_bad_rows,
        checks_ids=table.vertices is None,
    )
    if not with_time or roles.time is None:
        return plan
    sample = table.sample[roles.time]
    if is_dated(sample):
        order = options.date_order or date_order(table, roles.time)
        in_utc = has_zones(sample)
        return replace(plan, reads_time=True, date_order=order, calendar=True, in_utc=in_utc)
    epoch = epoch_axis(sample)
    axis, plan = (
        epoch or spreadsheet_axis(sample, table.columns[roles.time]),
        replace(plan, in_utc=bool(epoch)),
    )
    return replace(plan, reads_time=True, axis=axis or Axis(), calendar=axis is not None)
