"""Several tables as one input, even when they name their columns differently."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from explorer.errors import InputError
from explorer.options import COUNT, TIES, ReadOptions
from explorer.reading.formats import open_tables
from explorer.reading.names import column_called, named_like, squashed
from explorer.reading.roles import Roles, find_roles, numeric_columns
from explorer.reading.rows import Plan, make_plan
from explorer.reading.table import Table, no_edges
from explorer.reading.vertex_tables import describes_vertices

_NAMED_FILES = 3


@dataclass(frozen=True)
class Input:
    table: Table
    roles: Roles
    numbers: dict[str, int]  # its numeric columns, under the names that all tables share
    others: dict[str, int]  # likewise, every column but the ends and the time


@dataclass(frozen=True)
class Inputs:
    edges: list[Input]
    vertices: list[Table]
    sides: tuple[str, str] | None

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

    def lack_of_weight(self, weight: str) -> InputError | None:
        for each in self.edges:
            if weight not in (TIES, COUNT, *each.numbers):
                return InputError(
                    f'{each.table.name}: there is no column "{weight}", which another file has. '
                    "Choose --weight ties or count, or read this file apart.",
                    "weight",
                    (TIES, COUNT),
                )
        return None

    def lack_of_time(self) -> InputError | None:
        for each in self.edges:
            if each.roles.time is None:
                return InputError(
                    f"{each.table.name}: there is no column of times to choose a period by. "
                    "Name one with --time."
                )
        return None

    def plans(self, options: ReadOptions, wanted: list[str], with_time: bool) -> list[Plan]:
        """How to read each table's ends, its wanted numeric columns and perhaps its times."""
        plans, kinds = [], {}
        for each in self.edges:
            numbers = {name: column for name, column in each.numbers.items() if name in wanted}
            plans.append(plan := make_plan(each.table, each.roles, options, numbers, with_time))
            if plan.reads_time:
                kinds[plan.calendar] = each.table.name
        if len(kinds) > 1:
            raise InputError(
                f"The times in {kinds[True]} are dates, but those in {kinds[False]} are plain "
                "numbers. Write both in one way."
            )
        return plans


def open_inputs(sources: Any, options: ReadOptions) -> Inputs:
    sources = list(sources) if isinstance(sources, list | tuple) else [sources]
    if not sources:
        raise InputError("No input was given. Name at least one file.")
    tables = open_tables(sources, options)
    name = joint_name([table.name for table in tables])
    tables = [table for table in tables if not _is_empty(table)]
    if not tables:
        raise no_edges(name)
    describing = describes_vertices(tables)
    vertices = [table for table, flag in zip(tables, describing, strict=True) if flag]
    tables = [table for table, flag in zip(tables, describing, strict=True) if not flag]
    if options.nodes is not None:
        vertices += open_tables([options.nodes], ReadOptions(), edges=False)
    edges, shared = [], dict[str, str]()
    for table in tables:
        roles = find_roles(table, _options_for(table, tables, options))
        role_of, numeric, others = roles.by_column(), numeric_columns(table, roles), {}
        titles = dict(enumerate(table.columns)) | {column: name for name, column in numeric.items()}
        for column, name in titles.items():
            if column in (roles.source, roles.target, roles.time, roles.clock):
                continue
            kind = f"the {role_of[column]}" if column in role_of else squashed(name) or name
            common = shared.setdefault(kind, name)
            others[name if common in others else common] = column
        numbers = {name: column for name, column in others.items() if column in numeric.values()}
        edges.append(Input(table, roles, numbers, others))
    return Inputs(edges, vertices, _sides(edges, options))


def _sides(edges: list[Input], options: ReadOptions) -> tuple[str, str] | None:
    stated = next((each.table.sides for each in edges if each.table.sides), None)
    if stated or not options.two_mode:
        return stated
    table, roles = edges[0].table, edges[0].roles
    if not table.named:
        return "left", "right"
    return table.columns[roles.source], table.columns[roles.target]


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
            f"The choices for --weight are: {', '.join(choices)}.",
            "weight",
            tuple(choices),
        )
    return choices[alike[0] if column is None else column]


def _is_empty(table: Table) -> bool:
    """Whether it is a header alone, as for a day without calls: its columns show no contents."""
    return table.vertices is None and not len(table.sample[0]) and not any(map(len, table.pieces()))


def _options_for(table: Table, tables: list[Table], options: ReadOptions) -> ReadOptions:
    """A column that is named for one of the files is left to be found in the others."""
    for option in ("source", "target", "time"):
        name = getattr(options, option)
        if name is None or column_called(name, table.columns) is not None:
            continue
        if any(column_called(name, other.columns) is not None for other in tables):
            options = replace(options, **dict[str, Any]({option: None}))
    return options
