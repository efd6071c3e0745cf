"""Matrices as edges: adjacency tables, Matrix Market files and SciPy's sparse arrays."""

import io
import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from explorer.core.errors import InputError
from explorer.core.options import ReadOptions
from explorer.reading import limits
from explorer.reading.files import File, refusing
from explorer.reading.formats.elements import ROW_COLUMN
from explorer.reading.formats.layouts import is_total_label
from explorer.reading.names import names_both_ends, squashed, stem
from explorer.reading.numbers import is_numeric, parse_numbers
from explorer.reading.table import ID, SECOND, Table, typed_table
from explorer.reading.text import Text, as_text, matches, prefixed, text_of

_TICK = r"[01](?:\.0)?|x|NA|"
_NO_EDGE = r"-?0*[.,]?0*(?:e[-+]0+)?|NA|NaN"


def market_table(file: File, two_mode: bool | None) -> Table:
    from scipy.io import mminfo, mmread

    content = re.sub(rb"(?i)\s*%+\s*MatrixMarket", b"%%MatrixMarket", file.whole(), count=1)
    content = b"\n".join([*content.splitlines(), b""])
    with refusing(file.name, ValueError, OverflowError, RuntimeError):
        height, width, entries, _, field, symmetry = mminfo(io.BytesIO(content))
        limits.check_declared(file.name, max(height, width), file.allowance)
        if not 0 <= entries <= len(content) or (symmetry != "general" and height != width):
            raise ValueError("its header claims entries that it does not hold")
        matrix = mmread(io.BytesIO(content), spmatrix=False)
    lower = symmetry == "symmetric" and not two_mode  # SciPy mirrors what the file states once
    table = sparse_table(file.name, "Matrix Market", matrix, two_mode, 1, field != "pattern", lower)
    return replace(table, directed=False) if lower else table


def sparse_table(
    name: str,
    format: str,
    matrix: Any,
    two_mode: bool | None,
    first: int = 0,
    weighted: bool = True,
    lower: bool = False,
) -> Table:
    """A two-mode matrix, as is any that is not square, links its rows to its columns."""
    from scipy import sparse

    if matrix.ndim != 2 or matrix.dtype.kind not in "biuf":
        raise InputError(f"{name}: a matrix of edges has two dimensions and real entries.")
    limits.check_declared(name, max(matrix.shape))
    entries = sparse.coo_array(matrix)
    entries = sparse.tril(entries) if lower else entries
    rows, columns = (_numbers(count, first) for count in matrix.shape)
    vertices, sides = _vertices(rows), None
    if two_mode or len(rows) != len(columns):
        rows, columns = prefixed("row ", rows), prefixed("column ", columns)
        vertices, sides = _vertices(pa.concat_arrays([rows, columns])), ROW_COLUMN
        vertices[SECOND] = vertices.index >= len(rows)
    edges = {"source": rows.take(entries.row), "target": columns.take(entries.col)}
    edges |= {"weight": entries.data.astype(np.float64)} if weighted else {}
    return replace(typed_table(name, format, pa.table(edges), vertices), sides=sides)


def is_matrix(table: Table) -> bool:
    """Whether a table shows itself as a matrix, by its labels or by its cells."""
    if _label_column(table) is not None:
        return True
    return not _names_ends(table.columns) and (_is_bare_matrix(table) or _is_attendance(table))


def _names_ends(columns: tuple[str, ...]) -> bool:
    """Numbered names, as in "id1, id2, id3", rather head a matrix."""
    return names_both_ends(columns) and (len(columns) < 3 or len(set(map(stem, columns))) > 1)


