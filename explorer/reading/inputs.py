"""Several tables as one input, even when they name their columns differently."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from explorer.core.errors import InputError
from explorer.core.options import COUNT, POINTS, SKIP, TIES, VERTICES, ReadOptions
from explorer.reading.names import column_called, named_like, squashed
from explorer.reading.numbers import seconds_per_unit
from explorer.reading.questions import posed
from explorer.reading.roles import Roles, numeric_columns
from explorer.reading.rows import Plan, make_plan
from explorer.reading.strays import StrayTest
from explorer.reading.survey import Entry, survey
from explorer.reading.table import Table, no_edges

_NAMED_FILES = 3


@dataclass(frozen=True)
class Input:
    table: Table
    file: str
    options: ReadOptions
    strays: StrayTest | None
    roles: Roles
    numbers: dict[str, int]  # its numeric columns, under the names that all tables share
    others: dict[str, int]  # likewise, every column but the ends and the time

    @property
    def unit(self) -> float | None:
        """Of its durations, in seconds."""
        column = self.roles.duration
        return None if column is None else seconds_per_unit(self.table.columns[column])

    def plan(self, numbers: dict[str, int], with_time: bool, in_seconds: bool) -> Plan:
        plan = make_plan(self.table, self.roles, self.options, numbers, with_time)
        scaled = {
            name: replace(column, factor=self.unit or 1.0)
            for name, column in plan.numbers.items()
            if in_seconds and column.index == self.roles.duration
        }
        return replace(plan, numbers=plan.numbers | scaled, strays=self.strays)


@dataclass(frozen=True)
class Inputs:
    edges: list[Input]
    entries: list[Entry]  # every file and sheet

    @property
    def vertices(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.layout == VERTICES]

    @property
    def sides(self) -> tuple[str, str] | None:
        return next((each.roles.sides for each in self.edges if each.roles.sides), None)

    @property
    def mixes_units(self) -> bool:
        return len({each.unit for each in self.edges} - {None}) > 1

    def notes(self) -> Iterator[str]:
        """What was left out, and what was converted. Encodings are known once all is read."""
        if self.mixes_units:
            yield "The files give durations in different units. All were converted to seconds."
        for entry in self.entries:
            if entry.layout == SKIP:
                yield f"{entry.name} was left out: {entry.left_out}."
            elif entry.table and (encoding := entry.table.encoding()):
                yield f"{entry.name} was read as text in the encoding {encoding}."

    @property
    def name(self) -> str:
        return joint_name([each.table.name for each in self.edges])

    @property
    def numeric_columns(self) -> list[str]:
        return list(dict.fromkeys(name for each in self.edges for name in each.numbers))

    @property
    def weight_choices(self) -> list[str]:
        return [TIES, COUNT, *self.numeric_columns]

    @property
    def default_weight(self) -> str:
        for each in self.edges:
            for name, column in each.numbers.items():
                if column == each.roles.weight:
                    return name
        return TIES

    @property
    def are_timed(self) -> bool:
        return any(each.roles.time is not None for each in self.edges)

    def open_weight(self) -> InputError | None:
        """The question to ask if no weight is chosen."""
        for each in self.edges:
            if names := [name for name, index in each.numbers.items() if index in each.roles.ties]:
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
            if each.roles.time is None:
                message = f"{each.table.name}: there is no column of times to choose a period by."
                return InputError(message, "time", each.table.columns, (), each.table.name)
        return None

    def event_plans(self) -> list[Plan]:
        """How to know one event in two files; none unless two files have times."""
        if len({each.file for each in self.edges if each.roles.time is not None}) < 2:
            return []
        plans = []
        for each in self.edges:
            sizes = [
                each.roles.duration,
                each.roles.weight,
                *named_like("amount", each.table.columns),
            ]
            sizes = [size for size in sizes if size in each.numbers.values()]
            numbers = {"size": sizes[0]} if sizes and sizes[0] is not None else {}
            # Rows that are alike in all else are one event, whichever way a date is read.
            lenient = replace(each.options, skip_bad_rows=True)
            lenient = replace(lenient, date_order=lenient.date_order or self._usual_date_order)
            plan = replace(each, options=lenient).plan(numbers, True, in_seconds=True)
            is_log = plan.calendar or each.roles.duration is not None
            plans.append(replace(plan, reads_time=plan.reads_time and is_log and not plan.until))
        return plans if sum(plan.reads_time for plan in plans) > 1 else []

    @cached_property
    def _usual_date_order(self) -> str:
        for each in self.edges:
            with suppress(InputError):
                if order := each.plan({}, with_time=True, in_seconds=False).date_order:
                    return order
        return "dmy"

    def plans(self, wanted: list[str], with_time: bool) -> list[Plan]:
        """How to read each table's ends, its wanted numeric columns and perhaps its times."""
        plans, kinds, currencies = [], {}, dict[str, str]()
        for each in self.edges:
            numbers = {name: column for name, column in each.numbers.items() if name in wanted}
            plans.append(plan := each.plan(numbers, with_time, self.mixes_units))
            for name, column in plan.numbers.items():
                if column.currency:  # the first file's holds for all
                    sign = currencies.setdefault(name, column.currency)
                    plan.numbers[name] = replace(column, currency=sign)
            if plan.reads_time:
                kinds[plan.calendar] = each.table.name
        if len(kinds) > 1:
            raise InputError(
                f"The times in {kinds[True]} are dates, but those in {kinds[False]} are plain "
                "numbers. Write both in one way."
            )
        return plans


