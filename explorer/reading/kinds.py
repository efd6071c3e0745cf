"""What each column holds, worked out once from a table's first rows."""

import re
from collections import Counter
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, lru_cache

import numpy as np
import pyarrow.compute as pc

from explorer.core.arrays import FloatArray, IntegerArray
from explorer.reading.ids import EMAIL, HIDDEN, PARTY_TAG
from explorer.reading.names import INCOMING, OUTGOING, named_like, names_an_end, topic, words
from explorer.reading.numbers import CURRENCY, flags_as_digits, parse_numbers
from explorer.reading.table import Table
from explorer.reading.text import Text, filled, half_of, is_blank, mask, matches
from explorer.reading.times import is_dated

SEARCHED_COLUMNS = 100
_JUDGED_VALUES = 100
_FEW_VALUES = 8
_TELLING_ROWS = 5  # fewer say nothing about order or repetition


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
    DIRECTION = "directions"
    TEXT = "text"
    EMPTY = "empty"


CONTACTS = (Kind.PHONE, Kind.ADDRESS)
NUMBERS = (Kind.INTEGER, Kind.AMOUNT)
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
# A cell is of the first kind that fits it.
_SPELLINGS = {
    Kind.ADDRESS: rf"(?:[^@]*<|\W{{0,2}}){EMAIL}(?:[>'\]]*|[>']*[,;].*)|(?:\d{{1,3}}\.){{3}}\d+",
    Kind.CLOCK: r"\d+:\d\d(?::\d\d(?:[.,]\d+)?)?(?:\s?[ap]m)?",
    Kind.TIME: rf"(?:[a-z]+,? )?(?:(?:\d{{4}}|\d\d?)([-/.]) ?\d\d?\1 ?\d{{1,4}}|"
    rf"\d\d?[-. ]*{_MONTH}[-., ]*\d{{2,4}}|{_MONTH}\.? +\d\d?\D.*\d\d|\d{{8}}[T _]\d{{4,6}})"
    r"(?:[ T_,:Z].*)?|(?:19|20)\d\d[01]\d[0-3]\d[0-2]\d[0-5]\d[0-5]\d",
    Kind.INTEGER: r"-?(?:0|[1-9]\d{0,7})(?:\.0+)?|\d\.\d{8}0{10}e\+0\d",
    Kind.CODE: r"\d{15,}|0\d{1,5}",
    Kind.AMOUNT: rf"[-+−(]?(?:{CURRENCY})?[-+]?(?:(?:\d{{1,3}}(?:[,.' \xa0\u202f]\d{{3}})+|\d*)"
    rf"[.,]\d+(?<!\d{{9}}\.0)(?:e[-+]?\d+)?|\d{{1,8}}(?:e[-+]?\d+)?)(?:{CURRENCY}|%)?\)?",
    Kind.PHONE: r"(?>\(?\+?(?:\d[\s().\-/]{0,2}){7,15}+(?:[,;|] ?|$))+",
    Kind.TEXT: r"(?:\S++\s++){7}.*",
}
_PATTERNS = {kind: re.compile(spelling, re.I | re.S) for kind, spelling in _SPELLINGS.items()}
FLAG = r"[01](?:\.0)?|true|false|yes|no|[yntf]"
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
        kind = _usual_kind(self.values)
        if kind == Kind.TIME:
            return kind if is_dated(self.cells) else Kind.CODE
        if kind in (Kind.NAME, Kind.CODE) and self._holds_directions:
            return Kind.DIRECTION
        if names_an_end(self.name) or self.topic in ("party", "thing"):
            return kind
        if kind in (Kind.INTEGER, Kind.PHONE, Kind.CODE):
            return Kind.ROW_ID if self._is_row_id else Kind.TIME if self._counts_seconds else kind
        return kind

    @property
    def is_few(self) -> bool:
        """Whether it holds a few categories. One watched phone in every row is no category."""
        few = len(self.values) <= _FEW_VALUES and self.count >= 3 * len(self.values)
        return few and self.kind not in CONTACTS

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

    @property
    def is_sorted(self) -> bool:
        numbers = self.numbers[np.isfinite(self.numbers)]
        steps = np.diff(numbers)
        return len(steps) > 1 and bool((steps >= 0).all() or (steps <= 0).all())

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

    def describes(self, other: "Column") -> bool:
        """Whether each value of the other comes with one of this, as a person with a class."""
        both = ~is_blank(self.cells) & ~is_blank(other.cells)
        own, keys = self._codes[both], other._codes[both]
        pairs, distinct = len(np.unique(keys * len(both) + own)), len(np.unique(keys))
        repeats = len(keys) - distinct
        return repeats >= 3 and pairs - distinct <= 0.02 * repeats

    @cached_property
    def _codes(self) -> IntegerArray:
        return self.cells.dictionary_encode().indices.to_numpy().astype(np.int64)

    @property
    def _holds_directions(self) -> bool:
        if len(self.values) > 2 * _FEW_VALUES or half_of(matches(self.values, r"(?:\S+ ){3}.*")):
            return False
        known = matches(self.cells, f"{INCOMING}|{OUTGOING}").sum() / self.count
        return known > 0.7 or (known > 0 and bool(named_like("direction", [self.name])))

    @property
    def _counts_seconds(self) -> bool:
        is_varied = self.count >= _TELLING_ROWS and len(self.values) > self.count / 3
        is_timelike = is_varied and self.is_sorted and not self.counts_rows
        return bool(self.name) and is_timelike and matches(self.values, _EPOCH).mean() > 0.9

    @property
    def _is_row_id(self) -> bool:
        is_named = {"id", "uuid", "ref", "reference"} & set(words(self.name))
        is_named_so = bool(is_named) and self.count >= _TELLING_ROWS
        is_running = self.counts_rows and (self.count >= _TELLING_ROWS or self.numbers[0] in (0, 1))
        return self.is_unique and (is_running or is_named_so)


def columns_of(table: Table) -> list[Column]:
    names = table.columns if table.named else [""] * len(table.columns)
    return [Column(index, names[index], cells) for index, cells in enumerate(table.sample)]


@lru_cache(maxsize=1 << 14)
def cell_kind(cell: str) -> Kind:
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
    votes = Counter(map(cell_kind, values.to_pylist()))
    if any(votes[kind] for kind in CONTACTS):  # hidden parties have no vote
        votes -= Counter(map(cell_kind, values.filter(matches(values, HIDDEN)).to_pylist()))
    if votes[Kind.AMOUNT] > votes[Kind.INTEGER] / 20:  # some amounts happen to be whole
        votes[Kind.AMOUNT] += votes.pop(Kind.INTEGER, 0)
    return max(Kind, key=lambda kind: votes[kind])
