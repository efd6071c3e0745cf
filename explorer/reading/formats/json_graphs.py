"""JSON: graphs as NetworkX, D3, Graphology and Cytoscape write them, and tables of records."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import filterfalse
from typing import Any

import numpy as np
import pyarrow as pa

from explorer.core.errors import InputError
from explorer.reading.files import File, refusing
from explorer.reading.formats import neo4j
from explorer.reading.formats.elements import (
    Direction,
    Networks,
    are_ids,
    by_column,
    check_depth,
    check_one_graph,
    column_of,
    graph_table,
    printable,
)
from explorer.reading.names import named_like
from explorer.reading.table import Table, no_edges, numbered_columns, typed_table

Element = dict[str, Any]
_ENDS = (("source", "target"), ("from", "to"))
_NOT_BLANK = re.compile(r"\S")


def json_tables(file: File) -> Networks:
    """A function that reads the file under a name, or one for each list of records that it has."""
    content = file.whole()
    check_depth(file.name, _depth(content))
    with refusing(file.name, ValueError):
        values, lines = _values(content.decode())
    if not values:
        raise no_edges(file.name)
    document = values[0]
    if len(values) > 1 or (file.suffix in (".jsonl", ".ndjson") and not _is_graph(document)):
        document = values
    if b'"labels"' in content and (table := neo4j.json_graph(file.name, document)):
        return {"": lambda _: table}
    if document is values and all(isinstance(each, dict) and "nodes" in each for each in values):
        check_one_graph(file.name, len(values))
    if _is_graph(document):
        return {"": partial(_graph, _unwrapped(document))}
    if isinstance(document, list):
        return {"": partial(_record_table, document, lines if document is values else None)}
    if not (lists := dict(_lists_of_records(document))):
        raise _unknown_shape(file.name)
    return {title: partial(_record_table, records, None) for title, records in lists.items()}


def _unwrapped(document: Any) -> Any:
    for wrapper in ("elements", "graph"):
        if isinstance(document, dict) and "nodes" not in document:
            document = document.get(wrapper) or document
    return document


def _is_graph(document: Any) -> bool:
    document = _unwrapped(document)
    if isinstance(document, dict):
        if "nodes" in document:
            return not document.keys().isdisjoint(("edges", "links", "adjacency"))
        edges = document.get("edges") or document.get("links")  # which may be a web page's links
        return _are_records(edges) and any(map(_is_edge, _flat("", edges)))
    return _are_records(document) and _are_elements(document)


def _are_records(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(each, dict) for each in value)


def _lists_of_records(value: Any, path: str = "") -> Iterator[tuple[str, list[Any]]]:
    """Those that stand in an object, or in the objects within it, under names like "data.items"."""
    if isinstance(value, dict):
        for key, each in value.items():
            yield from _lists_of_records(each, f"{path}.{key}" if path else key)
    elif value and _are_records(value):
        yield printable(path), value


def _values(text: str) -> tuple[list[Any], list[int]]:
    """The values that follow one another, as in JSON lines, and the line where each begins."""
    values, lines, line, start, end = [], [], 1, 0, 0
    decode = json.JSONDecoder().raw_decode
    while following := _NOT_BLANK.search(text, end):
        line, start = line + text.count("\n", start, following.start()), following.start()
        value, end = decode(text, start)
        values.append(value)
        lines.append(line)
    return values, lines


def _are_elements(values: list[Any]) -> bool:
    """Whether a list is Cytoscape's, or mixes vertices with edges, rather than holding rows."""
    if set().union(*values).isdisjoint(("id", "data")):
        return False
    flat = _flat("", values)
    is_edge = [_is_edge(each) for each in flat]
    has_nodes = any("id" in each and not edge for each, edge in zip(flat, is_edge, strict=True))
    return any(is_edge) and (has_nodes or any("data" in each for each in values))


def _is_edge(element: Element) -> bool:
    return any(source in element and target in element for source, target in _ENDS)


