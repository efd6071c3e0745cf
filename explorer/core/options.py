"""What a user can say about the input. Every field is plain JSON; `None` means "find out"."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from os import PathLike, fspath
from typing import Any

from explorer.core.errors import InputError

TIES = "ties"
COUNT = "count"
ALL_SHEETS = "*"  # which Excel forbids in a sheet's name
FILE_NAME, SHEET_NAME = "{file}", "{sheet}"  # as the owner of a log
ROW = "{row}"  # as the thing that is shared: the people whom one row lists are tied
NONE = "none"  # as a column or a phone region: there is none, whatever would be guessed
LAYOUTS = EDGES, MATRIX, NEIGHBOURS, GROUPS, VERTICES, POINTS, SKIP = (
    "edges",
    "matrix",
    "neighbours",
    "groups",
    "vertices",
    "points",
    "skip",
)
CHOICES = {
    "decimal": (".", ","),
    "date_order": ("dmy", "mdy", "ymd"),
    "separator": ("tab", ";", "|", ",", "space"),
    "mirrored": ("once", "sum"),
    "layout": LAYOUTS,
}
# Each of these names a column. The ends may name several, as in "To+Cc".
COLUMN_OPTIONS = (
    "source",
    "target",
    "direction",
    "time",
    "time_of_day",
    "end_time",
    "year",
    "month",
    "day",
    "duration",
    "key",
    "label",
)
# These may differ from file to file and from sheet to sheet. The others hold for the whole network.
TABLE_OPTIONS = (
    *COLUMN_OPTIONS,
    "layout",
    "owner",
    "header",
    "separator",
    "decimal",
    "date_order",
    "time_zone",
    "encoding",
    "sheet",
)


@dataclass(frozen=True)
class ReadOptions:
    """How files become rows; `explorer.load` describes each option.

    Columns are given by name, or by number from 1. `overrides` holds (table, option, value) for
    single files and sheets, each named as the account names it.
    """

    source: str | None = None
    target: str | None = None
    time: str | None = None
    nodes: tuple[str, ...] = ()
    phone_region: str | None = None
    drop_duplicates: bool = False
    skip_bad_rows: bool = False
    decimal: str | None = None
    date_order: str | None = None
    sheet: str | None = None
    header: bool | None = None
    mirrored: str | None = None
    encoding: str | None = None
    two_mode: bool | None = None
    direction: str | None = None
    owner: str | None = None
    layout: str | None = None
    overrides: tuple[tuple[str, str, str | bool], ...] = ()
    shared: tuple[str, ...] = ()
    within: float | None = None
    largest_group: int | None = None
    periods: bool = False
    time_of_day: str | None = None
    end_time: str | None = None
    year: str | None = None
    month: str | None = None
    day: str | None = None
    duration: str | None = None
    key: str | None = None
    label: str | None = None
    time_zone: str | None = None
    separator: str | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "overrides", tuple(map(tuple, self.overrides)))  # JSON has lists
        object.__setattr__(self, "nodes", _texts(self.nodes or ()))
        object.__setattr__(self, "shared", _texts(self.shared or ()))
        if self.within is not None and not self.within >= 0:
            raise InputError(f"within must be 0 or more seconds, not {self.within}.")
        if self.largest_group is not None and self.largest_group < 2:
            raise InputError(f"The largest group must be 2 or more, not {self.largest_group}.")
        for option in (*CHOICES, "header", "two_mode"):
            _check(option, getattr(self, option))
        for table, option, value in self.overrides:
            if option not in TABLE_OPTIONS:
                raise InputError(
                    f'{table}: "{option}" cannot be set for one file. '
                    f"These can: {', '.join(TABLE_OPTIONS)}."
                )
            _check(option, value)

    @property
    def region(self) -> str | None:
        """The country by which phone numbers are respelled."""
        return None if str(self.phone_region).lower() == NONE else self.phone_region

    def changed(self, changes: Mapping[str, Any], table: str = "") -> "ReadOptions":
        """With other values, for one file or sheet if it is named. None takes a value back.

        An option that can only hold for the whole network is set for the whole network.
        """
        own = {key: value for key, value in changes.items() if table and key in TABLE_OPTIONS}
        kept = [entry for entry in self.overrides if entry[0] != table or entry[1] not in own]
        added = [(table, key, value) for key, value in own.items() if value is not None]
        shared = {key: value for key, value in changes.items() if key not in own}
        return replace(self, overrides=tuple(sorted(kept + added)), **shared)

    def of(self, *tables: str) -> "ReadOptions":
        """The options that hold for a table. Give its file's name first, and then its own."""
        own: dict[str, Any] = {
            option: value
            for table in tables
            for name, option, value in self.overrides
            if name == table
        }
        return replace(self, overrides=(), **own)


