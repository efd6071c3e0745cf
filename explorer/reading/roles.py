"""Which column holds what, by the user's word, then by name, then by content."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, combinations

import numpy as np
import pyarrow.compute as pc

from explorer.errors import InputError
from explorer.options import COUNT, TIES, ReadOptions
from explorer.reading.names import (
    column_called,
    named_like,
    names_a_direction,
    names_a_party,
    names_both_ends,
    squashed,
)
from explorer.reading.numbers import is_numeric, parse_numbers
from explorer.reading.table import Table
from explorer.reading.text import filled, half_of, matches
from explorer.reading.times import epoch_axis, is_clock, is_dated

_SEARCHED_COLUMNS = 60


@dataclass(frozen=True)
class Roles:
    source: int
    target: int
    time: int | None
    clock: int | None  # the time of day, where it stands apart from the date
    weight: int | None
    duration: int | None
    is_call_log: bool
    directed: bool
    notes: tuple[str, ...]

    def by_column(self) -> dict[int, str]:
        names = ("duration", "weight", "clock", "time", "target", "source")
        return {getattr(self, name): name for name in names if getattr(self, name) is not None}


def find_roles(table: Table, options: ReadOptions) -> Roles:
    source, target, time = (
        _given(table, role, getattr(options, role)) for role in ("source", "target", "time")
    )
    if table.vertices is not None:
        source, target = 0, 1
    free = [column for column in range(len(table.columns)) if column not in (source, target, time)]

    def claim(candidates: Iterable[int], for_an_end: bool = False) -> int | None:
        """Take the first candidate that is free, but never a column that an end still needs."""
        if not for_an_end and len(free) <= [source, target].count(None):
            return None
        column = next((column for column in candidates if column in free), None)
        if column is not None:
            free.remove(column)
        return column

    source = claim(named_like("source", table.columns), True) if source is None else source
    target = claim(named_like("target", table.columns), True) if target is None else target
    weight, duration = (claim(named_like(role, table.columns)) for role in ("weight", "duration"))
    del free[_SEARCHED_COLUMNS:]
    time = claim(_time_columns(table, free)) if time is None else time
    clock = None if time is None else claim(_clock_columns(table, time))
    notes: tuple[str, ...] = ()
    if source is None or target is None:
        source, target = _ends(table, free, source, target)
        if len(free) > 2 and (table.named or {source, target} != {0, 1}):
            ends = f'"{table.columns[source]}" and "{table.columns[target]}"'
            notes = (f"{table.name}: {ends} were taken as the ends; see --source and --target.",)
    if source == target:
        raise InputError(f"{table.name}: --source and --target name the same column.")
    if not table.named and {source, target} == {0, 1} and 2 in free:
        weight = 2 if is_numeric(table.sample[2]) else None
    has_parties = any(names_a_party(table.columns[end]) for end in (source, target))
    is_call_log = has_parties or duration is not None
    titles = [table.columns[source], table.columns[target]]
    directed = names_a_direction(titles) or (time is not None and not names_both_ends(titles))
    directed = directed if table.directed is None else table.directed
    return Roles(source, target, time, clock, weight, duration, is_call_log, directed, notes)


def numeric_columns(table: Table, roles: Roles) -> dict[str, int]:
    """The columns that could weigh the rows, under the names by which they are chosen."""
    others = {roles.source, roles.target, roles.time, roles.clock}
    return {
        f"{name} column" if name in (TIES, COUNT) else name: column
        for column, name in enumerate(table.columns[:_SEARCHED_COLUMNS])
        if column not in others
        and (column in (roles.weight, roles.duration) or is_numeric(table.sample[column]))
    }


def _given(table: Table, option: str, name: str | None) -> int | None:
    column = None if name is None else column_called(name, table.columns)
    if name is not None and column is None:
        raise InputError(
            f'{table.name}: there is no column "{name}" for --{option}. '
            f"The columns are: {', '.join(table.columns[:_SEARCHED_COLUMNS])}.",
            option,
            table.columns,
        )
    return column


def _time_columns(table: Table, free: list[int]) -> Iterator[int]:
    """The columns that may hold the time, the likeliest first."""
    sample, named = table.sample, named_like("time", table.columns)
    # Plain numbers need the name: phone numbers can look like dates, or like seconds since 1970.
    spelled = (column for column in free if not matches(sample[column], r"\+?\d*\.?\d*").all())
    yield from (column for column in chain(named, spelled) if is_dated(sample[column]))
    for column in named:
        is_an_end = squashed(table.columns[column]) == "start"  # as in "start,end"
        if half_of(matches(filled(sample[column]), r".*\d.*")) and not is_an_end:
            yield column
    if not table.named:
        yield from (column for column in free if column >= 2 and epoch_axis(sample[column]))
        if len(free) > 2 and epoch_axis(sample[0]) and not epoch_axis(sample[1]):
            yield 0
        if table.times_fourth:
            yield 3


def _clock_columns(table: Table, time: int) -> Iterator[int]:
    """The columns that may hold the time of day, if the dates have none but midnight."""
    dates = table.sample[time]
    if is_dated(dates) and not matches(dates, r".*(?:[1-9]|[12]0):.*|.*:.*[1-9].*").any():
        nearby = [*named_like("time", table.columns), min(time + 1, len(table.columns) - 1)]
        yield from (column for column in nearby if is_clock(table.sample[column]))


def _ends(table: Table, free: list[int], source: int | None, target: int | None) -> tuple[int, int]:
    """Complete the ends: the first columns, unless two others clearly share their values."""
    known = [end for end in (source, target) if end is not None]
    if len(known) + len(free) < 2:
        raise InputError(
            f"{table.name}: there are no edges, as no two columns hold their ends. The columns "
            f"are: {', '.join(table.columns)}. Name two with --source and --target.",
            "source" if source is None else "target",
            table.columns,
        )
    if table.named and len(known) + len(free) > 2:
        telling = [column for column in free if not _counts_rows(table, column)]
        free = telling if len(known) + len(telling) >= 2 else free
    pairs = [(known[0], column) for column in free] if known else list(combinations(free, 2))
    first, second = pairs[0]
    if not table.named:  # numbers in later columns are amounts, and share values by chance
        amounts = {column for column in free if is_numeric(table.sample[column])}
        pairs[1:] = [pair for pair in pairs[1:] if pair[1] not in amounts]
    if len(pairs) > 1 and shared_values(table, first, second) == 0:
        first, second = max(pairs, key=lambda pair: shared_values(table, *pair))
    return (second, first) if target is not None else (first, second)


def _counts_rows(table: Table, column: int) -> bool:
    values = parse_numbers(table.sample[column])
    return len(values) > 1 and bool((np.diff(values) == 1).all())


def shared_values(table: Table, first: int, second: int) -> int:
    values = table.sample[first].unique()
    shared = values.filter(pc.is_in(values, table.sample[second]))
    return len(filled(shared))
