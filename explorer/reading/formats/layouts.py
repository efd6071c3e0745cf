"""A table's layout, by which the data rows are told from comments, headers and totals."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from explorer.core.arrays import BoolArray
from explorer.reading.formats.cells import Grid
from explorer.reading.names import pattern
from explorer.reading.table import Piece
from explorer.reading.text import mask, matches, to_buffers

is_value = re.compile(r"[-+(]?\.?\d[\d\s.,:/()+eETZ-]*").fullmatch  # a number, date or phone
is_total_label = re.compile("(?i)" + pattern("<total>")).fullmatch
_HASH, _PERCENT = b"#%"
_RULE = r"[-=*_+ ]{3,}|```\w*"
_BEGINS_A_RULE = np.isin(np.arange(256), list(b"-=*_`"))
_LOWER_CASE = 0x20  # the bit that tells a from A


@dataclass(frozen=True)
class Layout:
    columns: tuple[str, ...]
    header: tuple[str, ...]  # as it is written; empty if there is none
    first_line: int  # of the data
    spaced: bool  # whether blanks separate the cells
    notes: tuple[str, ...]

    def piece(self, place: str, grid: Grid, fraction: float | None = None) -> Piece:
        """The data rows of a grid."""
        grid = grid.where(slice(np.searchsorted(grid.lines, self.first_line), None)).unguarded()
        ignored = comments(grid, self.spaced, bool(self.header)) | self._repeated_headers(grid)
        if fraction == 1 and len(grid) and self.header:
            ignored[-1] |= _is_total(grid.row(len(grid) - 1), self.header)
        if ignored.any():
            grid = grid.where(~ignored)
        overfull = np.flatnonzero(grid.width > len(self.columns))
        return Piece(place, grid.lines, grid.column, overfull, int(ignored.sum()), fraction, grid)

    def _repeated_headers(self, grid: Grid) -> BoolArray:
        repeats = np.zeros(len(grid), np.bool_)
        if not self.header:
            return repeats
        rows = np.flatnonzero(grid.width == len(self.header))
        # A byte order mark may cling to the first name, so the quick test is on the last.
        offsets, data = to_buffers(grid.cells)
        initials = data[offsets[grid.first[rows] + len(self.header) - 1]]
        rows = rows[(initials | _LOWER_CASE) == (self.header[-1].encode()[0] | _LOWER_CASE)]
        for index in range(len(self.header) if len(rows) else 0):
            cells = pc.utf8_ltrim(grid.where(rows).column(index), "\ufeff")
            rows = rows[mask(pc.equal(pc.utf8_lower(cells), self.header[index].lower()))]
        repeats[rows] = True
        return repeats


def comments(grid: Grid, spaced: bool, after_header: bool = False) -> BoolArray:
    """Rules, and rows that begin with # or %. Between separators, "#kelp" may be an id."""
    offsets, data = to_buffers(grid.cells)
    initial = data[offsets[grid.first]]
    marked = (initial == _HASH) | (initial == _PERCENT)
    if marked.any():
        rows = grid.where(marked)
        first, alone = rows.column(0), rows.width == 1
        if spaced:
            marked[marked] = matches(first, "[#%]+") if after_header else True
        elif after_header:
            marked[marked] = alone & matches(first, r"[#%]+|[#%].*\s.*")
        else:
            marked[marked] = matches(first, r"[#%]+\s.*") | (alone & matches(first, "[#%].*"))
    is_rule = _BEGINS_A_RULE[initial]
    if is_rule.any():
        rows = grid.where(is_rule)
        is_rule[is_rule] = matches(rows.column(0), _RULE) & matches(rows.column(1), f"{_RULE}|")
    return marked | is_rule


def _is_total(row: list[str], header: tuple[str, ...]) -> bool:
    """Whether a last row is like "Total,,85", or sums up the columns of a matrix."""
    word, *others = filter(None, row)
    is_no_edge = not all(row[:2]) or not header[0] or len(row) == 1
    return bool(is_total_label(word)) and is_no_edge and all(map(is_value, others))
