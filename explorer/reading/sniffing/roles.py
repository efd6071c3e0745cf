"""A table's schema: which column holds what, by the user's word, and else by the evidence."""

from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.core.errors import InputError, Reading
from explorer.core.options import (
    COLUMN_OPTIONS,
    EDGES,
    FILE_NAME,
    NONE,
    ROW,
    SHEET_NAME,
    ReadOptions,
)
from explorer.reading.ids import HIDDEN, HIDDEN_NAMES, MISSING, NO_THING
from explorer.reading.lists import ADDRESSES, BRACKETS, PHONES, listed_values
from explorer.reading.names import (
    INCOMING,
    OUTGOING,
    columns_called,
    has_word,
    is_named,
    is_plural,
    said,
    squashed,
    stem,
    words,
)
from explorer.reading.numbers import is_numeric
from explorer.reading.schema import DATE_PARTS, Schema
from explorer.reading.sniffing.columns import (
    CONTACTS,
    END_ROLES,
    NUMBERS,
    SEARCHED_COLUMNS,
    Column,
    Kind,
    named,
)
from explorer.reading.sniffing.ends import Pair, clear_pair, clear_party, nominations
from explorer.reading.sniffing.spellings import is_clock
from explorer.reading.sniffing.time_columns import clock_columns, is_period, time_columns
from explorer.reading.strays import VALUE, StrayTest, word_counts
from explorer.reading.table import Table
from explorer.reading.text import filled, half_of, holds, mask, matches, text_of, unless_matched

_TESTED_COLUMNS = 12  # by which a footer is told from a record


def sniff_schema(table: Table, columns: list[Column], options: ReadOptions) -> Schema:
    """Raises a question, as yet without its readings, if the ends are in doubt."""
    given = {
        role: given_columns(table, columns, role, name)
        for role in COLUMN_OPTIONS
        if (name := getattr(options, role)) is not None and role not in ("key", "label")
    }
    shared = [given_columns(table, columns, "shared", n)[0] for n in options.shared if n != ROW]
    if is_graph := table.vertices is not None:
        stated = {"source": 0, "target": 1, "time": table.since, "end_time": table.until}
        stated["continues"] = table.continues
        given |= {role: [columns[index]] for role, index in stated.items() if index is not None}
    taken = {column for own in (*given.values(), shared) for column in own}
    free = [c for c in columns if c.index < SEARCHED_COLUMNS or is_named(c.name, *END_ROLES)]
    free = [column for column in free if column not in taken]

    source, target = _ends(
        table, free, given.pop("source", []), given.pop("target", []), shared, options
    )
    ends = source + target
    free = [column for column in free if column not in ends]
    roles = _other_roles(table, ends, free, given)
    pair = Pair(source[0], target[0], columns) if source and target else None
    sides = table.sides or (_sides(table, pair, options) if pair else None)

    if "direction" not in given and target and not (is_graph or sides):
        direction = next((column for column in free if _holds_directions(column, ends)), None)
        if direction and pair and not (pair.are_named_ends or options.source or options.target):
            source, target = sorted([source, target], key=lambda end: len(end[0].values))
        if direction and (not pair or _is_watched(source[0], target[0], direction)):
            roles["direction"] = direction
    tie_flags = [] if "weight" in roles or not pair or is_graph else _tie_flags(pair, free)
    if len(tie_flags) == 1:
        roles["weight"] = tie_flags.pop()

    weighing = [roles.get("weight"), roles.get("duration"), *tie_flags]
    unused = [c for c in free if c not in roles.values()]
    numeric = [c for c in columns if c in weighing or (c in unused and is_numeric(c.cells))]
    is_listing = options.shared == (ROW,) and len(source) == 1
    lists = {c.index: separator_of(c, ends, is_listing) for c in [*ends, *shared] if not is_graph}
    return Schema(
        columns=table.columns,
        source=_places(source),
        target=_places(target),
        owner=None if source else _owner(table, str(options.owner)),
        roles={role: column.index for role, column in roles.items()},
        shared=_places(shared),
        lists={column: separator for column, separator in lists.items() if separator},
        hidden=None if is_graph else _hidden(ends, "duration" in roles, bool(sides)),
        has_phones=not is_graph and any(end.kind == Kind.PHONE for end in ends),
        declares_ids=is_graph,
        directed=_is_directed(table, source, target, roles),
        sides=sides,
        numeric=_places(numeric),
        tie_flags=_places(tie_flags),
        strays=None if is_graph else _stray_test(columns, ends, roles.get("time")),
        notes=tuple(_notes(table, pair, unused, roles, options)),
    )


