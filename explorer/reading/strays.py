"""Rows that are no records: footers, totals and units, whose cells are unlike their columns."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.arrays import BoolArray
from explorer.reading.ids import HIDDEN
from explorer.reading.kinds import CONTACTS, Column, Kind
from explorer.reading.names import TOTAL
from explorer.reading.roles import Roles
from explorer.reading.table import Piece
from explorer.reading.text import Text, filled, is_blank, mask, matches, text_of

# A number, a phone number or a time.
_VALUE = r"[[:punct:]\s€£]*\d\S*(?:\s+(?:\S*\d\S*|[a-z]{1,4}|[[:punct:]€£]+))*"
_PATTERNS = dict.fromkeys(Kind, _VALUE) | {Kind.ADDRESS: rf".*@.*|{_VALUE}"}
_CONTACT = r".*@.*|(?:\D*\d){6}.*"
_WORDY = (Kind.NAME, Kind.CODE, Kind.TEXT, Kind.DIRECTION, Kind.EMPTY)
_TESTED_COLUMNS = 12
_STARTS_A_VALUE = np.isin(np.arange(256), list(b"+0123456789"))


@dataclass(frozen=True)
class StrayTest:
    ends: tuple[int, ...]
    time: int | None  # if it is among the patterns
    patterns: dict[int, str]  # that the cells of the columns of values match
    has_contacts: bool
    most_words: int  # in an ordinary id
    names: Text  # that recur among the ends: a row with one of them is a record

    @classmethod
    def of(cls, columns: list[Column], roles: Roles) -> "StrayTest":
        ends = [columns[end] for end in roles.ends]
        timed = [] if roles.time is None else [columns[roles.time]]
        tested = dict.fromkeys([*ends, *timed, *columns[:_TESTED_COLUMNS]])
        patterns = {c.index: _PATTERNS[c.kind] for c in tested if _holds_values(c)}
        words = np.concatenate([[1], *(_words(filled(end.cells)) for end in ends)])
        named = [filled(end.cells) for end in ends if end.index not in patterns]
        counts = pa.concat_arrays([text_of([]), *named]).value_counts()
        return cls(
            names=counts.field("values").filter(counts.field("counts").to_numpy() > 1),
            ends=roles.ends,
            time=roles.time if roles.time in patterns else None,
            patterns=patterns,
            has_contacts=all(end.kind in CONTACTS and end.index in patterns for end in ends),
            most_words=int(np.quantile(words, 0.8, method="lower")),
        )

    def records(self, piece: Piece) -> Piece:
        """The piece without its strays, which are counted as ignored."""
        if piece.grid is None or not len(piece):
            return piece
        # Only a few rows are looked at closely: short ones, the last, and those that begin oddly.
        is_suspect = piece.grid.width <= max(*self.ends, self.time or 0)
        is_suspect[-1] |= piece.fraction == 1
        witnesses = (c for c, pattern in self.patterns.items() if pattern == _VALUE)
        if (witness := next(witnesses, None)) is not None:
            is_suspect |= ~_STARTS_A_VALUE[piece.grid.initials(witness)]
        suspects = np.flatnonzero(is_suspect)
        strays = suspects[self._are_strays(piece.take(suspects))] if len(suspects) else suspects
        return piece.without(strays) if len(strays) else piece

    def _are_strays(self, rows: Piece) -> BoolArray:
        cells = {column: rows.text(column) for column in {0, *self.ends, *self.patterns}}
        fits = {column: matches(cells[column], like) for column, like in self.patterns.items()}
        misfits = {
            column: ~fit & ~is_blank(cells[column]) & ~matches(cells[column], HIDDEN)
            for column, fit in fits.items()
        }

        def count(flags: list[BoolArray]) -> np.ndarray:
            return np.sum([np.zeros(len(rows), int), *flags], axis=0)

        ends = [cells[end] for end in self.ends]
        blank_ends = count([is_blank(end) for end in ends])
        odd_ends = count([misfits[end] for end in self.ends if end in misfits])
        numbers_for_names = count([matches(cells[e], _VALUE) for e in self.ends if e not in fits])
        is_prose = count([_words(end) > self.most_words + 1 for end in ends]) > 0
        is_prose &= count([matches(end, HIDDEN) & ~is_blank(end) for end in ends]) == 0
        is_total = count([matches(text, rf"{TOTAL}(?:[\s:].*)?") for text in (cells[0], *ends)]) > 0
        is_total &= blank_ends + odd_ends + numbers_for_names > 0
        is_foreign = (count(list(fits.values())) == 0) & (count(list(misfits.values())) > 1)
        if self.time is not None:
            is_foreign |= ~fits[self.time] & (is_prose | (odd_ends > 0))
        elif not self.has_contacts:  # a few names among numbered vertices are vertices too
            is_foreign &= is_prose | (count(list(misfits.values())) > odd_ends)
        if self.has_contacts and len(ends) == 2:
            has_party = count([matches(end, _CONTACT) for end in ends]) > 0
            is_timed = fits[self.time] if self.time is not None else False
            is_foreign |= (odd_ends > 0) & ~has_party & (is_prose | np.logical_not(is_timed))
        is_label = matches(cells[0], r".*:(?:\s.*)?") & (blank_ends + numbers_for_names > 0)
        is_bare = count([~is_blank(cells[column]) for column in fits]) == 0
        is_remark = (
            is_prose & ((rows.grid.width == 1) | (is_bare & bool(fits))) | is_label & is_bare
        )
        is_known = count([mask(pc.is_in(end, self.names)) for end in ends]) > 0
        return is_total | ((is_foreign | is_remark) & ~(is_known & (blank_ends == 0)))


def _holds_values(column: Column) -> bool:
    """Whether all of its cells are values, but for a few that may be strays."""
    if column.kind in _WORDY or not column.is_full:
        return False
    cells = filled(column.cells)
    cells = cells.filter(~matches(cells, HIDDEN) | matches(cells, _VALUE))
    misfits = int((~matches(cells, _PATTERNS[column.kind])).sum())
    return misfits < len(cells) / 2 and misfits <= max(4, len(cells) / 10)


def _words(cells: Text) -> np.ndarray:
    """How many words of letters each cell has."""
    return pc.count_substring_regex(cells, r"\S*[^[:punct:]\s\d]\S*").to_numpy()
