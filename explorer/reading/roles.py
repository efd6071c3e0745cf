"""Which column holds what, by the user's word, and else by names and contents together."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import PurePosixPath

import pyarrow.compute as pc

from explorer.core.errors import InputError
from explorer.core.options import COUNT, EDGES, FILE_NAME, TIES, ReadOptions
from explorer.reading.ends import Pair, are_linked, find_ends, likely_parties, may_be_party
from explorer.reading.ids import HIDDEN, HIDDEN_NAMES, MISSING
from explorer.reading.kinds import CONTACTS, NUMBERS, SEARCHED_COLUMNS, Column, Kind
from explorer.reading.lists import list_separators
from explorer.reading.names import (
    INCOMING,
    OUTGOING,
    column_called,
    named_like,
    names_a_direction,
    names_a_party,
    names_an_end,
    squashed,
    stem,
)
from explorer.reading.numbers import is_numeric
from explorer.reading.table import Table
from explorer.reading.text import filled, half_of, mask, matches
from explorer.reading.times import epoch_axis, is_clock, is_dated

_COLUMN_ROLES = ("duration", "weight", "direction", "clock", "time", "target", "source")


@dataclass(frozen=True)
class Roles:
    source: int | None  # None in one person's log
    target: int
    owner: str | None  # who stands in for the source
    direction: int | None  # the column that turns incoming rows round
    time: int | None
    clock: int | None  # the time of day, where it stands apart from the date
    weight: int | None
    ties: tuple[int, ...]  # the columns that may say which of all possible pairs are tied
    duration: int | None
    lists: dict[int, str]  # the ends that may list several parties, and what separates these
    hidden: str | None  # the pattern of the stand-ins for a hidden party
    directed: bool
    sides: tuple[str, str] | None
    notes: tuple[str, ...]

    @property
    def ends(self) -> tuple[int, ...]:
        return (self.target,) if self.source is None else (self.source, self.target)

    def by_column(self) -> dict[int, str]:
        columns = ((getattr(self, role), role) for role in _COLUMN_ROLES)
        return {column: role for column, role in columns if column is not None}


def find_roles(table: Table, columns: list[Column], options: ReadOptions) -> Roles:
    """Raises a question, as yet without its readings, if no two columns are clearly the ends."""
    source, target, time, direction = (
        _given(table, columns, role, getattr(options, role))
        for role in ("source", "target", "time", "direction")
    )
    if table.vertices is not None:
        source, target = columns[:2]
        time = time if table.since is None else columns[table.since]
    searched = [c for c in columns if c.index < SEARCHED_COLUMNS or names_an_end(c.name)]
    free = [column for column in searched if column not in (source, target, time, direction)]

    def claim(candidates: Iterable[Column]) -> Column | None:
        """Take the first candidate that is free, but never a column that an end still needs."""
        needed = [source, target].count(None) - bool(options.owner)
        column = next((c for c in candidates if c in free and len(free) > needed), None)
        if column:
            free.remove(column)
        return column

    weight, duration = (claim(_named(role, columns)) for role in ("weight", "duration"))
    time = time or claim(_time_columns(table, columns, free))
    clock = time and claim(_clock_columns(columns, time))
    source, target = _ends(table, free, source, target, options, time is not None)
    ends = [end for end in (source, target) if end]
    free = [column for column in free if column not in ends]
    is_named = source is not None and names_a_direction(source.name) is not None
    if not direction and table.vertices is None:
        direction = next((column for column in free if column.kind == Kind.DIRECTION), None)
        if direction and source and not (is_named or options.source or options.target):
            source, target = sorted(ends, key=lambda end: len(end.values))  # the watched one first
        if direction and source and not _is_watched(source, target, direction, is_named):
            direction = None
    ties = [] if weight else _unnamed_weights(table, ends, free)
    weight = ties[0] if len(ties) == 1 else weight
    is_graph = table.vertices is not None
    directed = None if source is None else names_a_direction(source.name)
    directed = bool(direction) or (time is not None if directed is None else directed)
    if source and squashed(source.name) == "source" and not (time or direction):
        directed = _goes_both_ways(source, target)  # lists of friendships have this header too
    notes = []
    is_first_two = not table.named and [end.index for end in ends] == [0, 1]
    if source and free and not (is_named or options.source or is_graph or is_first_two):
        titles = " and ".join(f'"{table.columns[end.index]}"' for end in (source, target))
        notes.append(f"{table.name}: {titles} were taken as the ends.")
    if copies := [c.name for c in free if squashed(c.name) in ("cc", "bcc") and c.count]:
        notes.append(f"{table.name}: the recipients in {' and '.join(copies)} were not read.")
    if direction:
        title = table.columns[direction.index]
        notes.append(f'{table.name}: the rows that "{title}" calls incoming were turned round.')
    return Roles(
        source=_index(source),
        target=target.index,
        owner=None if source else _owner(table, str(options.owner)),
        direction=_index(direction),
        time=_index(time),
        clock=_index(clock),
        weight=_index(weight),
        ties=tuple(column.index for column in ties if not weight),
        duration=_index(duration),
        lists={} if is_graph else list_separators(ends),
        hidden=None if is_graph else _hidden(ends, has_duration=duration is not None),
        directed=directed if table.directed is None else table.directed,
        sides=table.sides or (_sides(table, source, target, options) if source else None),
        notes=tuple(notes),
    )


def numeric_columns(table: Table, roles: Roles) -> dict[str, int]:
    """The columns that could weigh the rows, under the names by which they are chosen."""
    others = {*roles.ends, roles.time, roles.clock, table.until, table.continues}
    return {
        f"{name} column" if name in (TIES, COUNT) else name: column
        for column, name in enumerate(table.columns[:SEARCHED_COLUMNS])
        if column not in others
        and (
            column in (roles.weight, roles.duration, *roles.ties)
            or is_numeric(table.sample[column])
        )
    }


def _index(column: Column | None) -> int | None:
    return None if column is None else column.index


def _named(role: str, columns: list[Column]) -> list[Column]:
    return [columns[index] for index in named_like(role, [column.name for column in columns])]


def _given(table: Table, columns: list[Column], option: str, name: str | None) -> Column | None:
    if name is None:
        return None
    index = column_called(name, table.columns)
    if index is None:
        listed = ", ".join(table.columns[:SEARCHED_COLUMNS])
        message = f'{table.name}: there is no column "{name}". The columns are: {listed}.'
        raise InputError(message, option, table.columns, readings=())
    return columns[index]


def _ends(
    table: Table,
    free: list[Column],
    source: Column | None,
    target: Column | None,
    options: ReadOptions,
    is_timed: bool,
) -> tuple[Column | None, Column]:
    """The ends, of which the source is None if the owner of the log stands in for it."""
    if source and options.shared:
        return source, source
    if source and source is target:
        raise InputError(f"{table.name}: the two ends are the same column.", "target", readings=())
    if source and target:
        return source, target
    given, owner = source or target, options.owner
    if owner and given:
        return None, given
    candidates = sorted([*free, given] if given else free, key=lambda column: column.index)
    if pair := find_ends(candidates, given, is_timed):
        return pair[::-1] if pair[0] is target or pair[1] is source else pair
    if len(candidates) == 2 and (given or options.two_mode or options.layout == EDGES):
        first, second = candidates
        return (second, first) if first is target or second is source else (first, second)
    parties = list(filter(may_be_party, likely_parties(free)))
    contacts = [party for party in parties if party.kind in CONTACTS or party.topic == "party"]
    if owner and 1 in (len(parties), len(contacts)):
        return None, (contacts or parties)[0]
    raise InputError(
        f"{table.name}: it is not clear which two columns hold the ends of the edges.",
        "target" if source or owner else "source",
        table.columns,
        readings=(),
    )


def _owner(table: Table, owner: str) -> str:
    file = PurePosixPath(table.name.partition(", sheet ")[0].removesuffix(".gz"))
    return owner.replace(FILE_NAME, file.stem).strip()


def _goes_both_ways(source: Column, target: Column) -> bool:
    """Whether some pairs are listed both ways round. If all are, the list is merely symmetric."""
    rows = zip(source.cells.to_pylist(), target.cells.to_pylist(), strict=True)
    pairs = {(one, other) for one, other in rows if one != other}
    return 0 < sum((other, one) in pairs for one, other in pairs) < len(pairs)


def _is_watched(source: Column, target: Column, direction: Column, is_named: bool) -> bool:
    """Whether the source stays the same party when a call comes in, rather than the caller."""
    incoming = matches(direction.cells, INCOMING)
    callers = source.cells.filter(matches(direction.cells, OUTGOING) & ~incoming)
    as_source, as_target = (
        mask(pc.is_in(end.cells.filter(incoming), callers)).sum() for end in (source, target)
    )
    if is_named:  # only plain evidence goes against "caller"
        return len(source.values) == 1 and as_source > 0
    return as_source >= as_target


def _time_columns(table: Table, columns: list[Column], free: list[Column]) -> Iterator[Column]:
    """The columns that may hold the time, the likeliest first."""
    named = _named("time", columns)
    by_kind = (c for c in free if c.kind == Kind.TIME and not names_an_end(c.name))
    yield from chain((column for column in named if is_dated(column.cells)), by_kind)
    for column in named:
        is_an_end = squashed(column.name) == "start"  # as in "start,end"
        if half_of(matches(filled(column.cells), r".*\d.*")) and not is_an_end:
            yield column
    if not table.named and len(columns) > 2:
        first, second, *rest = columns
        # Phone numbers can look like seconds since 1970, but then they are linked to others.
        numbers = [c for c in rest if not any(are_linked(c, end) for end in (first, second))]
        yield from (column for column in numbers if epoch_axis(column.cells))
        if epoch_axis(first.cells) and not epoch_axis(second.cells):
            yield first
        if table.times_fourth:
            yield from columns[3:4]


def _clock_columns(columns: list[Column], time: Column) -> Iterator[Column]:
    """The columns that may hold the time of day, if the dates have none but midnight."""
    dates = time.cells
    if is_dated(dates) and not matches(dates, r".*(?:[1-9]|[12]0):.*|.*:.*[1-9].*").any():
        yield from (c for c in _named("clock", columns) if is_clock(c.cells, is_named=True))
        beside = columns[time.index + 1 : time.index + 2]
        yield from (column for column in beside if is_clock(column.cells, is_named=False))


def _unnamed_weights(table: Table, ends: list[Column], free: list[Column]) -> list[Column]:
    """The third column of a plain edge list, or those that say which listed pairs are tied."""
    if not table.named:
        is_third = [end.index for end in ends] == [0, 1] and free and free[0].index == 2
        return free[:1] if is_third and is_numeric(free[0].cells) else []
    numbers = [column for column in free if column.kind in (Kind.FLAG, *NUMBERS)]
    sparse = [column for column in numbers if 0.1 < (column.numbers == 0).mean() < 1]
    if not sparse or len(ends) < 2 or table.vertices is not None:
        return []
    return _named("tie", sparse)[:1] or (sparse if _lists_all_pairs(*ends) else [])


def _lists_all_pairs(source: Column, target: Column) -> bool:
    pairs = len(set(zip(source.cells.to_pylist(), target.cells.to_pylist(), strict=True)))
    sources, targets = len(source.values), len(target.values)
    people = sources + targets - source.shared(target)
    is_all = pairs >= (sources - 1) * (targets - 1) or pairs >= people * (people - 1) / 2
    return is_all and min(sources, targets) > 3 and pairs == source.count


def _hidden(ends: list[Column], has_duration: bool) -> str | None:
    if any(end.kind in CONTACTS for end in ends):
        return HIDDEN
    is_call_log = has_duration or any(names_a_party(end.name) for end in ends)
    if all(end.kind in (Kind.INTEGER, Kind.ROW_ID) for end in ends):
        return f"{HIDDEN_NAMES}|{MISSING}" if is_call_log else MISSING
    return HIDDEN_NAMES if is_call_log else None


def _sides(
    table: Table, source: Column, target: Column, options: ReadOptions
) -> tuple[str, str] | None:
    """The names of the two kinds of vertex, if the ends are of different kinds."""
    names = (source.name, target.name) if table.named else ("left", "right")
    if options.two_mode is not None or not table.named or table.vertices is not None:
        return names if options.two_mode else None
    topics, is_shared = {source.topic, target.topic}, source.shared(target) > 0
    are_numbered = source.kind == target.kind == Kind.INTEGER
    if topics == {"party", "thing"} and (are_numbered or not is_shared):
        return names
    if are_numbered and is_shared and _may_be_numbered_apart((source, target)):
        raise InputError(
            f'{table.name}: 1 in "{source.name}" and 1 in "{target.name}" may be the same vertex, '
            "or two different kinds of thing.",
            "two_mode",
            readings=(),
        )
    return None


def _may_be_numbered_apart(pair: Pair) -> bool:
    """Whether differently named columns meet in a row, or one has far fewer numbers."""
    one, other = pair
    stems = {stem(column.name).removesuffix("id").strip() for column in pair}
    is_one_kind = len(stems) == 1 or "" in stems or one.topic == other.topic == "party"
    if is_one_kind or any(names_an_end(column.name) for column in pair):
        return False
    smaller, larger = sorted(column.numbers.max() for column in pair)
    is_named_apart = all(may_be_party(c) and "id" in squashed(c.name) for c in pair)
    return is_named_apart or one.agreement(other) > 0 or 2 * smaller < larger
