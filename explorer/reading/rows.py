"""Reading a table by its schema, piece by piece."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.core.arrays import BoolArray, FloatArray, IntegerArray
from explorer.core.errors import InputError, Reading
from explorer.reading.ids import MISSING, canonical, phone_endings, without_tags
from explorer.reading.lists import one_value_per_row, stacked
from explorer.reading.names import INCOMING
from explorer.reading.numbering import HashArray, hashes
from explorer.reading.numbers import NumberFormat, bare_numbers, currency_of
from explorer.reading.schema import Schema
from explorer.reading.sharing import LARGEST_GROUP
from explorer.reading.table import Piece
from explorer.reading.text import Text, as_text, floats, holds, is_blank, matches, text_of
from explorer.reading.times import DAY, parse_times
from explorer.reading.weighing import CROWDED, DAMAGED, EMPTY, FURTHER_SPELL, scrambled

_ROUNDED_BY_EXCEL = r"\d(?:[.,]\d+)?E\+\d{2,3}"
_OPEN = rf"|-|-?inf(?:inity)?|present|now|current|ongoing|{MISSING}"
Drops = dict[str, IntegerArray]  # by reason, the rows to skip


@dataclass(frozen=True)
class Values:
    """What a piece's rows hold beside their ends; NaN stands for a value that is unreadable."""

    lines: IntegerArray
    time: FloatArray | None
    until: FloatArray | None
    numbers: dict[str, FloatArray]
    faults: dict[str, InputError]  # by column: raised if it is chosen as the weight
    time_fault: InputError | None  # raised if a period is chosen
    dropped: Drops
    written: dict[str, Text]  # the cells of the columns that are kept

    def __len__(self) -> int:
        return len(self.lines)


