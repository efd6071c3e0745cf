"""The plan by which a table is read, and what it takes from each piece."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.core.arrays import BoolArray, FloatArray, IntegerArray
from explorer.core.errors import InputError, Reading, about
from explorer.core.options import ReadOptions
from explorer.reading.ids import phone_endings, without_tags
from explorer.reading.kinds import FLAG
from explorer.reading.lists import one_party_per_row
from explorer.reading.names import INCOMING
from explorer.reading.numbering import HashArray, hashes
from explorer.reading.numbers import (
    CURRENCY,
    currency_of,
    decimal_mark,
    flags_as_digits,
    holds_durations,
    is_numeric,
    parse_numbers,
    piece_mark,
)
from explorer.reading.roles import Roles
from explorer.reading.strays import StrayTest
from explorer.reading.table import Piece, Table
from explorer.reading.text import Text, as_text, floats, holds, is_blank, is_text, matches, text_of
from explorer.reading.times import (
    DAY,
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
from explorer.reading.weighing import FURTHER_SPELL, scrambled

_ROUNDED_BY_EXCEL = r"\d(?:[.,]\d+)?E\+\d{2,3}"


@dataclass(frozen=True)
class Values:
    """What a piece's rows hold beside their ends; NaN stands for a value that is unreadable."""

    lines: IntegerArray
    time: FloatArray | None
    until: FloatArray | None
    numbers: dict[str, FloatArray]
    faults: dict[str, InputError]  # by column: raised if it is chosen as the weight
    time_fault: InputError | None  # raised if a period is chosen
    dropped: dict[str, IntegerArray]  # by reason, the rows to skip whatever is chosen
    written: dict[str, Text]  # the cells of the columns that are kept

    def __len__(self) -> int:
        return len(self.lines)


@dataclass(frozen=True)
class NumberColumn:
    """How one column's numbers are written."""

    index: int
    mark: str | None
    holds_durations: bool
    holds_flags: bool  # yes and no, which weigh 1 and 0
    currency: str | None  # the sign that is passed over; any other makes a cell unreadable
    factor: float = 1.0  # which brings the files' durations to one unit


