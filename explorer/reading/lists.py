"""Rows that stand for several edges: recipients in one cell, neighbours, and groups."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.core.arrays import IntegerArray
from explorer.core.options import GROUPS, ReadOptions
from explorer.reading import limits
from explorer.reading.table import Part, Piece, Table, sample_of, typed_piece
from explorer.reading.text import Text, holds, is_blank, is_text, mask

# Besides single signs, these separate lists: of addresses, of phones, and as Python prints them.
ADDRESSES, PHONES, BRACKETS = "@", "+", "["
_SIGNS = {ADDRESSES: ",;<['\": \n", PHONES: ",;|"}  # without which a cell is one party
_BEFORE_A_PHONE = r"[;|]|,$|,(\s*\+?[\d(][\d\s().-]{4})"  # and not inside 7,700,900,111
# In turn, these leave each address of a list alone between commas.
_AROUND_ADDRESSES = {
    r'(?:"[^"]*"|\S+@[^\s,;>]+\s)\s*<': "<",  # a name, which may look like an address
    r"\([^()]*\)(\s*(?:[,;\n]|$))": r"\1",  # a comment
    r"(@[^\s,;]+)\s": r"\1,",
    r"[;\n<>\[\]:]": ",",  # the colon follows the name of a group
}
_PAIRS_IN_A_PIECE = 20_000_000


def one_value_per_row(piece: Piece, column: int, separator: str) -> Piece:
    """The piece with a row for each value that the column's cells list."""
    cells, signs = piece.column(column), _SIGNS.get(separator, separator)
    if not is_text(cells) or not holds(cells, *(sign.encode() for sign in signs)):
        return piece
    return _repeated(piece, column, *listed_values(cells, separator))


def stacked(piece: Piece, columns: tuple[int, ...], cells: list[Text]) -> Piece:
    """The piece with a row for each filled cell of several columns, in the first of them."""
    is_kept = np.column_stack([~is_blank(own) for own in cells])
    is_kept[:, 0] |= ~is_kept.any(axis=1)
    rows, which = np.nonzero(is_kept)
    return _repeated(
        piece, columns[0], pa.concat_arrays(cells).take(which * len(piece) + rows), rows
    )


def _repeated(piece: Piece, column: int, values: Text, rows: IntegerArray) -> Piece:
    taken = replace(piece, grid=None).take(rows)
    return replace(taken, column=lambda index: values if index == column else taken.column(index))


def listed_values(cells: Text, separator: str) -> tuple[Text, IntegerArray]:
    """The values in the cells, and the row of each. A cell without any stays as it is."""
    marked = cells
    if separator == PHONES:
        marked = pc.replace_substring_regex(cells, _BEFORE_A_PHONE, r";\1")
    for around, left in _AROUND_ADDRESSES.items() if separator == ADDRESSES else ():
        marked = pc.replace_substring_regex(marked, around, left)
    lists = pc.split_pattern(
        marked, {ADDRESSES: ",", PHONES: ";", BRACKETS: ","}.get(separator, separator)
    )
    rows = pc.list_parent_indices(lists).to_numpy()
    values = pc.utf8_trim(
        lists.flatten(), " \t\r'\"[]" if separator in (ADDRESSES, BRACKETS) else " "
    )
    is_value = (
        mask(pc.match_substring(values, "@")) if separator == ADDRESSES else ~is_blank(values)
    )
    has_none = np.bincount(rows[is_value], minlength=len(cells)) == 0
    stays = has_none[rows] & (np.diff(rows, prepend=-1) > 0)
    if separator == ADDRESSES and stays.any():
        values = pc.replace_with_mask(values, pa.array(stays), cells.take(rows[stays]))
    return values.filter(is_value | stays), rows[is_value | stays]


def are_lists_of_ids(rows: Sequence[Sequence[str]]) -> bool:
    """Whether rows of unequal length draw on the same ids from their first cell to their last."""
    lists = [[cell for cell in row if cell] for row in rows]
    lengths = [len(row) for row in lists if len(row) > 1]
    if len(set(lengths)) < 2 or max(map(lengths.count, set(lengths))) > 0.9 * len(lengths):
        return False
    later = [cell for row in lists for cell in row[2:]]
    if 0.2 < np.mean([cell.isdecimal() for row in lists for cell in row]) < 0.8:
        return False  # names beside numbers
    if all(cell.isdecimal() for cell in later):  # which may be weights, if they are few or repeat
        repeats = sum(len(set(row[1:])) < len(row[1:]) for row in lists)
        if max(lengths) < 4 or repeats > len(lists) / 10:
            return False
        if max(lengths) > 4 and len(set(lengths)) > 3 and len(set(later)) > max(lengths):
            return True
    early = {cell for row in lists for cell in row[:2]}
    has_gaps = any(list(row[: len(own)]) != own for row, own in zip(rows, lists, strict=True))
    known = sum(cell in early for cell in set(later)) / len(set(later))
    return not has_gaps and known > (0.2 if len(set(lengths)) > 2 else 0.5)


def lists_as_edges(table: Table, options: ReadOptions) -> Table:
    """Join each row's first cell to the others or, for groups, all of its cells to each other."""

    def parts() -> Iterator[Part]:
        width, are_groups = len(table.columns), options.layout == GROUPS
        return (partial(_pairs, part, width, are_groups) for part in table.parts())

    sample = sample_of(next(parts())(), 2)
    columns = ("node 1", "node 2")
    return replace(table, columns=columns, sample=sample, parts=parts, named=True, directed=False)


def _pairs(part: Part, width: int, are_groups: bool) -> Piece:
    piece = part()
    if piece.grid is None:
        cells = pa.concat_arrays([piece.text(column) for column in range(width)])
        places = np.arange(len(cells)).reshape(width, -1).T.ravel()
        rows = np.repeat(np.arange(len(piece)), width)
    else:  # a later row may be longer than the first ones
        cells, rows = piece.grid.cells, np.repeat(np.arange(len(piece)), piece.grid.width)
        places = piece.grid.first[rows] + np.arange(len(rows)) - np.searchsorted(rows, rows)
    is_filled = ~is_blank(cells)[places]
    members, rows = cells.take(places[is_filled]), rows[is_filled]
    first, end = np.searchsorted(rows, rows), np.searchsorted(rows, rows, "right")
    own = np.arange(len(rows))
    partners = (end - own - 1) * (are_groups | (own == first))
    is_alone = end - first == 1  # such a vertex stays, by a row with an empty end
    remedy = "Give a row to each member of a group, and read it as a two-mode network."
    name = piece.place.rpartition(", ")[0]
    limits.check(name, "the number of pairs", partners.sum(), _PAIRS_IN_A_PIECE, remedy)
    source = np.repeat(own, partners + is_alone)
    target = source + 1 + np.arange(len(source)) - np.searchsorted(source, source)
    ends = [members.take(source), members.take(pa.array(target, mask=is_alone[source]))]
    edges = pa.table(ends, names=["source", "target"])
    return typed_piece(piece.place, edges, piece.lines[rows[source]], piece.fraction)