@dataclass(frozen=True)
class RowReader:
    """All that a worker must know to read any piece of one table."""

    name: str
    schema: Schema
    skip_bad_rows: bool
    largest_group: int | None = None
    period: str | None = None  # like rows of different periods are not identical
    kept: dict[str, int] = field(default_factory=dict)  # the columns to keep as they are written

    def rows(self, part: Callable[[], Piece]) -> Piece:
        """A piece without footers and totals, and with one party at each end of a row."""
        schema = self.schema
        piece = schema.strays.records(part()) if schema.strays else part()
        piece = replace(piece, column=cache(piece.column))
        for end in (schema.source, schema.target):
            if len(end) > 1:
                piece = stacked(piece, end, [self._ids(piece, column) for column in end])
        for column, separator in schema.lists.items():
            piece = one_value_per_row(piece, column, separator)
        return piece

    def ends(self, piece: Piece) -> tuple[Text, Text, Drops]:
        """The ids at both ends, and the rows that cannot be used. A damaged one has no ids."""
        schema = self.schema
        source, target = (
            self._ids(piece, end[0]) if end else pa.repeat(text_of([other])[0], len(piece))
            for end, other in ((schema.source, schema.owner or ""), (schema.target, ""))
        )
        if "direction" in schema.roles and schema.target:
            said = piece.text(schema.roles["direction"]).dictionary_encode()
            turned = matches(said.dictionary, INCOMING)[said.indices.to_numpy()]
            source, target = pc.if_else(turned, target, source), pc.if_else(turned, source, target)
        dropped = {DAMAGED: self._damaged(piece, source, target)}
        if len(dropped[DAMAGED]):
            intact = np.ones(len(piece), np.bool_)
            intact[dropped[DAMAGED]] = False
            source, target = (pc.if_else(intact, end, "") for end in (source, target))
        dropped[EMPTY] = np.flatnonzero(is_blank(source) | (is_blank(target) & bool(schema.target)))
        if schema.lists and schema.target:
            sizes = np.diff(np.flatnonzero(np.diff(piece.lines, prepend=-1, append=-1)))
            is_crowded = sizes > (self.largest_group or LARGEST_GROUP)
            dropped[CROWDED] = np.flatnonzero(np.repeat(is_crowded, sizes))
        return source, target, dropped

    def values(self, piece: Piece, dropped: Drops) -> Values:
        strict = np.full(len(piece), not self.skip_bad_rows)  # where a bad value is a fault
        for indices in dropped.values():
            strict[indices] = False
        numbers, faults = {}, dict[str, InputError]()
        for name, spelling in self.schema.numbers.items():
            numbers[name], fault = self._numbers(piece, spelling, strict)
            if fault:
                faults[name] = fault.place(self.name)
        time, until, time_fault = self._times(piece, strict) if self.schema.time else (None,) * 3
        if "continues" in self.schema.roles:
            further = np.flatnonzero(~is_blank(piece.text(self.schema.roles["continues"])))
            dropped = dropped | {FURTHER_SPELL: further}
        written = {name: piece.text(column) for name, column in self.kept.items()}
        return Values(piece.lines, time, until, numbers, faults, time_fault, dropped, written)

    def fingerprints(self, piece: Piece) -> HashArray:
        """A hash of each row's cells. The ends come first, wherever a file has them."""
        state = np.zeros(len(piece), np.uint64)
        state += hashes(text_of([f"{self.schema.owner} {self.period}"]))[0]
        for column in dict.fromkeys([*self.schema.ends, *range(len(self.schema.columns))]):
            hashes(piece.text(column), state)
        return state

    def events(self, piece: Piece, by_endings: bool) -> HashArray:
        """A hash of each row's ends, second and number; 0 for a row without a time of day."""
        state = np.zeros(len(piece), np.uint64)
        if not self.schema.time:
            return state
        source, target, _ = self.ends(piece)
        values = self.values(piece, {})
        assert values.time is not None
        things = [piece.text(column) for column in self.schema.shared]
        for ids in (without_tags(source), without_tags(target), *things):
            hashes(
                canonical(phone_endings(ids) if by_endings else ids, self.schema.has_phones), state
            )
        sizes = [np.abs(numbers).round(2) for numbers in values.numbers.values()]
        for numbers in (np.floor(values.time), *sizes):
            bits = np.nan_to_num(numbers + 0.0, nan=-1.0).view(np.int64)
            state = scrambled(state.view(np.int64) ^ bits).view(np.uint64)
        is_timed = np.isfinite(values.time) & ~is_blank(source)
        is_timed &= ~is_blank(target) | bool(things)
        if "duration" not in self.schema.roles:  # two payments on one day may well be alike
            is_timed &= np.nan_to_num(values.time, posinf=0, neginf=0) % DAY > 0
        return state * is_timed

    def _ids(self, piece: Piece, column: int) -> Text:
        return id_text(piece, column, self.schema.columns[column])

    def _damaged(self, piece: Piece, source: Text, target: Text) -> IntegerArray:
        damaged = piece.overfull
        if len(damaged) and not self.skip_bad_rows:
            raise _skippable(
                f"{piece.at(damaged[0])}: the row has more cells than the "
                f"{len(self.schema.columns)} columns. Put quotes around a cell that holds the "
                "separator"
            )
        for ids in (source, target) if not self.schema.declares_ids else ():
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
        self, piece: Piece, spelling: NumberFormat, strict: BoolArray
    ) -> tuple[FloatArray, InputError | None]:
        title = self.schema.columns[spelling.column]
        try:
            values = numbers_in(piece, spelling, title)
        except InputError as question:
            return np.full(len(piece), np.nan), question
        bad = strict & ~(np.isfinite(values) & (values >= 0))
        if not bad.any():
            return values, None
        row = int(bad.argmax())
        cell, value = piece.text(spelling.column)[row].as_py()[:80], values[row]
        cause = "negative" if value < 0 else "infinite" if value > 0 else "not a number"
        if spelling.currency and currency_of(text_of([cell])) not in (None, spelling.currency):
            cause = f"in another currency than {spelling.currency}"
        return values, _skippable(
            f'{piece.at(row)}: the weight "{cell}" in column "{title}" is '
            f"{cause if cell else 'blank'}. Weigh by the count of rows"
        )

    def _times(
        self, piece: Piece, strict: BoolArray
    ) -> tuple[FloatArray, FloatArray | None, InputError | None]:
        schema, until = self.schema, None
        assert schema.time
        dates = schema.dates(piece)
        clocks = piece.text(schema.roles["time_of_day"]) if "time_of_day" in schema.roles else None
        time = parse_times(dates, clocks, schema.time)
        if "end_time" in schema.roles:  # a period may be open at either end
            ends = piece.column(schema.roles["end_time"])
            until = parse_times(ends, None, schema.time)
            time[matches(as_text(dates), _OPEN)], until[matches(as_text(ends), _OPEN)] = (
                -np.inf,
                np.inf,
            )
            time[np.isnan(until)] = np.nan
        bad = strict & np.isnan(time)
        if not bad.any():
            return time, until, None
        row, columns = int(bad.argmax()), schema.time_columns
        cell = " ".join(piece.text(column)[row].as_py()[:80] for column in columns)
        example = "2031-03-01 09:00" + "+01:00" * (schema.time.in_utc and not schema.time.zone)
        fault = _skippable(
            f'{piece.at(row)}: the time "{cell}" in column "{schema.columns[columns[0]]}" '
            f"cannot be read. Write it like {example}"
        )
        return time, until, fault.place(self.name)


def _skippable(message: str) -> InputError:
    """An error whose remedy goes on with the choice of skipping such rows."""
    skip = Reading("Skip and count such rows", {"skip_bad_rows": True})
    return InputError(f"{message}, or skip such rows.", "skip_bad_rows", ("true",), [skip])


def numbers_in(piece: Piece, spelling: NumberFormat, title: str) -> FloatArray:
    """A column's values, or a question if one of them depends on an unknown decimal mark."""
    values, is_doubtful = spelling.parse(piece.column(spelling.column))
    if not is_doubtful.any():
        return values
    row = int(is_doubtful.argmax())
    cell = bare_numbers(piece.text(spelling.column)[row : row + 1])[0].as_py()
    large, small = cell[:-4] + cell[-3:], f"{float(cell.replace(',', '.')):g}"
    raise InputError(
        f'{piece.at(row)}: "{cell}" in column "{title}" may mean {large} or {small}. '
        "Which is the decimal mark?",
        "decimal",
        (".", ","),
        [
            Reading(f"It means {small if mark in cell else large}", {"decimal": mark})
            for mark in ".,"
        ],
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
