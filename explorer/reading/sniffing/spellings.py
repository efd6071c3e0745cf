"""How a table writes its numbers and times. A doubt is settled by any row, or else by the user."""

import re
from datetime import UTC, datetime, timedelta
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.core.arrays import FloatArray
from explorer.core.errors import InputError, Reading
from explorer.core.options import ReadOptions
from explorer.reading.names import has_word
from explorer.reading.numbers import (
    FLAG,
    NumberFormat,
    bare_numbers,
    currency_of,
    holds_durations,
    is_numeric,
    parse_numbers,
    spelling,
)
from explorer.reading.schema import Schema
from explorer.reading.table import Table
from explorer.reading.text import Text, filled, half_of, holds, is_text, matches
from explorer.reading.times import DAY, Axis, Moments, TimeFormat, clock_moments, is_dated, moments

_RECENT = (3e8, 4.2e9)  # 1979 to 2103
_ORDERS = {"dmy": "The day is first", "mdy": "The month is first", "ymd": "The year is first"}
_OFFSET = r"(?i)(?:utc|gmt) ?([-+−–]) ?(\d+(?:[:.,]\d+)?)"
# The minutes that zones have, also as fractions of an hour: India's is +5.5.
_MINUTES = {"": "00", "0": "00", "00": "00", "5": "30", "30": "30", "45": "45", "75": "45"}
_UNITS = {
    "ms millis.* msec": 0.001,
    "min minut.* мин 分钟": 60.0,
    "h hr hour std stunden": 3600.0,
}


def number_format(
    table: Table, column: int, decimal: str | None, is_duration: bool = False
) -> NumberFormat:
    sample = table.sample[column]
    return NumberFormat(
        column,
        _decimal_mark(table, column, decimal),
        table.point_is_decimal,
        holds_durations=is_duration or holds_durations(sample),
        holds_flags=bool(matches(sample, FLAG).all()) and not is_numeric(sample),
        currency=currency_of(sample),
    )


def seconds_per_unit(name: str) -> float:
    """The unit in a column's name, as in "Duration (min)"."""
    if has_word(name, "s sec second ss"):  # also in "h:mm:ss"
        return 1.0
    return next((unit for like, unit in _UNITS.items() if has_word(name, like)), 1.0)


def _decimal_mark(table: Table, column: int, given: str | None) -> str | None:
    """The mark of a column whose first rows use one, from the first cell that leaves no doubt."""
    sample = table.sample[column]
    if given:  # perhaps for several files, so it yields if only the other reads all first rows
        cells, other = bare_numbers(filled(sample)), "," if given == "." else "."
        is_refuted = matches(cells, spelling(other)).all() > matches(cells, spelling(given)).all()
        return other if is_refuted else given
    if not holds(sample, b".", b","):
        return None
    for piece in chain([table.head], table.pieces()):
        if not is_text(cells := piece.column(column)):
            return "."
        distinct = bare_numbers(cells.unique())
        point, comma = (matches(distinct, spelling(mark)).sum() for mark in ".,")
        if point != comma:
            return "." if point > comma else ","
    return "." if table.point_is_decimal and holds(sample, b"$", "£".encode()) else None


def time_format(table: Table, schema: Schema, options: ReadOptions) -> TimeFormat:
    roles, head = schema.roles, table.head
    sample = schema.dates(head)
    if "end_time" in roles:
        sample = pa.concat_arrays([sample, head.text(roles["end_time"])])
    names = " ".join(table.columns[column] for column in schema.time_columns)
    order, axis, digits = None, None, 0
    if is_dated(sample):
        order = "ymd" if "time" not in roles else _date_order(table, schema, options.date_order)
    elif epoch := epoch_axis(sample):
        return TimeFormat(axis=epoch, in_utc=True, zone="UTC")
    elif not (axis := _spreadsheet_axis(sample, names)):
        return TimeFormat(axis=Axis(), calendar=False)
    zone = options.time_zone or _zone_in(names)

    def first_moments(in_utc: bool) -> Moments:
        if "time_of_day" in roles:
            return clock_moments(head.text(roles["time_of_day"]), digits, in_utc)
        return moments(sample, order, in_utc)

    if "time_of_day" in roles:
        digits = _clock_digits(head.text(roles["time_of_day"]))
    in_utc = bool(zone) or bool(np.isfinite(first_moments(False).offset).any())
    _, time_of_day, offset = first_moments(in_utc)
    is_local = not zone and bool(((time_of_day > 0) & np.isnan(offset)).any())
    return TimeFormat(order, axis, True, in_utc, zone, digits, is_local)


