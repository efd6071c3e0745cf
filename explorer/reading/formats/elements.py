"""The vertices and edges of a graph file or object, as one table."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from numbers import Real
from typing import Any
from xml.parsers import expat

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from explorer.core.errors import InputError
from explorer.reading import limits
from explorer.reading.formats.spells import ALWAYS, Spells, row_per_spell
from explorer.reading.names import named_like
from explorer.reading.records import BOTH_WAYS, ONE_WAY, WAY
from explorer.reading.table import (
    SECOND,
    Part,
    Piece,
    Table,
    column_names,
    labelled,
    typed_piece,
    typed_table,
)
from explorer.reading.text import Text, mask, text_of

Columns = Mapping[str, Sequence[Any]]  # None marks a value that an element lacks
Edge = tuple[int, int, int, str | None]  # its line, its ends counted from 0, and its weight
Change = Callable[[pa.Array, int], pa.Array]  # of a column's cells, given its number
Networks = dict[str, Callable[[str], Table]]  # by title, a function that reads one under a name
Direction = bool | list[bool] | None  # of all edges, or of each; None if the file does not say

LEFT_RIGHT, ROW_COLUMN = ("left", "right"), ("row", "column")
_is_empty_cell = re.compile(r"(?i)-?0*[.,]?0*(?:e[-+]0+)?|NaN?|1(?:\.0*)?E\+?0*38").fullmatch


def graph_table(
    name: str,
    format: str,
    ids: Sequence[Any],
    vertex_values: Columns,
    ends: tuple[Sequence[Any], Sequence[Any]],
    edge_values: Columns,
    *,
    directed: Direction = None,
    second: Sequence[bool] | None = None,
    sides: tuple[str, str] = LEFT_RIGHT,
    spells: Sequence[Spells] = (),
    calendar: bool = False,
    lines: Sequence[int] | None = None,
) -> Table:
    """An edge that lacks the weight which others have weighs 1.

    `second` marks the vertices on the second side of a two-mode network. `spells` are the edges',
    in seconds since 1970 if `calendar` is set.
    """
    edges = {"source": id_texts(ends[0]), "target": id_texts(ends[1])}
    others = [key for key in edge_values if key not in ("id", *edges)]
    weights = [others[index] for index in named_like("weight", others)]
    for key in others:
        values = edge_values[key]
        if key in weights:
            values = [1 if value is None else value for value in values]
        edges[key] = column_of(values)
    if isinstance(directed, list):
        if any(directed) and not all(directed):
            edges[WAY] = text_of(ONE_WAY if each else BOTH_WAYS for each in directed)
        directed = any(directed)
    attributes = pd.DataFrame(
        {key: column_of(values).to_pandas() for key, values in vertex_values.items()},
        index=range(len(ids)),
    ).dropna(axis="columns", how="all")
    texts = id_texts(ids)
    vertices, facts = labelled(texts, attributes), dict[str, Any](directed=directed)
    second = second or _marked_side(vertex_values)
    if second and (turned := _from_the_first_side(edges, texts.filter(second))):
        edges, vertices[SECOND], facts["sides"] = edges | turned, second, sides
    rows = pa.table(edges)
    place = f"{name}, {'edge' if lines is None else 'line'}"
    numbers = np.arange(1, len(rows) + 1) if lines is None else np.array(lines, np.int64)
    if any(each != ALWAYS for each in spells):
        rows, edge = row_per_spell(rows, spells, calendar)
        numbers, last = numbers[edge], rows.num_columns - 1
        whole = partial(typed_piece, place, rows, numbers, 1.0)  # an edge's spells stay together
        facts |= {"since": last - 2, "until": last - 1, "continues": last, "parts": lambda: [whole]}
    return replace(typed_table(name, format, rows, vertices, (place, numbers)), **facts)


def numbered_table(
    name: str,
    format: str,
    labels: Sequence[str | None],
    edges: Sequence[Edge],
    *,
    directed: Direction,
    first_side: int = 0,
    sides: tuple[str, str] = LEFT_RIGHT,
    attributes: Columns | None = None,
    spells: Sequence[Spells] = (),
) -> Table:
    """A graph whose vertices are counted. Their labels are the ids if they tell all apart.

    In a two-mode network, `first_side` is the number of vertices before the second side.
    """
    second = [vertex >= first_side for vertex in range(len(labels))] if first_side else None
    numbers = [str(vertex + 1) for vertex in range(len(labels))]
    ids = [label or number for label, number in zip(labels, numbers, strict=True)]
    if second and not are_ids(ids):
        ids = [f"{sides[side]} {each}" for side, each in zip(second, ids, strict=True)]
    if not are_ids(ids):
        ids, attributes = numbers, {"name": labels, **(attributes or {})}
    weights = [edge[3] for edge in edges]
    return graph_table(
        name,
        format,
        ids,
        attributes or {},
        ([ids[edge[1]] for edge in edges], [ids[edge[2]] for edge in edges]),
        {"weight": weights} if any(weights) else {},
        directed=directed,
        second=second,
        sides=sides,
        spells=spells,
        lines=[edge[0] for edge in edges],
    )


def matrix_edges(
    cells: Iterable[tuple[int, str]], places: Iterable[tuple[int, int]]
) -> Iterator[Edge]:
    """The cells, each with its line, that are neither zero nor missing. UCINET writes 1E38."""
    for (line, cell), (row, column) in zip(cells, places, strict=True):
        if cell != "0" and not _is_empty_cell(cell):
            yield line, row, column, cell


def with_cells_changed(table: Table, change: Change) -> Table:
    def parts() -> Iterator[Part]:
        return (partial(_changed_piece, change, part) for part in table.parts())

    sample = tuple(change(cells, column) for column, cells in enumerate(table.sample))
    return replace(table, parts=parts, sample=sample)


def _changed_piece(change: Change, part: Part) -> Piece:
    piece = part()
    return replace(piece, column=lambda column: change(piece.column(column), column), grid=None)


def by_title(titles: list[str], readers: list[Callable[[str], Table]]) -> Networks:
    """The only network of a file needs no title."""
    return dict(zip(column_names(titles) if len(readers) > 1 else [""], readers, strict=False))


def malformed(name: str, line: int, cause: str) -> InputError:
    return InputError(f"{name}, line {line}: {cause}. Check the file, or export it again.")


def xml_parser(name: str) -> expat.XMLParserType:
    """A parser for UTF-8 that refuses the declaration of entities."""

    def refuse(*_: object) -> None:
        raise InputError(
            f"{name}, line {parser.CurrentLineNumber}: the file declares XML entities, which can "
            "expand without bound and are not read. Remove its DOCTYPE."
        )

    parser = expat.ParserCreate("utf-8")
    parser.EntityDeclHandler = refuse
    return parser


def by_column(name: str, elements: Sequence[Mapping[Any, Any]], *leaving: str) -> Columns:
    """The elements' values by key, apart from nested ones."""
    keys = dict.fromkeys(
        key
        for element in elements
        for key, value in element.items()
        if key not in leaving and not isinstance(value, dict | list)
    )
    remedy = "Leave out attributes that few elements have."
    area, filled = len(keys) * len(elements), sum(map(len, elements))
    limits.check_area(name, "its table of attributes, in cells,", area, filled, remedy)
    return {printable(key): [element.get(key) for element in elements] for key in keys}


