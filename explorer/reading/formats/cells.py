"""Delimited text split into rows of cells.

The usual parsers want rows of one length and lose the line numbers. This one takes ragged rows,
runs of spaces and any line end, and knows the line on which each row began.
"""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.core.arrays import BoolArray, IntegerArray
from explorer.core.errors import InputError
from explorer.core.kernels import kernel
from explorer.reading.text import ByteArray, Text, as_text, from_buffers, holds, to_buffers

TAB, LF, CR, SPACE, QUOTE, BRACE = b'\t\n\r "{'
_GUARDED = r"""(?s)^(?:'([^']*\d[^']*|[\w-]*)'|'([=+\-@\t\r].*)|'(\d{7,})|="([^"]*)")$"""


@dataclass(frozen=True)
class Grid:
    """Rows that are not blank, each up to its last filled cell."""

    cells: Text  # row after row
    first: IntegerArray  # each row's first cell
    width: IntegerArray
    lines: IntegerArray

    def __len__(self) -> int:
        return len(self.lines)

    def where(self, keep: BoolArray | slice | IntegerArray) -> "Grid":
        return replace(self, first=self.first[keep], width=self.width[keep], lines=self.lines[keep])

    def column(self, index: int) -> Text:
        short = self.width <= index
        chosen = pa.array(self.first + index, mask=short if short.any() else None)
        return as_text(self.cells.take(chosen))

    def initials(self, index: int) -> ByteArray:
        """The first byte of each row's cell in a column; any byte at all if the cell is blank."""
        offsets, data = to_buffers(self.cells)
        return data.take(offsets.take(self.first + index, mode="clip"), mode="clip")

    def unguarded(self) -> "Grid":
        """Without the apostrophes or ="…" that keep a spreadsheet from changing a cell."""
        if not holds(self.cells, b"'", b'="'):
            return self
        return replace(self, cells=pc.replace_substring_regex(self.cells, _GUARDED, r"\1\2\3\4"))

    def row(self, index: int) -> list[str]:
        return self.cells.slice(self.first[index], self.width[index]).to_pylist()


def split_cells(
    name: str, block: bytes, separator: str, braces: bool = False, first_line: int = 1
) -> Grid:
    """Split UTF-8 text. A space stands for any run of blanks; `braces` keeps "{…}" in one cell."""
    text = np.frombuffer(block if block.endswith(b"\n") else block + b"\n", np.uint8)
    ends_cell = np.zeros(256, np.bool_)
    ends_cell[[LF, CR, ord(separator), TAB if separator == " " else LF]] = True
    is_padding = np.zeros(256, np.bool_)
    is_padding[[SPACE, SPACE if separator == "\t" else TAB]] = True
    data = np.empty(len(text), np.uint8)
    offsets = np.empty(len(text) + 1, np.int64)
    row_start, lines = (np.empty(len(text) // 2 + 1, np.int64) for _ in range(2))
    rows = _split(text, ends_cell, is_padding, braces, data, offsets, row_start, lines)
    if rows < 0:
        raise InputError(
            f"{name}, line {first_line - rows - 1}: a quotation mark opens a cell and nothing "
            'closes it. Close it, or write it twice ("") inside a quoted cell.'
        )
    cells = from_buffers(offsets[: row_start[rows] + 1], data)
    return Grid(cells, row_start[:rows], np.diff(row_start[: rows + 1]), lines[:rows] + first_line)


@kernel
def _split(
    text: ByteArray,
    ends_cell: BoolArray,
    is_padding: BoolArray,
    braces: bool,
    data: ByteArray,
    offsets: IntegerArray,
    row_start: IntegerArray,
    lines: IntegerArray,
) -> int:
    """Fill the last four arrays and count the rows, or return minus the line of an open quote.

    The text ends with a line feed, which stops every loop outside quotes. Positions are cast
    to unsigned in the inner loop, which spares Numba's test for a negative index.
    """
    at = size = cells = rows = line = 0
    offsets[0] = row_start[0] = lines[0] = 0
    filled = 0  # the cells up to the last one that is not empty
    while at < len(text):
        while is_padding[text[at]]:
            at += 1
        if text[at] == QUOTE:
            at, size, breaks = _quoted(text, at, ends_cell, is_padding, data, size)
            if breaks < 0:
                return -line - 1
            line += breaks
        elif braces and text[at] == BRACE:
            while text[at] != LF and text[at] != CR:
                data[size] = text[at]
                at, size = at + 1, size + 1
        while not ends_cell[text[np.uint64(at)]]:
            data[np.uint64(size)] = text[np.uint64(at)]
            at, size = at + 1, size + 1
        while size > offsets[cells] and is_padding[data[size - 1]]:
            size -= 1
        if size > offsets[cells]:
            filled = cells + 1
        cells += 1
        offsets[cells] = size
        if text[at] == CR and text[at + 1] == LF:
            at += 1
        at += 1
        if text[at - 1] == LF or text[at - 1] == CR:
            cells, line = filled, line + 1
            if cells > row_start[rows]:
                rows += 1
                row_start[rows] = cells
            lines[rows] = line
    return rows


@kernel
def _quoted(
    text: ByteArray,
    opening: int,
    ends_cell: BoolArray,
    is_padding: BoolArray,
    data: ByteArray,
    begin: int,
) -> tuple[int, int, int]:
    """Copy a quoted cell; return the new positions and its line breaks, -1 if it never closes."""
    at, size, breaks = opening + 1, begin, 0
    while text[at] != QUOTE or text[at + 1] == QUOTE:
        if at == len(text) - 1:
            return at, size, -1
        breaks += text[at] == LF or (text[at] == CR and text[at + 1] != LF)
        if size > begin or not is_padding[text[at]]:
            data[size] = text[at]
            size += 1
        at += 2 if text[at] == QUOTE else 1
        # Most signs come after the quotation mark in ASCII, and need none of these tests.
        while text[np.uint64(at)] > QUOTE:
            data[np.uint64(size)] = text[np.uint64(at)]
            at, size = at + 1, size + 1
    at += 1
    while is_padding[text[at]] and not ends_cell[text[at]]:
        at += 1
    if ends_cell[text[at]]:
        return at, size, breaks
    return opening, begin, -1 if breaks else 0  # as in `"Ace" Dorr`: the marks are just text
