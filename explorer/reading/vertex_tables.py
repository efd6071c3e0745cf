"""Tables read whole: those that describe vertices, and tables of points."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from explorer.core.errors import InputError, about
from explorer.reading.ids import ends_in_point_zero, without_point_zero
from explorer.reading.names import squashed
from explorer.reading.rows import id_text, numbers_in
from explorer.reading.sniffing.keys import key_and_label
from explorer.reading.sniffing.spellings import number_format
from explorer.reading.sniffing.survey import Entry
from explorer.reading.table import Piece, Table, labelled
from explorer.reading.text import Text, is_blank, matches, text_of

_CODE = r"\+.*|0\d.*|\d{12,}|.*[^-+\d.,e\s'].*"  # phone numbers, postcodes, times: no quantities


class VertexTable(NamedTuple):
    name: str
    key: str  # the title of its column of ids
    rows: pd.DataFrame  # `id`, the label as `name`, then the other attributes

    def side_among(self, sides: tuple[str, str]) -> str | None:
        """The side that its key, or else its file, is named after: "movieId" for movies.csv."""
        nouns = {side: squashed(side).removesuffix("id") or "id" for side in sides}
        for title in map(squashed, (self.key, self.name)):
            if len(fitting := [side for side in sides if nouns[side] in title]) == 1:
                return fitting[0]
        return None


def whole_table(entry: Entry) -> pd.DataFrame:
    """A column of numbers and blanks is parsed; all others are text."""
    assert entry.table is not None
    return _frame(entry.table, list(entry.table.pieces()), entry.options.decimal)


def vertex_table(entry: Entry, known: Text) -> VertexTable:
    table = entry.table
    assert table is not None
    pieces = list(table.pieces())
    cells = [_joined([piece.text(column.index) for piece in pieces]) for column in entry.columns]
    with about(table.name):
        key, label = key_and_label(entry, cells, known)
    frame = _frame(table, pieces, entry.options.decimal, key)
    key_title, label_title = table.columns[key], "" if label is None else table.columns[label]
    return VertexTable(entry.name, key_title, labelled(frame.pop(key_title), frame, label_title))


def _joined(parts: list[Text]) -> Text:
    return pa.concat_arrays([text_of([]), *parts])


def _frame(
    table: Table, pieces: list[Piece], decimal: str | None, key: int | None = None
) -> pd.DataFrame:
    for piece in pieces:
        if len(piece.overfull):
            raise InputError(
                f"{piece.at(piece.overfull[0])}: the row has more cells than the "
                f"{len(table.columns)} columns. Put quotes around a cell that holds the separator."
            )
    columns = {}
    for column, name in enumerate(table.columns):
        text = _joined(
            [id_text(p, column, name) if column == key else p.text(column) for p in pieces]
        )
        blank = is_blank(text)
        if column == key:
            text = without_point_zero(text) if ends_in_point_zero(text) else text
        elif not blank.all() and not matches(text, _CODE).any():
            spelling = number_format(table, column, decimal)
            with about(table.name):
                values = np.concatenate([numbers_in(piece, spelling, name) for piece in pieces])
            if (np.isnan(values) == blank).all():
                whole = (values == np.round(values)).all() and np.abs(values).max() < 2**53
                columns[name] = pd.Series(values.astype(np.int64) if whole else values)
                continue
        columns[name] = pd.Series(pc.if_else(blank, None, text), dtype="str")
    return pd.DataFrame(columns)
