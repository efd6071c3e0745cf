"""Rows that are no records: footers, totals and units, whose cells are unlike their columns."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from explorer.core.arrays import BoolArray, IntegerArray
from explorer.reading.ids import HIDDEN
from explorer.reading.names import pattern
from explorer.reading.table import Piece
from explorer.reading.text import Text, is_blank, mask, matches, text_of, unless_matched

# A number, a phone number or a time.
VALUE = r"[[:punct:]\s€£]*\d\S*(?:\s+(?:\S*\d\S*|[a-z]{1,4}|[[:punct:]€£]+))*"
_CONTACT = r".*@.*|(?:\D*\d){6}.*"
_TOTAL = pattern("<total>") + r"(?:[\s:].*)?"
_STARTS_A_VALUE = np.isin(np.arange(256), list(b"+0123456789"))


@dataclass(frozen=True)
class StrayTest:
    ends: tuple[int, ...]
    time: int | None  # if it is among the patterns
    patterns: dict[int, str]  # that the cells of the columns of values match
    has_contacts: bool
    most_words: int  # in an ordinary id
    names: tuple[str, ...]  # that recur among the ends: a row with one of them is a record

    def records(self, piece: Piece) -> Piece:
        """The piece without its strays, which are counted as ignored."""
        if piece.grid is None or not len(piece):
            return piece
        # Only a few rows are looked at closely: short ones, the last, and those that begin oddly.
        is_suspect = piece.grid.width <= max(*self.ends, self.time or 0)
        is_suspect[-1] |= piece.fraction == 1
        witnesses = (c for c, like in self.patterns.items() if like == VALUE)
        if (witness := next(witnesses, None)) is not None:
            is_suspect |= ~_STARTS_A_VALUE[piece.grid.initials(witness)]
        suspects = np.flatnonzero(is_suspect)
        strays = suspects[self._are_strays(piece.take(suspects))] if len(suspects) else suspects
        return piece.without(strays) if len(strays) else piece

    def _are_strays(self, rows: Piece) -> BoolArray:
        def count(flags: Iterable[BoolArray]) -> IntegerArray:
            return np.sum([np.zeros(len(rows), np.int64), *flags], axis=0)

        first, ends = rows.text(0), [rows.text(end) for end in self.ends]
        typed = {column: rows.text(column) for column in self.patterns}
        fits = {column: matches(typed[column], like) for column, like in self.patterns.items()}
        misfits = {column: unless_matched(~fits[column], typed[column], HIDDEN) for column in typed}
        has_times = self.time is not None
        is_timed = count(fits[column] for column in fits if column == self.time) > 0
        blank_ends = count(map(is_blank, ends))
        odd_ends = count(misfits[end] for end in self.ends if end in typed)
        numbers_for_names = count(matches(rows.text(e), VALUE) for e in self.ends if e not in typed)
        longest = self.most_words + 1
        is_prose = count(unless_matched(word_counts(e) > longest, e, HIDDEN) for e in ends) > 0

        is_known = count(mask(pc.is_in(end, text_of(self.names))) for end in ends) > 0

        # "Total,3,15"
        is_odd = (blank_ends + odd_ends + numbers_for_names > 0) | (~is_known & has_times)
        is_total = count(matches(text, _TOTAL) for text in (first, *ends)) > 0
        is_total &= is_odd & ~is_timed

        # "Rows: 24", or a sentence
        has_no_values = count(~is_blank(cells) for cells in typed.values()) == 0
        is_label = matches(first, r".*:(?:\s.*)?") & (blank_ends + numbers_for_names > 0)
        is_remark = has_no_values & (is_label | (is_prose & bool(typed)))
        is_remark |= is_prose & (rows.grid.width == 1)

        # Words where the values belong, as in "(number),(number),(seconds)"
        is_wordy = (count(fits.values()) == 0) & (count(misfits.values()) > 1)
        if has_times:
            is_wordy |= ~is_timed & (is_prose | (odd_ends > 0))
        elif not self.has_contacts:  # a few names among numbered vertices are vertices too
            is_wordy &= is_prose | (count(misfits.values()) > odd_ends)
        if self.has_contacts and len(ends) == 2:
            has_contact = count(matches(end, _CONTACT) for end in ends) > 0
            is_wordy |= (odd_ends > 0) & ~has_contact & (is_prose | ~is_timed)

        return is_total | ((is_remark | is_wordy) & ~(is_known & (blank_ends == 0)))


def word_counts(cells: Text) -> np.ndarray:
    """How many words of letters each cell has."""
    return pc.count_substring_regex(cells, r"\S*[^[:punct:]\s\d]\S*").to_numpy()
