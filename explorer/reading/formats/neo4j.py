"""Neo4j's exports: the CSV of APOC, of Bloom and for bulk import, and its kinds of JSON."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from explorer.core.errors import InputError
from explorer.reading.formats.elements import by_column, graph_table, with_cells_changed
from explorer.reading.table import Table, column_names, no_edges
from explorer.reading.text import is_blank, prefixed

Element = dict[str, Any]

CSV_OPENING = (
    rb"[^\r\n]*(?::(?:START_)?ID(?:\([^)]+\))?(?:\{[^}]*\})?|\b_labels|\b_start|~start_node_id)"
    rb'"?[,;|\t\r\n]'
)
_KEY = re.compile(r"[^:]*:(ID|START_ID|END_ID)(?:\(([^)]+)\))?(?:\{.*\})?|~(start|end)_node_id")
_TITLES = {"id": "id", "start": "source", "end": "target"}
_TYPE = r"(?i):(?:int|long|float|double|boolean|string|(?:local)?(?:date|time|datetime))$"
_JSON_ENDS = (("start", "end"), ("startNode", "endNode"), ("fromId", "toId"))


def csv_table(table: Table) -> Table:
    """Ids are distinct only within a group, as in ":START_ID(Person)", so it goes in front."""
    if {"_id", "_start", "_end"} <= set(table.columns):
        return _apoc_table(table)
    titles, groups = [], {}
    for column, title in enumerate(table.columns):
        if key := _KEY.fullmatch(title):
            title = _TITLES[(key[1] or key[3]).lower().removesuffix("_id")]
            groups[column] = key[2]
        elif title.lower() in _TITLES.values():
            title = f"{title} (attribute)"
        titles.append({":LABEL": "kind"}.get(title) or re.sub(_TYPE, "", title))
    if not groups or titles.count("id") > 1:
        return table
    table = replace(table, format="Neo4j CSV", columns=column_names(titles), directed=True)
    return with_cells_changed(table, partial(_in_group, groups))


def _in_group(groups: dict[int, str | None], cells: pa.Array, column: int) -> pa.Array:
    if not groups.get(column):
        return cells
    return pc.if_else(is_blank(cells), "", prefixed(f"{groups[column]} ", cells))


def _apoc_table(table: Table) -> Table:
    """A row is either a vertex or a relationship, and leaves the other's cells empty."""
    nodes, links, lines = list[Element](), list[Element](), list[int]()
    for piece in table.pieces():
        if len(piece.overfull):
            raise InputError(
                f"{piece.at(piece.overfull[0])}: the row has more cells than there are columns. "
                "Export it again with quotes."
            )
        columns = [piece.text(column).to_pylist() for column in range(len(table.columns))]
        for line, *cells in zip(piece.lines, *columns, strict=True):
            row = {key: cell for key, cell in zip(table.columns, cells, strict=True) if cell}
            (links if "_start" in row else nodes).append(row)
            lines += [line] * ("_start" in row)
    return _graph(table.name, "Neo4j CSV", nodes, links, lines)


def json_graph(name: str, document: Any) -> Table | None:
    """The nodes and relationships at any depth, each once, since a query's rows repeat them."""
    if isinstance(document, dict) and "dataModel" in document:  # which only draws the schema
        raise no_edges(name)
    nodes, links = dict[Any, Element](), dict[Any, Element]()
    for element in _objects(document):
        key, own = _id(element), element.get("properties")
        own = own if isinstance(own, dict) else {}
        ends = next((ends for ends in _JSON_ENDS if set(ends) <= element.keys()), None)
        if key is not None and ends and "type" in element:
            start, end = (_id(element[each]) for each in ends)
            kind = element.get("label", element["type"])
            links[key] = own | {"_start": start, "_end": end, "_type": kind}
        elif key is not None and isinstance(labels := element.get("labels"), list):
            kinds = "".join(f":{label}" for label in labels)
            nodes[key] = nodes.get(key, {}) | own | {"_id": key, "_labels": kinds}
    return _graph(name, "Neo4j JSON", [*nodes.values()], [*links.values()]) if links else None


def _objects(value: Any) -> Iterator[Element]:
    if isinstance(value, dict):
        yield value
        value = [each for key, each in value.items() if key != "properties"]
    if isinstance(value, list):
        for each in value:
            yield from _objects(each)


def _id(element: Any) -> str | None:
    key = element.get("id", element.get("identity")) if isinstance(element, dict) else element
    key = key.get("low") if isinstance(key, dict) else key  # as the JavaScript driver has integers
    return None if key is None else str(key)


def _graph(
    name: str, format: str, nodes: list[Element], links: list[Element], lines: Any = None
) -> Table:
    return graph_table(
        name,
        format,
        [node.get("_id") for node in nodes],
        by_column(name, nodes, "_id"),
        ([link["_start"] for link in links], [link.get("_end") for link in links]),
        by_column(name, links, "_start", "_end"),
        directed=True,
        lines=lines,
    )
