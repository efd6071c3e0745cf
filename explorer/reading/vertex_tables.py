"""Tables read whole: the one that describes vertices, and tables of points."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from explorer.core.errors import InputError, about
from explorer.core.options import ReadOptions
from explorer.reading.ids import ends_in_point_zero, phone_endings, without_point_zero
from explorer.reading.names import named_like
from explorer.reading.numbers import decimal_mark, parse_numbers, piece_mark
from explorer.reading.rows import id_text
from explorer.reading.survey import Entry
from explorer.reading.table import Piece, Table, labelled
from explorer.reading.text import Text, as_text, is_blank, mask, matches, text_of

_CODE = r"\+.*|0\d.*|\d{12,}|.*[^-+\d.,e\s'].*"  # phone numbers, postcodes, times: no quantities


def whole_table(entry: Entry) -> pd.DataFrame:
    """A column of numbers and blanks is parsed; all others are text."""
    assert entry.table is not None
    return _frame(entry.table, list(entry.table.pieces()), entry.options)


def vertex_frame(entry: Entry, known: Text) -> pd.DataFrame:
    """A vertex table's rows: `id`, the label as `name`, then the other attributes."""
    table, options = entry.table, entry.options
    assert table is not None
    pieces, columns = list(table.pieces()), range(len(table.columns))

    def loosely(ids: Text) -> Text:
        return phone_endings(ids) if options.phone_region else without_point_zero(ids)

    known = loosely(known)

    def matched(column: int) -> int:
        cells = pa.concat_arrays([text_of([]), *(piece.text(column) for piece in pieces)])
        return int(mask(pc.is_in(known, loosely(cells))).sum())

    key = max(dict.fromkeys([*named_like("id", table.columns), *columns]), key=matched)
    frame = _frame(table, pieces, options, key)
    return labelled(frame.pop(table.columns[key]), frame)


def _frame(
    table: Table, pieces: list[Piece], options: ReadOptions, ids: int | None = None
) -> pd.DataFrame:
    for piece in pieces:
        if len(piece.overfull):
            raise InputError(
                f"{piece.at(piece.overfull[0])}: the row has more cells than the "
                f"{len(table.columns)} columns. Put quotes around a cell that holds the separator."
            )
    columns = {}
    for column, name in enumerate(table.columns):
        parts = [id_text(p, column, name) if column == ids else p.text(column) for p in pieces]
        text = pa.concat_arrays([text_of([]), *parts])
        blank = is_blank(text)
        if column == ids:
            text = without_point_zero(text) if ends_in_point_zero(text) else text
        elif not blank.all() and not matches(text, _CODE).any():
            with about(table.name):
                values = _numbers(table, pieces, column, options)
            if (np.isnan(values) == blank).all():
                whole = (values == np.round(values)).all() and np.abs(values).max() < 2**53
                columns[name] = pd.Series(values.astype(np.int64) if whole else values)
                continue
        columns[name] = pd.Series(pc.if_else(blank, None, as_text(text)), dtype="str")
    return pd.DataFrame(columns)


def _numbers(table: Table, pieces: list[Piece], column: int, options: ReadOptions) -> np.ndarray:
    mark, values = decimal_mark(table, column, options.decimal), []
    for piece in pieces:
        cells = piece.column(column)
        own = mark or piece_mark(piece, cells, table.columns[column], table.point_is_decimal)
        values.append(parse_numbers(cells, own))
    return np.concatenate(values)