def given_columns(table: Table, columns: list[Column], option: str, name: str) -> list[Column]:
    found = columns_called(name, table.columns)
    if not found and (name != NONE or option == "shared"):
        listed = ", ".join(table.columns[:SEARCHED_COLUMNS])
        message = f'{table.name}: there is no column "{name}". The columns are: {listed}.'
        raise InputError(message, option, table.columns, readings=())
    if len(found) > 1 and option not in ("source", "target"):
        raise InputError(f'{table.name}: {option} takes one column, not "{name}".', option)
    return [columns[index] for index in found]


def _places(columns: list[Column]) -> tuple[int, ...]:
    return tuple(column.index for column in columns)


def _ends(
    table: Table,
    free: list[Column],
    source: list[Column],
    target: list[Column],
    shared: list[Column],
    options: ReadOptions,
) -> tuple[list[Column], list[Column]]:
    """There is no source in one person's log, and no target where people share things."""
    if set(source) & set(target):
        raise InputError(f"{table.name}: the two ends are the same column.", "target", readings=())
    given = source or target
    if options.shared:
        people = [column for column in source + target if column not in shared]
        return people or [_person(table, free, shared)], []
    if source and target:
        return source, target
    if options.owner and given:
        return [], given
    if NONE not in (options.source, options.target):
        if not given and (found := nominations(free)):
            return [found[0]], found[1]
        candidates = sorted(free + given[:1], key=lambda column: column.index)
        is_told = bool(given or options.two_mode is not None or options.layout == EDGES)
        if pair := clear_pair(candidates, given[0] if given else None, is_told):
            others = [column for column in pair.columns if column not in given]
            return source or others[:1], target or others[-1:]
    if options.owner and (party := clear_party(free)):
        return [], [party]
    message = f"{table.name}: it is not clear which two columns hold the ends of the edges."
    raise InputError(message, "target" if source or options.owner else "source", table.columns, ())


def _person(table: Table, free: list[Column], shared: list[Column]) -> Column:
    """The column of those who share the things."""
    pair = clear_pair(sorted(free + shared, key=lambda c: c.index), None, False) if shared else None
    people = [column for column in pair.columns if column not in shared] if pair else []
    if person := people[0] if len(people) == 1 else clear_party(free):
        return person
    message = f"{table.name}: it is not clear which column holds the people."
    raise InputError(message, "source", table.columns, ())


def _other_roles(
    table: Table, ends: list[Column], free: list[Column], given: dict[str, list[Column]]
) -> dict[str, Column]:
    """The weight, the duration and the columns of the time."""
    roles = {role: columns[0] for role, columns in given.items() if columns}

    def claim(role: str, candidates: Iterable[Column]) -> None:
        unclaimed = (column for column in candidates if column not in roles.values())
        if role not in given and role not in roles and (column := next(unclaimed, None)):
            roles[role] = column

    claim("weight", named("weight", free))
    claim("duration", named("duration", free))
    parts = [named(part, free)[:1] for part in DATE_PARTS]
    parts[2] = [day for day in parts[2] if day.kind != Kind.NAME]  # and no day of the week
    is_dated = "time" in given or any(column.kind == Kind.TIME for column in free)
    if "year" in roles or (parts[0] and parts[1] and not is_dated):
        for part, candidates in zip(DATE_PARTS, parts, strict=True):
            claim(part, candidates)
        claim("time_of_day", (c for c in named("time_of_day", free) if is_clock(c.cells)))
    else:
        claim("time", time_columns(table, ends, free))
    if time := roles.get("time"):
        claim("time_of_day", clock_columns(time, free))
        claim("end_time", (end for end in named("end_time", free) if is_period(time, end)))
    if not table.named and _places(ends) == (0, 1):
        claim("weight", (c for c in free if c.index == 2 and is_numeric(c.cells)))
    return roles