def answered(entries: list[Entry]) -> list[Entry]:
    """The entries that are not left out. The first question that is open is raised."""
    for entry in entries:
        if entry.question:
            raise posed(entry, entries) from entry.question.__cause__
    if not (used := [entry for entry in entries if entry.layout != SKIP]):
        raise no_edges(joint_name([entry.name for entry in entries]))
    return used


def open_inputs(sources: Any, options: ReadOptions) -> Inputs:
    entries = survey(sources, options)
    edges, shared = [], dict[str, str]()
    for entry in answered(entries):
        table, roles = entry.edges, entry.roles
        if entry.layout == POINTS:
            raise InputError(f"{entry.name}: a table of points is clustered, not read as edges.")
        if table is None or roles is None:
            continue
        role_of, numeric, others = roles.by_column(), numeric_columns(table, roles), {}
        titles = dict(enumerate(table.columns)) | {column: name for name, column in numeric.items()}
        for column, name in titles.items():
            if column in (*roles.ends, roles.time, roles.clock, table.until, table.continues):
                continue
            kind = (
                f"the {role_of[column]}"
                if column in (roles.weight, roles.duration)
                else squashed(name) or name
            )
            common = shared.setdefault(kind, name)
            others[name if common in others else common] = column
        numbers = {name: column for name, column in others.items() if column in numeric.values()}
        is_plain = table is entry.table and table.vertices is None
        strays = StrayTest.of(entry.columns, roles) if is_plain else None
        edges.append(Input(table, entry.file, entry.options, strays, roles, numbers, others))
    if not edges:
        raise no_edges(joint_name([entry.name for entry in entries]))
    return Inputs(edges, entries)


def joint_name(names: Sequence[str]) -> str:
    more = f" and {len(names) - _NAMED_FILES:,} more" if len(names) > _NAMED_FILES else ""
    return ", ".join(names[:_NAMED_FILES]) + more


def chosen_weight(wanted: str, choices: list[str], name: str) -> str:
    """The choice that a user means, in any case; "duration" finds "Duration (s)" too."""
    wanted = str(wanted)
    column = column_called(f"column {wanted}" if wanted.isdecimal() else wanted, choices)
    alike = [
        column
        for role in ("duration", "weight")
        if named_like(role, [wanted])
        for column in named_like(role, choices)
    ]
    if column is None and not alike:
        raise InputError(
            f'{name}: there is no column of numbers "{wanted}" to weigh by. '
            f"The choices are: {', '.join(choices)}.",
            "weight",
            tuple(choices),
        )
    return choices[alike[0] if column is None else column]