def _zone_in(name: str) -> str | None:
    """The zone that a column's name states, as "Time (UTC+2)" does."""
    if not (offset := re.search(_OFFSET, name)):
        return "UTC" if has_word(name, "utc gmt") else None
    # "5:30" splits at its mark, "0530" before its last two digits, and "5" at its end.
    hours, minutes = re.split(r"[:.,]|(?<=\d)(?=\d\d$)|$", offset[2])[:2]
    if int(hours) > 14 or minutes not in _MINUTES:
        message = f'"{offset[0]}" above the times is no time zone. Give theirs, such as +05:30.'
        raise InputError(message, "time_zone")
    return f"{'+' if offset[1] == '+' else '-'}{hours:0>2}:{_MINUTES[minutes]}"


def epoch_axis(sample: Text) -> Axis | None:
    """The axis of numbers that count seconds since 1970, or thousandths and less of them."""
    numbers, axes = parse_numbers(sample), (Axis(ticks=10**power) for power in (0, 3, 6, 9))
    return next((axis for axis in axes if _are_recent(axis, numbers)), None)


def _spreadsheet_axis(sample: Text, name: str) -> Axis | None:
    """The axis of a spreadsheet's day numbers, where fractions or the name show them as such."""
    days, axis = parse_numbers(sample, None), Axis(DAY, zero=25569)
    is_evident = "date" in name.lower() or (days > np.floor(days)).any()
    return axis if is_evident and _are_recent(axis, days) else None


def _are_recent(axis: Axis, numbers: FloatArray) -> bool:
    times = axis.times(numbers[np.abs(numbers) < 1e30])
    return len(times) > 0 and ((times >= _RECENT[0]) & (times <= _RECENT[1])).mean() > 0.9


def is_clock(sample: Text) -> bool:
    cells = filled(sample)
    return half_of(np.isfinite(clock_moments(cells, _clock_digits(cells)).time_of_day))


def _clock_digits(sample: Text) -> int:
    """2105 is 21:05 unless other cells are longer, and 21 is an hour unless they are."""
    longest = pc.max(pc.utf8_length(sample.filter(matches(sample, r"\d{1,6}")))).as_py() or 0
    return longest + longest % 2


def _date_order(table: Table, schema: Schema, given: str | None) -> str | None:
    """The one order in which the most dates exist. One that was given yields only to that."""
    if np.isfinite(moments(filled(schema.dates(table.head)), None).midnight).all():
        return given
    columns = [schema.roles[role] for role in ("time", "end_time") if role in schema.roles]
    orders, doubt = list(_ORDERS), None
    for piece in filter(len, table.pieces()):
        cells = pa.concat_arrays([piece.text(column) for column in columns])
        # One row for each day is enough.
        beginnings = pc.binary_slice(cells.cast(pa.large_binary()), 0, 10).dictionary_encode()
        rows = np.unique(beginnings.indices.to_numpy(), return_index=True)[1]
        cells = cells.take(rows)
        days = {order: moments(cells, order).midnight for order in orders}
        counts = {order: np.isfinite(days[order]).sum() for order in orders}
        orders = [order for order in orders if counts[order] == max(counts.values())]
        if given in orders:
            return given
        if "ymd" in orders and len(orders) > 1 and not _is_year_first_likely(cells, days, orders):
            orders.remove("ymd")
        if len(orders) == 1:
            return orders[0]
        differ = np.abs(days[orders[0]] - days[orders[-1]]) > 0
        if doubt is None and differ.any():
            row = int(differ.argmax())
            doubt = piece.at(rows[row] % len(piece)), cells[row : row + 1]
    if doubt is None:
        return orders[0]
    place, cell = doubt
    readings = []
    for order in orders:
        day = datetime.fromtimestamp(0, UTC) + timedelta(seconds=moments(cell, order).midnight[0])
        readings.append(Reading(f"{_ORDERS[order]}: {day.day} {day:%B %Y}", {"date_order": order}))
    first = "the year" if "ymd" in orders else "the month"
    title = table.columns[columns[0]]
    message = f'{place}: "{cell[0]}" in column "{title}" may have the day or {first} first.'
    raise InputError(message, "date_order", orders, readings)


def _is_year_first_likely(cells: Text, days: dict[str, FloatArray], orders: list[str]) -> bool:
    """Whether to ask if 31-03-14 begins with the year, which is a rare way to write dates.

    It is asked if the dates then span less time than in the other orders: a log of one month is
    likelier than a log with one call a year. With dashes, an equal span is enough.
    """
    if not np.isfinite(days["ymd"]).any():
        return False
    spans = {order: np.nanmax(days[order]) - np.nanmin(days[order]) for order in orders}
    own, shortest_other = spans.pop("ymd"), min(spans.values())
    has_dashes = half_of(matches(cells, r"\d\d-\d\d-.*"))
    return bool(own < shortest_other or (own == shortest_other and has_dashes))