def _holds_directions(column: Column, ends: list[Column]) -> bool:
    """Words such as "credit" or "IN" count only under a fitting name, or on one's own statement."""
    if column.kind not in (Kind.NAME, Kind.CODE) or len(column.values) > 16:
        return False
    incoming, outgoing = (matches(column.cells, way) for way in (INCOMING, OUTGOING))
    if is_named(column.name, "direction"):
        return bool(incoming.any() or outgoing.any())
    own_words = [word for word in words(column.name) if not has_word(word, "<above_directions>")]
    if has_word(" ".join(own_words), "card <detail>"):
        return False
    known = (incoming | outgoing).sum() / column.count
    if matches(column.values, said("<incoming> <outgoing>")).any():
        return bool(known > 0.7)
    is_statement = not own_words and any(len(end.values) == 1 for end in ends)
    has_both = incoming.any() and outgoing.any()
    return bool(known > 0.95 and has_both and (is_statement or len(ends) == 1))


def _is_watched(source: Column, target: Column, direction: Column) -> bool:
    """Whether the source stays the same party when a call comes in, rather than the caller."""
    incoming = matches(direction.cells, INCOMING)
    callers = source.cells.filter(matches(direction.cells, OUTGOING) & ~incoming)
    as_source, as_target = (
        mask(pc.is_in(end.cells.filter(incoming), callers)).sum() for end in (source, target)
    )
    if is_named(source.name, "source"):  # only plain evidence goes against "caller"
        return len(source.values) == 1 and as_source > 0
    return as_source >= as_target and len(source.values) <= len(target.values)


def _is_directed(
    table: Table, source: list[Column], target: list[Column], roles: dict[str, Column]
) -> bool:
    if table.directed is not None:
        return table.directed
    if "direction" in roles or len(target) > 1:
        return True
    name, is_timed = source[0].name if source else "", "time" in roles or "year" in roles
    if squashed(name) == "source" and target and not is_timed:
        # Lists of friendships have this header too. They give all pairs both ways round, or none.
        rows = zip(source[0].cells.to_pylist(), target[0].cells.to_pylist(), strict=True)
        pairs = {(one, other) for one, other in rows if one != other}
        return 0 < sum((other, one) in pairs for one, other in pairs) < len(pairs)
    return not is_named(name, "one_end") and (is_named(name, "source") or is_timed)


def _owner(table: Table, owner: str) -> str:
    file, _, sheet = table.name.partition(", sheet ")
    owner = owner.replace(FILE_NAME, PurePosixPath(file.removesuffix(".gz")).stem)
    return owner.replace(SHEET_NAME, sheet.strip('"')).strip()


def _tie_flags(pair: Pair, free: list[Column]) -> list[Column]:
    """The columns that may say which of the listed pairs are tied."""
    numbers = [column for column in free if column.name and column.kind in (Kind.FLAG, *NUMBERS)]
    sparse = [column for column in numbers if 0.1 < (column.numbers == 0).mean() < 1]
    if not sparse or named("tie", sparse):
        return named("tie", sparse)[:1]
    pairs = len(set(zip(pair.one.cells.to_pylist(), pair.other.cells.to_pylist(), strict=True)))
    sources, targets = len(pair.one.values), len(pair.other.values)
    people = sources + targets - pair.shared
    lists_all = pairs >= (sources - 1) * (targets - 1) or pairs >= people * (people - 1) / 2
    return sparse if lists_all and min(sources, targets) > 3 and pairs == pair.one.count else []


def separator_of(column: Column, ends: list[Column], is_listing: bool = False) -> str | None:
    """What separates the values in a column whose cells list several. `is_listing` says they do."""
    values = column.values
    if column.kind == Kind.ADDRESS and holds(values, b"@"):
        return ADDRESSES
    if half_of(matches(values, r"\[.*\]")) and (is_listing or holds(values, b"',", b'",', b", ")):
        return BRACKETS
    if column.kind == Kind.PHONE:
        return PHONES
    alone = pa.concat_arrays([values, *(end.values for end in ends)])
    is_bibtex = matches(values, ".* and .* and .*").any()
    for separator in (";", "|", *[" and "] * int(is_bibtex), ","):
        if not len(lists := values.filter(mask(pc.match_substring(values, separator)))):
            continue
        parts = listed_values(lists, separator)[0]
        # Names and postal addresses hold commas too, but their parts never stand alone.
        stand_alone = mask(pc.is_in(parts.unique(), alone)).mean() > 0.5
        recur = len(parts.unique()) < 0.9 * len(parts) and len(lists) > len(values) / 4
        is_plain = separator in ";|" and not holds(values, b"(")
        if (
            is_listing
            or stand_alone
            or (recur and (is_plain or (is_plural(column.name) and column.topic)))
        ):
            return separator
    return None


