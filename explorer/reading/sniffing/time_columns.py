"""Which columns say when a row was: a time or its parts, a time of day, and an end."""

from collections.abc import Iterator

import numpy as np

from explorer.core.errors import InputError, Reading
from explorer.core.options import NONE
from explorer.reading.names import has_word, is_named
from explorer.reading.numbers import is_numeric
from explorer.reading.sniffing.columns import TELLING_ROWS, Column, Kind, named
from explorer.reading.sniffing.spellings import epoch_axis, is_clock
from explorer.reading.table import Table
from explorer.reading.text import half_of, matches
from explorer.reading.times import DAY, moments, parse_dates


def time_columns(table: Table, ends: list[Column], free: list[Column]) -> Iterator[Column]:
    """The columns that may hold the time, the likeliest first."""
    by_name = sorted(named("time", free), key=lambda column: is_named(column.name, "time_of_day"))
    yield from (column for column in [*by_name, *free] if column.kind == Kind.TIME)
    yield from (column for column in by_name if half_of(matches(column.values, r".*\d.*")))
    if table.named:
        epochs = (column for column in free if column.may_be_epoch)
        yield from (c for c in epochs if c.is_sorted or has_word(c.name, "date time timestamp at"))
        return
    # Phone numbers can look like seconds since 1970, but then they recur at the ends.
    yield from (c for c in free if epoch_axis(c.cells) and not any(map(c.shared, ends)))
    if table.times_fourth:
        yield from (column for column in free if column.index == 3)
    elif len(ends) == 2 and free and _counts_time(table, ends, free[0]):
        yield free[0]


def _counts_time(table: Table, ends: list[Column], column: Column) -> bool:
    """Whether unnamed whole numbers count the time from some start, rather than weigh the rows."""
    if column.kind != Kind.INTEGER or column.is_few or column.count < 2 * TELLING_ROWS:
        return False
    pairs = set(zip(*(end.cells.to_pylist() for end in ends), strict=True))
    pairs_recur, rises = len(pairs) < 0.95 * column.count, (np.diff(column.numbers) >= 0).all()
    if pairs_recur and rises:
        return True
    if (pairs_recur or rises) and column.index == 2 and np.nanmedian(column.numbers) > DAY / 10:
        readings = [
            Reading("They are times", {"time": table.columns[2]}),
            Reading("They are weights", {"time": NONE}),
        ]
        message = f"{table.name}: the numbers in the third column may be times, or weights."
        raise InputError(message, "time", readings=readings)
    return False


def clock_columns(time: Column, free: list[Column]) -> Iterator[Column]:
    """The columns that may hold the time of day, if the dates have none but midnight."""
    if time.kind == Kind.TIME and not (moments(time.cells, "dmy").time_of_day > 0).any():
        yield from (column for column in named("time_of_day", free) if is_clock(column.cells))
        for beside in (column for column in free if column.index == time.index + 1):
            if beside.kind == Kind.CLOCK or half_of(matches(beside.values, r"0\d[0-5]\d[0-5]\d")):
                yield beside


def is_period(start: Column, end: Column) -> bool:
    """Whether most rows last for a time. A call, which ends on the same day, is a moment."""
    if not has_word(start.name, "<start>"):
        return False
    if start.kind == Kind.TIME:
        orders = ("dmy", "mdy", "ymd")
        spans = [abs(parse_dates(end.cells, o) - parse_dates(start.cells, o)) for o in orders]
        return end.kind == Kind.TIME and not half_of(np.fmin.reduce(spans) < DAY)
    least = DAY if epoch_axis(start.cells) else 0
    return is_numeric(end.cells) and not half_of(end.numbers - start.numbers <= least)