@dataclass(frozen=True)
class Plan:
    """All that a worker must know to read any piece of one table."""

    name: str
    columns: tuple[str, ...]
    roles: Roles
    numbers: dict[str, NumberColumn]  # the columns to parse
    point_is_decimal: bool
    skip_bad_rows: bool
    checks_ids: bool
    strays: StrayTest | None = None
    reads_time: bool = False
    date_order: str | None = None
    axis: Axis | None = None  # where times are numbers
    calendar: bool = False
    in_utc: bool = False
    until: int | None = None
    continues: int | None = None
    kept: dict[str, int] = field(default_factory=dict)  # the columns to keep as they are written

    def rows(self, part: Callable[[], Piece]) -> Piece:
        """A piece without footers and totals, and with one party at each end of a row."""
        piece = self.strays.records(part()) if self.strays else part()
        piece = replace(piece, column=cache(piece.column))
        for column, separator in self.roles.lists.items():
            piece = one_party_per_row(piece, column, separator)
        return piece

    def ends(self, piece: Piece) -> tuple[Text, Text, IntegerArray]:
        """The ids at both ends, and the damaged rows, whose ends are left empty."""
        ends = [id_text(piece, column, self.columns[column]) for column in self.roles.ends]
        if self.roles.owner is not None:
            ends.insert(0, pa.repeat(text_of([self.roles.owner])[0], len(piece)))
        source, target = ends
        if self.roles.direction is not None:
            said = piece.text(self.roles.direction).dictionary_encode()
            turned = matches(said.dictionary, INCOMING)[said.indices.to_numpy()]
            source, target = pc.if_else(turned, target, source), pc.if_else(turned, source, target)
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
        faults = {name: fault.place(self.name) for name, (_, fault) in parsed.items() if fault}
        time, until, time_fault = None, None, None
        if self.reads_time and self.until is not None:
            time = self._bounds(piece, self.roles.time, -np.inf)
            until = self._bounds(piece, self.until, np.inf)
        elif self.reads_time:
            time, time_fault = self._times(piece, strict)
        if self.continues is not None:
            further = np.flatnonzero(~is_blank(piece.text(self.continues)))
            dropped = dropped | {FURTHER_SPELL: further}
        written = {name: piece.text(column) for name, column in self.kept.items()}
        return Values(piece.lines, time, until, numbers, faults, time_fault, dropped, written)

    def fingerprints(self, piece: Piece) -> HashArray:
        """A hash of each row's cells. The ends come first, wherever a file has them."""
        state = np.zeros(len(piece), np.uint64)
        if self.roles.owner is not None:
            state += hashes(text_of([self.roles.owner]))[0]
        for column in dict.fromkeys([*self.roles.ends, *range(len(self.columns))]):
            hashes(piece.text(column), state)
        return state

    def events(self, piece: Piece, by_endings: bool) -> HashArray:
        """A hash of each row's ends, second and number; 0 for a row without a time of day."""
        if not self.reads_time:
            return np.zeros(len(piece), np.uint64)
        source, target, _ = self.ends(piece)
        values = self.values(piece, {})
        assert values.time is not None
        state = np.zeros(len(piece), np.uint64)
        for end in map(without_tags, (source, target)):
            hashes(phone_endings(end) if by_endings else end, state)
        sizes = [np.abs(numbers).round(2) for numbers in values.numbers.values()]
        for numbers in (np.floor(values.time), *sizes):
            bits = np.nan_to_num(numbers + 0.0, nan=-1.0).view(np.int64)
            state = scrambled(state.view(np.int64) ^ bits).view(np.uint64)
        is_timed = np.isfinite(values.time) & ~is_blank(source) & ~is_blank(target)
        if self.roles.duration is None:  # two payments on one day may well be alike
            is_timed &= np.nan_to_num(values.time, posinf=0, neginf=0) % DAY > 0
        return state * is_timed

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
        column = self.numbers[name]
        cells, title = piece.column(column.index), self.columns[column.index]
        if column.holds_flags and is_text(cells):
            cells = flags_as_digits(cells)
        try:
            mark = column.mark or piece_mark(piece, cells, title, self.point_is_decimal)
        except InputError as question:
            return np.full(len(piece), np.nan), question
        currency = rf"\s?{re.escape(column.currency)}\s?" if column.currency else CURRENCY
        values = parse_numbers(cells, mark, column.holds_durations, currency)
        if column.factor != 1 and not pa.types.is_duration(cells.type):
            values *= np.where(matches(as_text(cells), r"[\d.,\s]+"), column.factor, 1)
        bad = strict & ~(np.isfinite(values) & (values >= 0))
        if not bad.any():
            return values, None
        row = int(bad.argmax())
        cell, value = as_text(cells[row : row + 1])[0].as_py()[:80], values[row]
        cause = "negative" if value < 0 else "infinite" if value > 0 else "not a number"
        if column.currency and currency_of(text_of([cell])) not in (None, column.currency):
            cause = f"in another currency than {column.currency}"
        return values, _skippable(
            f'{piece.at(row)}: the weight "{cell}" in column "{title}" is '
            f"{cause if cell else 'blank'}. Weigh by the count of rows"
        )

    def _bounds(self, piece: Piece, column: int | None, if_open: float) -> FloatArray:
        assert column is not None
        cells = piece.column(column)
        times = parse_dates(cells, None) if self.calendar else floats(cells)
        return np.where(np.isnan(times), if_open, times)

    def _times(self, piece: Piece, strict: BoolArray) -> tuple[FloatArray, InputError | None]:
        assert self.roles.time is not None
        cells = piece.column(self.roles.time)
        if self.axis:
            is_comma = is_text(cells) and holds(cells, b",")
            time = self.axis.times(parse_numbers(cells, "," if is_comma else "."))
        else:
            time = parse_dates(cells, self.date_order, self.in_utc)
        if self.roles.clock is not None:
            clocks = piece.text(self.roles.clock)
            time = time + np.where(is_blank(clocks), 0, parse_clocks(clocks, self.in_utc))
        time[np.abs(time) >= (LAST_MOMENT if self.calendar else np.inf)] = np.nan
        bad = strict & np.isnan(time)
        if not bad.any():
            return time, None
        row = int(bad.argmax())
        columns = [column for column in (self.roles.time, self.roles.clock) if column is not None]
        cell = " ".join(piece.text(column)[row].as_py()[:80] for column in columns)
        return time, _skippable(
            f'{piece.at(row)}: the time "{cell}" in column "{self.columns[self.roles.time]}" '
            "cannot be read. Write it like 2031-03-01 09:00"
        ).place(self.name)


def _skippable(message: str) -> InputError:
    """An error whose remedy goes on with the choice of skipping such rows."""
    skip = Reading("Skip and count such rows", {"skip_bad_rows": True})
    return InputError(f"{message}, or skip such rows.", "skip_bad_rows", ("true",), [skip])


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
    plan = Plan(
        table.name,
        table.columns,
        roles,
        {name: _number_column(table, roles, index, options) for name, index in numbers.items()},
        table.point_is_decimal,
        options.skip_bad_rows,
        checks_ids=table.vertices is None,
        until=table.until,
        continues=table.continues,
    )
    if not with_time or roles.time is None:
        return plan
    sample = table.sample[roles.time]
    if table.until is not None:
        calendar = is_dated(sample) or is_dated(table.sample[table.until])
        return replace(plan, reads_time=True, calendar=calendar)
    if is_dated(sample):
        with about(table.name):
            order = date_order(table, roles.time, options.date_order)
        in_utc = has_zones(sample if roles.clock is None else table.sample[roles.clock])
        return replace(plan, reads_time=True, date_order=order, calendar=True, in_utc=in_utc)
    epoch = epoch_axis(sample)
    axis = epoch or spreadsheet_axis(sample, table.columns[roles.time])
    return replace(
        plan, reads_time=True, axis=axis or Axis(), calendar=axis is not None, in_utc=bool(epoch)
    )


def _number_column(table: Table, roles: Roles, index: int, options: ReadOptions) -> NumberColumn:
    sample = table.sample[index]
    is_duration = index == roles.duration or holds_durations(sample)
    is_flags = bool(matches(sample, FLAG).all()) and not is_numeric(sample)
    mark = decimal_mark(table, index, options.decimal)
    return NumberColumn(index, mark, is_duration, is_flags, currency_of(sample))