def _hidden(ends: list[Column], has_duration: bool, has_sides: bool) -> str | None:
    if any(end.kind in CONTACTS for end in ends):
        return HIDDEN
    names = " ".join(end.name for end in ends)
    is_call_log = has_duration or has_word(names, "<caller> <callee> <phone>")
    if all(end.kind in (Kind.INTEGER, Kind.ROW_ID, Kind.EMPTY) for end in ends):
        return f"{HIDDEN_NAMES}|{MISSING}" if is_call_log else MISSING
    if len(ends) > 2:  # in a row of nominations, those that were not used
        return MISSING
    return "|".join([HIDDEN_NAMES] * is_call_log + [NO_THING] * has_sides) or None


def _sides(table: Table, pair: Pair, options: ReadOptions) -> tuple[str, str] | None:
    """The names of the two kinds of vertex, if the ends are of different kinds."""
    names = (pair.one.name, pair.other.name) if table.named else ("left", "right")
    if options.two_mode is not None or not table.named or table.vertices is not None:
        return names if options.two_mode else None
    are_numbered = {pair.one.kind, pair.other.kind} <= {Kind.INTEGER, Kind.ROW_ID}
    if pair.topics == {"party", "thing"} and (are_numbered or not pair.shared):
        return names
    if pair.one.kind != pair.other.kind and not pair.shared and pair.is_affiliation:
        return names
    stems = {stem(name).removesuffix("id").strip().rpartition(" ")[2] for name in names}
    are_related = has_word(" ".join(names), r"<relation> <first> <second> \d+")
    are_related |= any(is_named(name, *END_ROLES) for name in names)
    if not (are_numbered and pair.shared) or len(stems) == 1 or "" in stems or are_related:
        return None
    smaller, larger = sorted(np.nanmax(column.numbers) for column in pair.columns)
    are_keys = all(column.topic or "id" in squashed(column.name) for column in pair.columns)
    if are_keys or pair.one.agreement(pair.other) > 0 or 2 * smaller < larger:
        raise InputError(
            f'{table.name}: 1 in "{names[0]}" and 1 in "{names[1]}" may be the same vertex, '
            "or two different kinds of thing.",
            "two_mode",
            readings=[
                Reading("They are different kinds of thing", {"two_mode": True}),
                Reading("They are the same vertex", {"two_mode": False}),
            ],
        )
    return None


def _stray_test(columns: list[Column], ends: list[Column], time: Column | None) -> StrayTest:
    patterns = {}
    for column in dict.fromkeys([*ends, *filter(None, [time]), *columns[:_TESTED_COLUMNS]]):
        like = rf".*@.*|{VALUE}" if column.kind == Kind.ADDRESS else VALUE
        cells = filled(column.cells)
        fits = matches(cells, like)
        misfits = int(unless_matched(~fits, cells, HIDDEN).sum())
        is_wordy = column.kind in (Kind.NAME, Kind.CODE, Kind.TEXT) or not column.is_full
        if not is_wordy and misfits < fits.sum() and misfits <= max(4, len(cells) / 10):
            patterns[column.index] = like
    lengths = np.concatenate([[1], *(word_counts(filled(end.cells)) for end in ends)])
    named = [filled(end.cells) for end in ends if end.index not in patterns]
    counts = pa.concat_arrays([text_of([]), *named]).value_counts()
    recurring = counts.field("values").filter(counts.field("counts").to_numpy() > 1)
    return StrayTest(
        ends=_places(ends[:2]),
        time=time.index if time and time.index in patterns else None,
        patterns=patterns,
        has_contacts=all(end.kind in CONTACTS and end.index in patterns for end in ends),
        most_words=int(np.quantile(lengths, 0.8, method="lower")),
        names=tuple(recurring.to_pylist()),
    )


def _notes(
    table: Table,
    pair: Pair | None,
    unused: list[Column],
    roles: dict[str, Column],
    options: ReadOptions,
) -> Iterator[str]:
    is_plain = not pair or pair.are_named_ends or pair.come_first or table.vertices is not None
    if pair and unused and not (is_plain or options.source):
        titles = " and ".join(f'"{table.columns[end.index]}"' for end in pair.columns)
        yield f"{table.name}: {titles} were taken as the ends."
    if copies := [c.name for c in unused if squashed(c.name) in ("cc", "bcc") and c.count]:
        yield f"{table.name}: the recipients in {' and '.join(copies)} were not read."
    if "direction" in roles:
        title = table.columns[roles["direction"].index]
        yield f'{table.name}: the rows that "{title}" calls incoming were turned round.'
