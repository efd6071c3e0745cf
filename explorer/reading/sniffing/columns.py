"""What each column holds, worked out once from a table's first rows."""

import re
from collections import Counter
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache

import numpy as np
import pyarrow.compute as pc

from explorer.core.arrays import FloatArray, IntegerArray
from explorer.core.memo import cached_property
from explorer.reading.ids import HIDDEN, PARTY_TAG
from explorer.reading.names import has_word, is_named, named_like, topic
from explorer.reading.numbers import CURRENCY, FLAG, flags_as_digits, parse_numbers
from explorer.reading.table import Table
from explorer.reading.text import Text, filled, is_blank, mask, matches
from explorer.reading.times import is_dated

END_ROLES = ("source", "target", "one_end", "other_end")
SEARCHED_COLUMNS = 100
_JUDGED_VALUES = 100
_FEW_VALUES = 8
TELLING_ROWS = 5  # fewer say nothing about order or repetition


class Kind(StrEnum):
    PHONE = "phone or account numbers"
    ADDRESS = "addresses"
    NAME = "names"
    CODE = "codes"
    INTEGER = "whole numbers"
    ROW_ID = "row ids"
    AMOUNT = "amounts"
    TIME = "times"
    CLOCK = "times of day or durations"
    FLAG = "yes or no"
    TEXT = "text"
    EMPTY = "empty"


CONTACTS = (Kind.PHONE, Kind.ADDRESS)
NUMBERS = (Kind.INTEGER, Kind.AMOUNT)
IDS = (*CONTACTS, Kind.NAME, Kind.CODE, Kind.INTEGER)
# A cell is of the first kind that fits it.
_SPELLINGS = {
    Kind.ADDRESS: r"(?:\S+\s+){0,6}\S*[^\s@]@\w.*|(?:\d{1,3}\.){3}\d+|0x[0-9a-f]{40}",
    Kind.CLOCK: r"\d+:\d\d(?::\d\d(?:[.,]\d+)?)?(?:\s?[ap]m)?",
    Kind.INTEGER: r"-?(?:0|[1-9]\d{0,7})(?:\.0+)?|\d\.\d{8}0{10}e\+0\d",
    Kind.CODE: r"\d{15,}|0\d{1,5}",
    Kind.AMOUNT: rf"[-+−(]?(?:{CURRENCY})?[-+]?(?:(?:\d{{1,3}}(?:[,.' \xa0\u202f]\d{{3}})+|\d*)"
    rf"[.,]\d+(?<!\d{{9}}\.0)(?:e[-+]?\d+)?|\d{{1,8}}(?:e[-+]?\d+)?)(?:{CURRENCY}|%)?\)?",
    Kind.PHONE: r"(?>\(?\+?(?:\d[\s().\-/]{0,2}){7,15}+(?:[,;|] ?|$))+",
    Kind.TEXT: r"(?:\S++\s++){7}.*",
}
_PATTERNS = {kind: re.compile(spelling, re.I | re.S) for kind, spelling in _SPELLINGS.items()}
_EPOCH = r"1\d{9}(?:\d{3})*(?:\.\d+)?"