def _check(option: str, value: object) -> None:
    if option in ("header", "two_mode") and value not in (None, True, False):
        raise InputError(f'{option} must be True or False, not "{value}".')
    if option in CHOICES and value not in (None, *CHOICES[option]):
        listed = " or ".join(f'"{choice}"' for choice in CHOICES[option])
        raise InputError(f'{option} must be {listed}, not "{value}".', option, CHOICES[option])


OF_ROWS, OF_VERTICES = "rows", "vertices"


@dataclass(frozen=True)
class Condition:
    """Keep the rows or vertices whose `column` has one of `values`, or is from `low` to `high`.

    `of` is "rows" or "vertices". Without it, a column of the rows goes before an attribute.
    """

    column: str
    values: tuple[str, ...] | None = None
    low: float | None = None
    high: float | None = None
    of: str | None = None

    def __post_init__(self) -> None:
        if (self.values is None) == (self.low is None and self.high is None):
            raise InputError(f'To filter by "{self.column}", give either values or a range.')
        if self.of not in (None, OF_ROWS, OF_VERTICES):
            raise InputError(f'A filter is of "{OF_ROWS}" or of "{OF_VERTICES}", not "{self.of}".')
        if self.values is not None:
            object.__setattr__(self, "values", _texts(self.values))


@dataclass(frozen=True)
class RowFilter:
    """Which rows make the graph, and what they weigh.

    `weight` is "ties", "count" or a column. `since` and `until` are ISO dates or times, or
    numbers; both are inclusive. `min_weight` applies to a pair's total, before the logarithm.
    Every condition in `where` must hold. Each pair in `merged` is one person, under the first id.
    With `words`, only the rows are kept that hold all of them, in any column.
    """

    weight: str | None = None
    log_weights: bool = False
    exclude: tuple[str, ...] = ()
    since: str | None = None
    until: str | None = None
    min_weight: float = 0.0
    where: tuple[Condition, ...] = ()
    merged: tuple[tuple[str, str], ...] = ()
    words: str = ""

    def __post_init__(self) -> None:
        where = (Condition(**each) if isinstance(each, dict) else each for each in self.where)
        object.__setattr__(self, "where", tuple(where))  # JSON has lists and dicts
        object.__setattr__(self, "exclude", _texts(self.exclude))
        object.__setattr__(self, "merged", tuple(map(_texts, self.merged)))
        if any(len(pair) != 2 for pair in self.merged):
            raise InputError('merged must be a list of pairs of ids, such as [("ora", "ora2")].')
        if not self.min_weight >= 0:
            raise InputError(f"The least weight must be 0 or more, not {self.min_weight}.")


def split_options(keywords: Mapping[str, Any]) -> tuple[ReadOptions, RowFilter]:
    """What the keywords of `explorer.load` say about reading, and about filtering."""
    given = dict(keywords)
    per_file = given.pop("per_file", None) or {}
    given["where"] = [
        Condition(column, low=kept.start, high=kept.stop)
        if isinstance(kept, slice)
        else Condition(column, kept)
        for column, kept in (given.get("where") or {}).items()
    ]
    filters = {each.name: given.pop(each.name) for each in fields(RowFilter) if each.name in given}
    options = ReadOptions(**given)
    for name, changes in per_file.items():
        options = options.changed(changes, name)
    return options, RowFilter(**filters)


def _texts(given: Any) -> tuple[str, ...]:
    is_one = isinstance(given, str) or not isinstance(given, Iterable)
    listed = [given] if is_one else given
    return tuple(fspath(each) if isinstance(each, PathLike) else str(each) for each in listed)
