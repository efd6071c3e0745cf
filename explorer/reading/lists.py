"""Rows that stand for several edges: recipients in one cell, neighbours, and groups."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.core.options import GROUPS, ReadOptions
from explorer.reading import limits
from explorer.reading.ids import EMAIL
from explorer.reading.kinds import Column, Kind
from explorer.reading.table import Part, Piece, Table, sample_of, typed_piece
from explorer.reading.text import Text, as_text, half_of, holds, is_blank, is_text, mask, matches

# Besides single signs, these separate lists: of addresses, of phones, and as Python prints them.
ADDRESSES, PHONES, BRACKETS = "@", "+", "["
_BEFORE_A_PHONE = r"[;|]|,$|,(\s*\+?[\d(][\d\s().-]{4})"  # and not inside 7,700,900,111
_PAIRS_IN_A_PIECE = 20_000_000
_IN_BRACKETS = r"\[.*\]"


def list_separators(ends: list[Column]) -> dict[int, str]:
    """For each end that may list several parties in a cell, what separates them."""
    alone = pa.concat_arrays([end.values for end in ends])
    return {end.index: found for end in ends if (found := _separator(end, alone))}


def _separator(end: Column, alone: Text) -> str | None:
    if end.kind == Kind.ADDRESS:
        return ADDRESSES
    if half_of(matches(end.values, _IN_BRACKETS)) and holds(end.values, b"',", b'",', b", "):
        return BRACKETS
    if end.kind == Kind.PHONE:
        return PHONES
    for separator in ";|,":  # a name may hold one too, but its parts do not stand alone
        if holds(end.values, separator.encode()):
            lists = end.values.filter(mask(pc.match_substring(end.values, separator)))
            parts = _parts(lists, separator)[0].unique()
            if mask(pc.is_in(parts, alone)).mean() > 0.5:
                return separator
    return None


def one_party_per_row(piece: Piece, column: int, separator: str) -> Piece:
    """The piece with a row for each party that the column's cells list."""
    cells = piece.column(column)
    signs = {ADDRESSES: ",;<['\"", PHONES: ",;|"}.get(separator, separator)
    if not is_text(cells) or not holds(cells, *(sign.encode() for sign in signs)):
        return piece
    parties, rows = _parts(cells, separator)
    taken = replace(piece, grid=None).take(rows)
    return replace(taken, column=lambda index: parties if index == column else taken.column(index))


def _parts(cells: Text, separator: str) -> tuple[Text, np.ndarray]:
    """The parties in the cells, and the row of each. A cell without any stays as it is."""
    if separator == PHONES:
        cells = pc.replace_substring_regex(cells, _BEFORE_A_PHONE, r";\1")
    marks = {ADDRESSES: ",;", PHONES: ";", BRACKETS: ","}.get(separator, separator)
    lists = pc.split_pattern_regex(cells, f"[{marks}]")
    rows = pc.list_parent_indices(lists).to_numpy()
    parts = pc.utf8_trim(lists.flatten(), " '\"[]" if separator == BRACKETS else " ")
    if separator == ADDRESSES:
        parts = as_text(pc.struct_field(pc.extract_regex(parts, f"(?P<found>{EMAIL})[^@]*$"), 0))
    is_party = ~is_blank(parts)
    has_none = np.bincount(rows[is_party], minlength=len(cells)) == 0
    stays = has_none[rows] & (np.diff(rows, prepend=-1) > 0)
    if separator == ADDRESSES:
        parts = pc.if_else(stays, cells.take(rows), parts)
    return parts.filter(is_party | stays), rows[is_party | stays]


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
