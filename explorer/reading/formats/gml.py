"""GML, with the ids as text so that long ones keep their digits."""

import html
import re
from typing import Any

from explorer.core.errors import InputError
from explorer.reading.files import File
from explorer.reading.formats.elements import (
    are_ids,
    by_column,
    check_depth,
    check_one_graph,
    graph_table,
)
from explorer.reading.table import Table

_TOKEN = re.compile(
    r"\s*+(?:#[^\r\n]*+|(?P<close>\])"
    r'|(?P<key>\w++)\s*+(?P<value>\[|"[^"]*+"|[^\s\[\]"]++)|(?P<odd>\S)|\Z)'
)
_NUMBER = re.compile(
    r"(?P<whole>[-+]?\d{1,18})|[-+]?(?:\d+\.\d*|\.\d+|\d+(?=e))(?:e[-+]?\d+)?", re.I
)
_IDS = ("id", "source", "target", "label")


def gml_table(file: File) -> Table:
    """The labels are the ids where they tell all vertices apart, as NetworkX writes them."""
    found = _elements(file.name, file.whole().decode())
    graphs, nodes, edges = found["graph"], found["node"], found["edge"]
    check_one_graph(file.name, len(graphs))
    key = "label" if are_ids([node.get("label") for node in nodes]) else "id"
    id_of = {node.get("id"): node.get(key) for node in nodes}
    source, target = (
        [id_of.get(edge.get(end), edge.get(end)) for edge in edges] for end in ("source", "target")
    )
    return graph_table(
        file.name,
        "GML",
        [node.get(key) for node in nodes],
        by_column(file.name, nodes, "id", key),
        (source, target),
        by_column(file.name, edges, "source", "target", "key"),
        directed=any(graph.get("directed") == 1 for graph in graphs),
    )


def _elements(name: str, text: str) -> dict[str, list[dict[str, Any]]]:
    found: dict[str, list[dict[str, Any]]] = {"graph": [], "node": [], "edge": []}
    path: list[dict[str, Any]] = [{}]
    for token in _TOKEN.finditer(text):
        close, key, value, odd = token.groups()
        if value == "[":
            path.append({})
            check_depth(name, len(path))
            if key in found and len(path) == (2 if key == "graph" else 3):
                found[key].append(path[-1])
        elif key:
            path[-1][key] = _value(key, value)
        elif close and len(path) > 1:
            path.pop()
        elif close or odd:
            line = text.count("\n", 0, token.end()) + 1
            raise InputError(
                f'{name}, line {line}: "{close or odd}" stands where GML needs a key and its '
                "value. Check the file, or export it again."
            )
    if len(path) > 1:
        raise InputError(f'{name}: the GML ends before its last "]". Export it again.')
    return found


def _value(key: str, spelled: str) -> Any:
    if spelled.startswith('"'):
        return re.sub(r"&#?\w{1,10};", lambda entity: html.unescape(entity[0]), spelled[1:-1])
    number = None if key in _IDS else _NUMBER.fullmatch(spelled)
    if number is None:
        return spelled
    return int(spelled) if number["whole"] else float(spelled)