@dataclass(frozen=True, eq=False)
class Column:
    """One column of a table's first rows."""

    index: int
    name: str  # empty in a table without a header
    cells: Text

    @cached_property
    def values(self) -> Text:
        """The distinct cells that are not blank."""
        return filled(self.cells).unique()

    @cached_property
    def count(self) -> int:
        return len(filled(self.cells))

    @cached_property
    def kind(self) -> Kind:
        if not self.count:
            return Kind.EMPTY
        if self.count > 2 and matches(self.values, FLAG).all():
            return Kind.FLAG
        kind, is_an_end = _usual_kind(self.values), is_named(self.name, *END_ROLES)
        is_party = is_an_end or self.topic in ("party", "thing")
        # 20310314 is a date, unless the name says that it is an id.
        if not (is_party and matches(self.values[:10], r"\d+").all()) and is_dated(self.cells):
            return Kind.TIME
        if kind in (Kind.INTEGER, Kind.PHONE, Kind.CODE) and not is_party and self._is_row_id:
            return Kind.ROW_ID
        return kind

    @property
    def is_few(self) -> bool:
        """Whether it holds a few categories. One watched phone in every row is no category."""
        is_constant = len(self.values) == 1 < self.count
        are_few = len(self.values) <= _FEW_VALUES and self.count >= 3 * len(self.values)
        return (is_constant or are_few) and self.kind not in CONTACTS

    @property
    def is_varied(self) -> bool:
        return len(self.values) > _FEW_VALUES

    @property
    def may_be_party(self) -> bool:
        return self.kind in IDS and self.topic != "detail"

    @property
    def is_unique(self) -> bool:
        return len(self.values) >= 0.95 * self.count > 0

    @property
    def is_full(self) -> bool:
        return self.count >= 0.5 * len(self.cells)

    @cached_property
    def topic(self) -> str:
        return topic(self.name)

    @cached_property
    def numbers(self) -> FloatArray:
        is_flags = matches(self.values, FLAG).all()
        return parse_numbers(flags_as_digits(self.cells) if is_flags else self.cells)

    @cached_property
    def is_sorted(self) -> bool:
        steps = np.diff(self.numbers[np.isfinite(self.numbers)])
        return len(steps) > 1 and bool((steps >= 0).all() or (steps <= 0).all())

    @cached_property
    def may_be_epoch(self) -> bool:
        """Whether it may count the seconds since 1970, which are as long as phone numbers."""
        return len(self.values) > 1 and bool(matches(self.values, _EPOCH).all())

    @property
    def counts_rows(self) -> bool:
        """Whether it is like 1, 2, 3."""
        numbers = self.numbers[np.isfinite(self.numbers)]
        return len(numbers) > 1 and (np.diff(numbers) == 1).mean() > 0.9

    @property
    def description(self) -> str:
        is_category = self.is_few and self.kind in (Kind.NAME, Kind.CODE)
        return "a few categories" if is_category else str(self.kind)

    def shared(self, other: "Column") -> int:
        """How many values both columns hold."""
        return int(mask(pc.is_in(self.values, other.values)).sum())

    def agreement(self, other: "Column") -> float:
        """The share of this column's filled cells that equal their neighbour in the other."""
        same = mask(pc.equal(self.cells, other.cells)) & ~is_blank(self.cells)
        return float(same.sum() / max(self.count, 1))

    def describes(self, other: "Column", least_repeats: int = 3) -> bool:
        """Whether each value of the other comes with one of this, as a person with a class."""
        rows, pairs, distinct = self._beside(other)
        repeats = rows - distinct
        return repeats >= least_repeats and pairs - distinct <= 0.02 * repeats

    def varies_with(self, other: "Column") -> bool:
        """Whether each value of the other comes with several of this, as a film with viewers."""
        _, pairs, distinct = self._beside(other)
        return pairs >= 1.5 * distinct > 0

    def _beside(self, other: "Column") -> tuple[int, int, int]:
        """Of the rows that have both: their number, their distinct pairs, the other's values."""
        both = ~is_blank(self.cells) & ~is_blank(other.cells)
        own, keys = self._codes[both], other._codes[both]
        return len(keys), len(np.unique(keys * len(both) + own)), len(np.unique(keys))

    @cached_property
    def _codes(self) -> IntegerArray:
        return self.cells.dictionary_encode().indices.to_numpy().astype(np.int64)

    @property
    def _is_row_id(self) -> bool:
        is_named_so = has_word(self.name, "id uuid ref reference") and self.count >= TELLING_ROWS
        is_running = self.counts_rows and (self.count >= TELLING_ROWS or self.numbers[0] in (0, 1))
        return self.is_unique and (is_running or is_named_so)


def columns_of(table: Table) -> list[Column]:
    names = table.columns if table.named else [""] * len(table.columns)
    return [Column(index, names[index], cells) for index, cells in enumerate(table.sample)]


def named(role: str, columns: list[Column]) -> list[Column]:
    """The columns whose names suggest the role, the likeliest first."""
    return [columns[index] for index in named_like(role, [column.name for column in columns])]


@lru_cache(maxsize=1 << 14)
def _cell_kind(cell: str) -> Kind:
    cell = re.sub(f"(?i)^{PARTY_TAG}", "", cell[:200].strip())
    if _is_iban(cell.replace(" ", "")):
        return Kind.PHONE
    fitting = (kind for kind, pattern in _PATTERNS.items() if pattern.fullmatch(cell))
    return next(fitting, Kind.CODE if re.fullmatch(r"\S*\d\S*", cell) else Kind.NAME)


def _is_iban(text: str) -> bool:
    """By its check digits, since a bank's references look much the same."""
    if not re.fullmatch(r"[A-Z]{2}[0-9]{2}[A-Z0-9]{11,30}", text):
        return False
    return int("".join(str(int(sign, 36)) for sign in text[4:] + text[:4])) % 97 == 1


def _usual_kind(values: Text) -> Kind:
    values = values[:: len(values) // _JUDGED_VALUES + 1]
    is_hidden = matches(values, HIDDEN) & ~matches(values, r"-?\d+")
    voters = values if is_hidden.all() else values.filter(~is_hidden)
    votes = Counter(map(_cell_kind, voters.to_pylist()))
    if votes[Kind.AMOUNT] > votes[Kind.INTEGER] / 20:  # some amounts happen to be whole
        votes[Kind.AMOUNT] += votes.pop(Kind.INTEGER, 0)
    return max(Kind, key=lambda kind: votes[kind])
