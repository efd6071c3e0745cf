"""What is known about a table before it is read. Reading by it takes no further guess."""

from dataclasses import dataclass, field

import pyarrow as pa
import pyarrow.compute as pc

from explorer.reading.numbers import NumberFormat
from explorer.reading.strays import StrayTest
from explorer.reading.table import Piece
from explorer.reading.text import text_of
from explorer.reading.times import TimeFormat

DATE_PARTS = ("year", "month", "day")
TIME_ROLES = ("time", "time_of_day", "end_time", *DATE_PARTS)


@dataclass(frozen=True)
class Schema:
    """Columns are given by their places. An end may have several, as "To" and "Cc"."""

    columns: tuple[str, ...]
    source: tuple[int, ...]  # empty in one person's log
    target: tuple[int, ...]  # empty where people are tied by what they share
    owner: str | None  # who stands in for the source
    roles: dict[str, int]  # direction, weight, duration, continues, and those of `TIME_ROLES`
    shared: tuple[int, ...]
    lists: dict[int, str]  # the columns that may list several values, and what separates these
    hidden: str | None  # the pattern of the stand-ins for a hidden party
    has_phones: bool
    declares_ids: bool  # as a graph file does, so that they are taken just as they are
    directed: bool
    sides: tuple[str, str] | None  # the two kinds of vertex in a two-mode network
    numeric: tuple[int, ...]  # the columns that could weigh the rows
    tie_flags: tuple[int, ...]  # those that may say which of all possible pairs are tied
    strays: StrayTest | None
    notes: tuple[str, ...]
    # Finding these may take a question, so it is done only for the columns that are needed.
    numbers: dict[str, NumberFormat] = field(default_factory=dict)
    time: TimeFormat | None = None

    @property
    def ends(self) -> tuple[int, ...]:
        return self.source + self.target

    @property
    def time_columns(self) -> list[int]:
        return [self.roles[role] for role in TIME_ROLES if role in self.roles]

    @property
    def is_timed(self) -> bool:
        return "time" in self.roles or "year" in self.roles

    def by_column(self) -> dict[int, str]:
        """The role of each column that has one."""
        roles = {column: role for role, column in self.roles.items()}
        roles |= dict.fromkeys(self.shared, "shared")
        return roles | dict.fromkeys(self.source, "source") | dict.fromkeys(self.target, "target")

    def dates(self, piece: Piece) -> pa.Array:
        """The cells of the time, or dates that are put together from their parts."""
        if "time" in self.roles:
            return piece.column(self.roles["time"])
        dash, first = text_of(["-", "1"])
        parts = [
            piece.text(self.roles[part]) if part in self.roles else first for part in DATE_PARTS
        ]
        dates = pc.binary_join_element_wise(*parts, dash)
        return pc.replace_substring(dates, ".0", "")  # as after an export through floats