def matrix_as_edges(table: Table, options: ReadOptions) -> Table:
    """The filled cells, one to a row. Rows and columns that are unlike make two sides."""
    side = _label_column(table)
    is_square = side is None and sum(map(len, table.pieces())) == len(table.columns)
    if side is None and not (is_square and _is_bare_matrix(table)):
        is_labelled = table.named and not matches(table.sample[0], _TICK).all()
        side = 0 if is_labelled or not is_numeric(table.sample[0]) else None
    columns = [index for index in range(len(table.columns)) if index != side]
    if side is not None and is_total_label(table.columns[columns[-1]]):
        columns.pop()
    named = text_of(table.columns[index] for index in columns)
    labels = named if table.named else _numbers(len(columns), 1)
    if side is not None:
        labels = _spelled_as(pa.concat_arrays([each.text(side) for each in table.pieces()]), labels)
    edges, lines, ids, done, place = [], [], [], 0, table.name
    for piece in filter(len, table.pieces()):
        if len(piece.overfull):
            raise InputError(
                f"{piece.at(piece.overfull[0])}: the row is wider than the matrix. "
                "Give every column a label."
            )
        if side is not None:
            own = piece.text(side)
        else:
            own = labels[done:][: len(piece)] if is_square else _numbers(len(piece), done + 1)
        cells = pa.concat_arrays([piece.text(index) for index in columns])
        cells = pc.replace_substring_regex(cells, "(?i)^x$", "1")
        is_edge = ~matches(cells, _NO_EDGE).reshape(len(columns), len(piece))
        row, column = np.nonzero(is_edge.T)
        ends = {"source": own.take(row), "target": labels.take(column)}
        edges.append(pa.table(ends | {"weight": cells.take(column * len(piece) + row)}))
        lines.append(piece.lines[row])
        ids.append(own)
        done, place = done + len(piece), piece.place
    rows, own = pa.concat_tables(edges), pa.concat_arrays(ids).unique()
    vertices, sides = _vertices(pa.concat_arrays([labels, own]).unique()), None
    clash = len(vertices) < len(labels) + len(own)
    are_unlike = not clash or (side is None and not is_square)
    if are_unlike if options.two_mode is None else options.two_mode:
        sides, (first, second) = ROW_COLUMN, ("row ", "column ") if clash else ("", "")
        parted = [prefixed(first, rows["source"]), prefixed(second, rows["target"]), rows["weight"]]
        rows = pa.table(parted, rows.column_names)
        vertices = _vertices(pa.concat_arrays([prefixed(first, own), prefixed(second, labels)]))
        vertices[SECOND] = vertices.index >= len(own)
    origin = place, np.concatenate(lines)
    made = typed_table(table.name, "adjacency matrix", rows, vertices, origin)
    return replace(made, point_is_decimal=table.point_is_decimal, notes=table.notes, sides=sides)


def _is_attendance(table: Table) -> bool:
    """Whether its cells are ticks, with or without a first column of distinct names."""
    first, *others = table.sample
    if len(others) < 2 + table.named or not all(matches(cells, _TICK).all() for cells in others):
        return False
    if matches(first, _TICK).all():
        return len(first) > 3 and len(first) != len(table.columns)
    return table.named and len(first.unique()) == len(first) > 2


def _label_column(table: Table) -> int | None:
    """The outer column that holds the columns' names, or other names below an empty corner."""
    if not table.named or len(table.columns) < 3:
        return None
    names = set(map(_loosely, table.columns))
    for side in (0, len(table.columns) - 1):
        labels = table.sample[side].to_pylist()
        if len(labels) < 2 or len(set(labels)) < len(labels):
            continue
        is_numbered = all(label.isdecimal() for label in labels)
        if set(map(_loosely, labels)) <= names and (len(labels) > 2 or not is_numbered):
            return side
        has_corner = side == 0 and table.columns[0] == "column 1"
        if has_corner and not _names_ends(table.columns[1:]) and not is_numeric(table.sample[0]):
            cells = pa.concat_arrays(table.sample[1:])
            return 0 if is_numeric(cells.filter(~matches(cells, "NA"))) else None
    return None


def _is_bare_matrix(table: Table) -> bool:
    """Whether it is a square of numbers with an empty diagonal, or a symmetric one."""
    size, sampled = len(table.columns), len(table.sample[0])
    if size < 3 or not 0 < sampled <= size:
        return False
    corner = np.array([parse_numbers(cells) for cells in table.sample[:sampled]])
    signs = [not corner.diagonal().any(), bool((corner == corner.T).all())]
    if np.isnan(corner).any() or not (all(signs) if size == 3 else any(signs)):
        return False
    return sum(map(len, table.pieces())) == size


def _spelled_as(row_labels: Text, labels: Text) -> Text:
    """The columns' labels, each as the rows spell it."""
    own = row_labels.to_pylist()
    spellings = dict(zip(map(_loosely, own), own, strict=True))
    exact = set(own)
    return text_of(
        label if label in exact else spellings.get(_loosely(label), label)
        for label in labels.to_pylist()
    )


def _loosely(label: str) -> str:
    """What is left when R makes a name of it: "Ora Ash" becomes "Ora.Ash", and "17" "X17"."""
    return squashed(re.sub(r"^X(?=\d)", "", label))


def _numbers(count: int, first: int) -> Text:
    return as_text(pa.array(np.arange(first, first + count)))


def _vertices(ids: Text) -> pd.DataFrame:
    return pd.DataFrame({ID: pd.array(pc.utf8_trim_whitespace(ids), dtype="str")})