def id_texts(ids: Iterable[Any]) -> Text:
    return text_of("" if each is None else printable(each) for each in ids)


def are_ids(values: Sequence[Any]) -> bool:
    """Whether the values tell all vertices apart."""
    return len({str(value).strip() for value in values if value is not None} - {""}) == len(values)


def check_depth(name: str, depth: int) -> None:
    limits.check(name, "its nesting", depth, limits.NESTING, "No graph file needs that.")


def check_one_graph(name: str, count: int) -> None:
    if count > 1:
        raise InputError(f"{name}: it holds {count:,} graphs. Save each in a file of its own.")


def column_of(values: Sequence[Any]) -> pa.Array:
    kinds = {type(value) for value in values if value is not None}
    if kinds and all(issubclass(kind, Real) and kind is not bool for kind in kinds):
        try:
            return pa.array(values, from_pandas=True)
        except (OverflowError, pa.ArrowException):
            pass
    return pa.array([None if v is None else printable(v) for v in values], pa.large_string())


def printable(value: Any) -> str:
    return str(value).encode(errors="replace").decode()  # JSON can spell half a character


def _marked_side(vertex_values: Columns) -> list[bool] | None:
    """The sides as NetworkX marks them, by "bipartite", or as igraph does, by a Boolean "type"."""
    for key, marks in (("bipartite", {"0", "1"}), ("type", {"false", "true"})):
        found = [str(value).lower() for value in vertex_values.get(key, [])]
        if set(found) == marks:
            return [mark == max(marks) for mark in found]
    return None


def _from_the_first_side(edges: dict[str, Text], second: Text) -> dict[str, Text] | None:
    """The ends with every source on the first side, or None if an edge stays within a side."""
    source, target = edges["source"], edges["target"]
    turn = mask(pc.is_in(source, second))
    if (turn == mask(pc.is_in(target, second))).any():
        return None
    return {"source": pc.if_else(turn, target, source), "target": pc.if_else(turn, source, target)}
