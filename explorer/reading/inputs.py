"""Several tables as one input, even when they name their columns differently."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from explorer.core.errors import InputError, Reading, about
from explorer.core.options import COUNT, POINTS, ROW, SKIP, TIES, VERTICES, ReadOptions
from explorer.reading.names import column_called, is_named, named_like, squashed
from explorer.reading.rows import RowReader
from explorer.reading.schema import Schema
from explorer.reading.sniffing.questions import posed
from explorer.reading.sniffing.spellings import number_format, seconds_per_unit, time_format
from explorer.reading.sniffing.survey import Entry, survey
from explorer.reading.table import Table, no_edges

_NAMED_FILES = 3


class EdgeTable:
    """A table of edges with its schema. `common` has the names that earlier tables gave."""

    def __init__(
        self, table: Table, schema: Schema, options: ReadOptions, common: dict[str, str]
    ) -> None:
        self.table, self.schema, self.options = table, schema, options
        self.others: dict[str, int] = {}  # all columns but the ends and the time
        role_of, roles = schema.by_column(), ("weight", "duration")
        for column, title in enumerate(table.columns):
            role = role_of.get(column)
            if role in (None, "shared", "direction", *roles):
                name = f"{title} column" if title in (TIES, COUNT) else title
                same = common.setdefault(
                    f"the {role}" if role in roles else squashed(name) or name, name
                )
                self.others[name if same in self.others else same] = column
        self.numbers = self.named(*schema.numeric)
        duration = schema.roles.get("duration")
        self.unit = None if duration is None else seconds_per_unit(table.columns[duration])

    def named(self, *columns: int | None) -> dict[str, int]:
        return {name: column for name, column in self.others.items() if column in columns}

    def reader(
        self, numbers: dict[str, int], with_time: bool, in_seconds: bool, **changes: Any
    ) -> RowReader:
        """How to read its ends, these numeric columns and perhaps its times."""
        table, schema, options = self.table, self.schema, replace(self.options, **changes)
        spelled = {}
        with about(table.name):
            for name, column in numbers.items():
                is_duration = column == schema.roles.get("duration")
                spelled[name] = number_format(table, column, options.decimal, is_duration)
                if is_duration and in_seconds:
                    spelled[name] = spelled[name]._replace(factor=self.unit or 1.0)
            time = time_format(table, schema, options) if with_time and schema.is_timed else None
        schema = replace(schema, numbers=spelled, time=time)
        period = table.name if options.periods else None
        return RowReader(table.name, schema, options.skip_bad_rows, options.largest_group, period)


class Inputs:
    def __init__(self, sources: Any, options: ReadOptions) -> None:
        self.entries = survey(sources, options)  # every file and sheet
        self.edges: list[EdgeTable] = []
        common: dict[str, str] = {}
        for entry in answered(self.entries):
            if entry.layout == POINTS:
                raise InputError(
                    f"{entry.name}: a table of points is clustered, not read as edges."
                )
            if entry.edges and entry.schema:
                self.edges.append(EdgeTable(entry.edges, entry.schema, entry.options, common))
        if not self.edges:
            raise no_edges(joint_name([entry.name for entry in self.entries]))
        edges = self.edges
        self.name = joint_name([each.table.name for each in edges])
        self.vertices = [entry for entry in self.entries if entry.layout == VERTICES]
        self.sides = next((each.schema.sides for each in edges if each.schema.sides), None)
        self.are_timed = any(each.schema.is_timed for each in edges)
        self.numeric_columns = list(dict.fromkeys(name for each in edges for name in each.numbers))
        weights = (name for each in edges for name in each.named(each.schema.roles.get("weight")))
        self.default_weight = next(weights, TIES)
        shared = [name for each in edges for name in each.named(*each.schema.shared)]
        self.shared = tuple(dict.fromkeys(shared + [ROW] * (ROW in options.shared)))
        self._mixes_units = len({each.unit for each in edges} - {None}) > 1

    def notes(self) -> Iterator[str]:
        """What was left out, and what was converted. Encodings are known once all is read."""
        if self._mixes_units:
            yield "The files give durations in different units. All were converted to seconds."
        for entry in self.entries:
            if entry.layout == SKIP:
                yield f"{entry.name} was left out: {entry.left_out}."
            elif entry.table and (encoding := entry.table.encoding()):
                yield f"{entry.name} was read as text in the encoding {encoding}."

    def open_weight(self) -> InputError | None:
        """The question to ask if no weight is chosen."""
        for each in self.edges:
            if names := each.named(*each.schema.tie_flags):
                name = each.table.name
                cause = "it lists every possible pair. Which column says whether a pair is tied?"
                return InputError(f"{name}: {cause}", "weight", (*names, TIES), table=name)
        return None

    def lack_of_weight(self, weight: str) -> InputError | None:
        for each in self.edges:
            if weight not in (TIES, COUNT, *each.numbers):
                return InputError(
                    f'{each.table.name}: there is no column "{weight}", which another file has. '
                    "Weigh by ties or count, or read this file apart.",
                    "weight",
                    (TIES, COUNT),
                )
        return None

    def lack_of_time(self) -> InputError | None:
        for each in self.edges:
            if not each.schema.is_timed:
                message = f"{each.table.name}: there is no column of times to choose a period by."
                return InputError(message, "time", each.table.columns, (), each.table.name)
        return None

    def readers(self, wanted: list[str], with_time: bool) -> list[RowReader]:
        """A reader for each table, all with the same currency and the same kind of times."""
        readers, currencies = [], dict[str, str]()
        for each in self.edges:
            numbers = {name: column for name, column in each.numbers.items() if name in wanted}
            readers.append(reader := each.reader(numbers, with_time, self._mixes_units))
            for name, spelling in reader.schema.numbers.items():
                if spelling.currency:
                    sign = currencies.setdefault(name, spelling.currency)
                    reader.schema.numbers[name] = spelling._replace(currency=sign)
        times = {reader.name: reader.schema.time for reader in readers if reader.schema.time}
        if len(kinds := {time.calendar: name for name, time in times.items()}) > 1:
            raise InputError(
                f"The times in {kinds[True]} are dates, but those in {kinds[False]} are plain "
                "numbers. Write both in one way."
            )
        zoned = next((name for name, time in times.items() if time.in_utc), None)
        local = next((name for name, time in times.items() if time.is_local), None)
        if zoned and local:
            others = "others in it" if times[local].in_utc else f"those in {zoned}"
            raise InputError(
                f"{local}: some times name no zone, but {others} do. Give their time zone, "
                "such as Europe/London or +05:30.",
                "time_zone",
                readings=[Reading("They are in UTC", {"time_zone": "UTC"}, table=local)],
                table=local,
            )
        return readers

    def event_readers(self) -> list[RowReader]:
        """How to know one event in two tables; none unless two of them are logs."""
        if sum(each.schema.is_timed for each in self.edges) < 2:
            return []
        # Rows that are alike in all else are one event, whichever way a date is read.
        usual_order = next(self._date_orders(), "dmy")
        readers = []
        for each in self.edges:
            roles = each.schema.roles
            sizes = [
                roles.get("duration"),
                roles.get("weight"),
                *named_like("amount", each.table.columns),
            ]
            numbers = [{"size": size} for size in each.schema.numeric if size in sizes]
            size = min(numbers, key=lambda own: sizes.index(own["size"]), default={})
            order = each.options.date_order or usual_order
            reader = each.reader(size, True, True, skip_bad_rows=True, date_order=order)
            time = reader.schema.time
            if not (time and (time.calendar or "duration" in roles) and "end_time" not in roles):
                reader = replace(reader, schema=replace(reader.schema, time=None))
            readers.append(reader)
        return readers if sum(bool(reader.schema.time) for reader in readers) > 1 else []

    def _date_orders(self) -> Iterator[str]:
        for each in self.edges:
            with suppress(InputError):
                if (time := each.reader({}, True, False).schema.time) and time.order:
                    yield time.order


def answered(entries: list[Entry]) -> list[Entry]:
    """The entries that are not left out. The first question that is open is raised."""
    for entry in entries:
        if entry.question:
            raise posed(entry, entries) from entry.question.__cause__
    if not (used := [entry for entry in entries if entry.layout != SKIP]):
        raise no_edges(joint_name([entry.name for entry in entries]))
    return used


def joint_name(names: Sequence[str]) -> str:
    more = f" and {len(names) - _NAMED_FILES:,} more" if len(names) > _NAMED_FILES else ""
    return ", ".join(names[:_NAMED_FILES]) + more


def chosen_weight(wanted: str, choices: list[str], name: str) -> str:
    """The choice that a user means, in any case; "duration" finds "Duration (s)" too."""
    wanted = str(wanted)
    column = column_called(f"column {wanted}" if wanted.isdecimal() else wanted, choices)
    roles = (role for role in ("duration", "weight") if is_named(wanted, role))
    alike = [column for role in roles for column in named_like(role, choices)]
    if column is None and not alike:
        raise InputError(
            f'{name}: there is no column of numbers "{wanted}" to weigh by. '
            f"The choices are: {', '.join(choices)}.",
            "weight",
            tuple(choices),
        )
    return choices[alike[0] if column is None else column]
