"""JSON: graphs as NetworkX, D3, Graphology and Cytoscape write them, and tables of records."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from explorer.core.errors import InputError
from explorer.reading.files import File, refusing
from explorer.reading.formats import neo4j
from explorer.reading.formats.elements import (
    are_ids,
    by_column,
    check_depth,
    check_one_graph,
    column_of,
    graph_table,
)
from explorer.reading.names import named_like
from explorer.reading.table import Table, no_edges, numbered_columns, typed_table

Element = dict[str, Any]
_ENDS = (("source", "target"), ("from", "to"))
_NOT_BLANK = re.compile(r"\S")


def json_table(file: File) -> Table:
    content = file.whole()
    check_depth(file.name, _depth(content))
    with refusing(file.name, ValueError):
        values, lines = _values(content.decode())
    if not values:
        raise no_edges(file.name)
    document = values if len(values) > 1 else values[0]
    if b'"labels"' in content and (table := neo4j.json_graph(file.name, document)):
        return table
    if len(values) > 1 and all(isinstance(each, dict) and "nodes" in each for each in values):
        check_one_graph(file.name, len(values))
    if len(values) == 1 and file.suffix in (".jsonl", ".ndjson") and "nodes" not in document:
        document = values if isinstance(document, dict) else document
    if isinstance(document, list) and not _are_elements(document):
        place = "line" if document is values else "record"
        numbers = np.array(lines if document is values else range(1, len(document) + 1), np.int64)
        return _record_table(file.name, document, (f"{file.name}, {place}", numbers))
    return _graph(file, document)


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
    if not all(isinstance(each, dict) for each in values):
        return False
    if set().union(*values).isdisjoint(("id", "data")):
        return False
    flat = _flat("", values)
    is_edge = [_is_edge(each) for each in flat]
    has_nodes = any("id" in each and not edge for each, edge in zip(flat, is_edge, strict=True))
    return any(is_edge) and (has_nodes or any("data" in each for each in values))


def _is_edge(element: Element) -> bool:
    return any(source in element and target in element for source, target in _ENDS)


def _record_table(name: str, records: list[Any], origin: tuple[str, Any]) -> Table:
    """Objects or lists as the rows of a table, whose columns are then understood like a CSV's."""
    named = all(isinstance(each, dict) for each in records)
    if not named and not all(isinstance(each, list) for each in records):
        raise _unknown_shape(name)
    rows = [dict(_cells(each if named else dict(enumerate(each)))) for each in records]
    columns = by_column(name, rows)
    if not columns:
        raise no_edges(name)
    for weight in named_like("weight", keys := list(columns)):  # as in a graph file
        columns = {**columns, keys[weight]: [row.get(keys[weight], 1) for row in rows]}
    cells = pa.table({key: column_of(values) for key, values in columns.items()})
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


def _graph(file: File, document: Any) -> Table:
    nodes, edges = _elements(file.name, document)
    keys = next((keys for keys in _ENDS if any(keys[0] in edge for edge in edges)), _ENDS[0])
    ends: Any = tuple([_end(edge.get(key)) for edge in edges] for key in keys)
    id_key = next((key for key in ("id", "key", "name") if any(key in n for n in nodes)), "id")
    ids = [node.get(id_key, index) for index, node in enumerate(nodes)]
    if _are_positions([*ends[0], *ends[1]], ids, id_key):
        if not are_ids(ids):
            ids, id_key = list(range(len(nodes))), "id"
        ends = tuple([ids[end] for end in side] for side in ends)
    vertex_values = by_column(file.name, nodes, id_key)
    edge_values, directed = by_column(file.name, edges, *keys, "key"), _stated_direction(document)
    return graph_table(file.name, "JSON", ids, vertex_values, ends, edge_values, directed=directed)


def _stated_direction(document: Any) -> bool | None:
    match document:
        case {"directed": bool(directed)} | {"graph": {"directed": bool(directed)}}:
            return directed
        case {"options": {"type": "directed" | "undirected" as kind}}:
            return kind == "directed"
    return None


def _depth(content: bytes) -> int:
    bare = re.sub(rb'"(?:[^"\\]++|\\.)*+"?', b"", content)
    others = bytes(set(range(256)) - set(b"[{]}"))
    steps = bare.translate(bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff"), others)
    return int(np.frombuffer(steps, np.int8).cumsum().max(initial=0))


def _elements(name: str, document: Any) -> tuple[list[Element], list[Element]]:
    for wrapper in ("elements", "graph"):
        if isinstance(document, dict) and "nodes" not in document:
            document = document.get(wrapper) or document
    if isinstance(document, list):
        elements = _flat(name, document)
        is_edge = [_is_edge(element) for element in elements]
        nodes = [element for element, edge in zip(elements, is_edge, strict=True) if not edge]
        return nodes, [element for element, edge in zip(elements, is_edge, strict=True) if edge]
    if isinstance(document, dict) and isinstance(rows := document.get("adjacency"), list):
        return _adjacency(name, _flat(name, document.get("nodes")), rows)
    if not isinstance(document, dict) or not {"edges", "links"} & set(document):
        raise _unknown_shape(name)
    edges = document.get("edges") or document.get("links") or []
    return _flat(name, document.get("nodes", [])), _flat(name, edges)


def _adjacency(
    name: str, nodes: list[Element], rows: list[Any]
) -> tuple[list[Element], list[Element]]:
    """NetworkX's adjacency_data: a list of neighbours for each node."""
    return nodes, [
        neighbour | {"source": node.get("id"), "target": neighbour.get("id")}
        for node, row in zip(nodes, rows, strict=False)
        for neighbour in _flat(name, row)
    ]


def _flat(name: str, elements: Any) -> list[Element]:
    """Each element with the values that Cytoscape and Graphology nest brought up."""
    if not isinstance(elements, list) or not all(isinstance(each, dict) for each in elements):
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