def _record_table(records: list[Any], lines: list[int] | None, name: str) -> Table:
    """Objects or lists as the rows of a table, whose columns are then understood like a CSV's."""
    named = _are_records(records)
    if not named and not all(isinstance(each, list) for each in records):
        raise _unknown_shape(name)
    rows = [dict(_cells(each if named else dict(enumerate(each)))) for each in records]
    columns = by_column(name, rows)
    if not columns:
        raise no_edges(name)
    for weight in named_like("weight", keys := list(columns)):  # as in a graph file
        columns = {**columns, keys[weight]: [row.get(keys[weight], 1) for row in rows]}
    cells = pa.table({key: column_of(values) for key, values in columns.items()})
    numbers = np.array(lines or range(1, len(records) + 1), np.int64)
    origin = f"{name}, {'line' if lines else 'record'}", numbers
    table = typed_table(name, "JSON records", cells, origin=origin)
    return table if named else replace(table, columns=numbered_columns(len(columns)), named=False)


def _cells(record: dict[Any, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Nested values come under names such as "user.id", and a list becomes one cell."""
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _cells(value, f"{prefix}{key}.")
        elif isinstance(value, list):
            yield f"{prefix}{key}", "; ".join(str(_end(each)) for each in value)
        elif value is not None:
            yield f"{prefix}{key}", value


def _graph(document: Any, name: str) -> Table:
    nodes, edges = _elements(name, document)
    keys = next((keys for keys in _ENDS if any(keys[0] in edge for edge in edges)), _ENDS[0])
    ends: Any = tuple([_end(edge.get(key)) for edge in edges] for key in keys)
    id_key = next((key for key in ("id", "key", "name") if any(key in n for n in nodes)), "id")
    ids = [node.get(id_key, index) for index, node in enumerate(nodes)]
    if _are_positions([*ends[0], *ends[1]], ids, id_key):
        if not are_ids(ids):
            ids, id_key = list(range(len(nodes))), "id"
        ends = tuple([ids[end] for end in side] for side in ends)
    vertex_values = by_column(name, nodes, id_key)
    edge_values = by_column(name, edges, *keys, "key", "undirected")
    directed = _stated_direction(document, edges)
    return graph_table(name, "JSON", ids, vertex_values, ends, edge_values, directed=directed)


def _stated_direction(document: Any, edges: list[Element]) -> Direction:
    match document:
        case {"directed": bool(directed)} | {"graph": {"directed": bool(directed)}}:
            return directed
        case {"options": {"type": "directed" | "undirected" as kind}}:
            return kind == "directed"
        case {"options": {"type": "mixed"}}:
            return [not edge.get("undirected") for edge in edges]
    return None


def _depth(content: bytes) -> int:
    bare = re.sub(rb'"(?:[^"\\]++|\\.)*+"?', b"", content)
    others = bytes(set(range(256)) - set(b"[{]}"))
    steps = bare.translate(bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff"), others)
    return int(np.frombuffer(steps, np.int8).cumsum().max(initial=0))


def _elements(name: str, document: Any) -> tuple[list[Element], list[Element]]:
    """The nodes and the edges. NetworkX's "adjacency" has a list of neighbours for each node."""
    if isinstance(document, list):
        elements = _flat(name, document)
        return list(filterfalse(_is_edge, elements)), list(filter(_is_edge, elements))
    nodes = _flat(name, document.get("nodes", []))
    if not isinstance(rows := document.get("adjacency"), list):
        return nodes, _flat(name, document.get("edges") or document.get("links") or [])
    return nodes, [
        neighbour | {"source": node.get("id"), "target": neighbour.get("id")}
        for node, row in zip(nodes, rows, strict=False)
        for neighbour in _flat(name, row)
    ]


def _flat(name: str, elements: Any) -> list[Element]:
    """Each element with the values that Cytoscape and Graphology nest brought up."""
    if not _are_records(elements):
        raise _unknown_shape(name)

    def flat(element: Element) -> Element:
        data, attributes = element.get("data"), element.get("attributes")
        if isinstance(data, dict):
            return data if {"id", "source"} & set(data) else data | element
        return attributes | element if isinstance(attributes, dict) else element

    return [flat(element) for element in elements]


def _end(end: Any) -> Any:
    return end.get("id", end.get("index")) if isinstance(end, dict) else end  # as D3 leaves them


def _are_positions(ends: list[Any], ids: list[Any], id_key: str) -> bool:
    """Whether links name nodes by their place in the list, as in older D3."""
    if not all(type(end) is int and 0 <= end < len(ids) for end in ends):
        return False
    return id_key == "name" or not set(map(str, ends)) & set(map(str, ids))


def _unknown_shape(name: str) -> InputError:
    return InputError(
        f'{name}: this JSON is no graph. It needs "nodes" and "edges" (or "links") as lists of '
        'objects, Cytoscape\'s "elements", or a list of records.'
    )
