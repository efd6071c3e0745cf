"""Formats with one list on each line: SIF, adjacency lists, LGL, TGF, METIS, DIMACS and KONECT."""

import re
from dataclasses import replace

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from explorer.core.errors import InputError
from explorer.reading import limits
from explorer.reading.files import File
from explorer.reading.formats.elements import (
    LEFT_RIGHT,
    Edge,
    graph_table,
    malformed,
    numbered_table,
    with_cells_changed,
)
from explorer.reading.table import ID, Table, no_edges
from explorer.reading.text import is_blank

KONECT_OPENING = rb"%[ \t]*(sym|asym|bip)\b"
_METIS_HEADER = re.compile(r"\s*(\d{1,18})\s+(\d{1,18})(?:\s+([01]{1,3})(?:\s+(\d{1,9}))?)?\s*")
_DIMACS_GRAPHS = ("edge", "edges", "col", "clq", "sp", "max", "asn", "tw", "td", "ds", "cep")


def sif_table(file: File) -> Table:
    """Cytoscape's simple interaction format: a vertex, a relation, and its neighbours."""
    lines = file.lines()
    separator = "\t" if any("\t" in line for line in lines) else None  # then names may hold spaces
    rows = [line.split(separator) for line in lines if line.strip()]
    return _neighbour_table(file.name, "SIF", [[row[0], *row[2:]] for row in rows])


def adjacency_table(file: File) -> Table:
    """A vertex and its neighbours, as NetworkX writes them."""
    lines = [line for line in file.lines() if line.strip() and not line.lstrip().startswith("#")]
    if any(line.endswith("}") for line in lines):
        raise InputError(
            f"{file.name}: NetworkX's multiline adjacency lists are not read. Save it as GraphML."
        )
    rows = [re.sub(r"^(\S+):(?=\s|$)|\s#.*", r"\1", line).strip() for line in lines]
    for separator in "\t,; ":  # the first with which the rows begin, since names may hold the rest
        if sum(separator in row for row in rows) > len(rows) / 4:
            break
    if separator != " " and any(re.match(rf"[^{separator}]*:\s", line) for line in lines):
        rows = [re.sub(r"\s+", separator, row, count=1) for row in rows]  # as in "a: b, c"
    cells = [row.split(separator.strip(" ") or None) for row in rows]
    return _neighbour_table(file.name, "adjacency list", cells)


def _neighbour_table(name: str, format: str, rows: list[list[str]]) -> Table:
    edges = [(row[0], target) for row in rows for target in row[1:] if target.strip()]
    ends = [edge[0] for edge in edges], [edge[1] for edge in edges]
    return graph_table(name, format, [row[0] for row in rows], {}, ends, {})


def lgl_table(file: File) -> Table:
    """A line with # names a vertex. Its neighbours follow, one to a line, perhaps with weights."""
    ids, sources, targets, weights = list[str](), [], [], []
    for line, words in enumerate(map(str.split, file.lines()), 1):
        if words[:1] == ["#"] and len(words) == 2:
            ids.append(words[1])
        elif words and (not ids or len(words) > 2):
            raise malformed(file.name, line, 'LGL needs "# vertex", or a neighbour and a weight')
        elif words:
            sources.append(ids[-1])
            targets.append(words[0])
            weights.append(words[1] if len(words) > 1 else None)
    values = {"weight": weights} if any(weights) else {}
    return graph_table(file.name, "LGL", ids, {}, (sources, targets), values, directed=False)


def tgf_table(file: File) -> Table:
    """The Trivial Graph Format: vertices, a line with #, and edges. Either may have a label."""
    lines = [line.strip() for line in file.lines() if line.strip()]
    mark = lines.index("#") if "#" in lines else len(lines)
    nodes = [[*line.split(maxsplit=1), None] for line in lines[:mark]]
    edges = [[*line.split(maxsplit=2), None, None] for line in lines[mark + 1 :]]
    ids, names = ([node[place] for node in nodes] for place in range(2))
    source, target, labels = ([edge[place] for edge in edges] for place in range(3))
    return graph_table(file.name, "TGF", ids, {"name": names}, (source, target), {"label": labels})


def is_metis(file: File, opening: bytes) -> bool:
    """METIS has no mark of its own: its first line counts the lines below and their numbers."""
    lines = [line for line in opening.decode(errors="replace").splitlines() if line[:1] != "%"]
    header = _METIS_HEADER.fullmatch(lines[0]) if lines else None
    if not header or re.search(r"[^\d\s.]", "".join(lines)):
        return False
    is_ragged = len({len(line.split()) for line in lines[1:]} - {0}) > 2
    if file.suffix == ".graph" and is_ragged:
        return True
    if file.suffix != ".graph" and not is_ragged and len(opening) < file.size:
        return False  # a large edge list is not worth reading twice
    try:
        count, edges = _metis_edges(file)
    except InputError:
        return False
    lists_all = len(edges) == 2 * int(header[2]) > 0
    return lists_all and (file.suffix == ".graph" or len(file.lines()) > count)


def metis_table(file: File) -> Table:
    count, edges = _metis_edges(file)
    once = [edge for edge in edges if edge[1] <= edge[2]]
    return numbered_table(file.name, "METIS", [None] * count, once, directed=False)


def _metis_edges(file: File) -> tuple[int, list[Edge]]:
    """The number of vertices, and each edge from both of its ends. Line i lists i's neighbours."""
    rows = [(line, text) for line, text in enumerate(file.lines(), 1) if not text.startswith("%")]
    header = _METIS_HEADER.fullmatch(rows[0][1]) if rows else None
    if not header:
        raise malformed(file.name, 1, "METIS begins with the numbers of vertices and edges")
    count = int(header[1])
    limits.check_declared(file.name, count, file.allowance)
    has_size, has_loads, has_weights = map(int, (header[3] or "").zfill(3))
    edges: list[Edge] = []
    for vertex, (line, text) in enumerate(rows[1:]):
        words = text.split()[has_size + has_loads * int(header[4] or 1) :]
        if words and (vertex >= count or (has_weights and len(words) % 2)):
            raise malformed(file.name, line, "the line does not fit the METIS header")
        for place in range(0, len(words), 1 + has_weights):
            neighbour = _vertex(file.name, line, words[place], count)
            edges.append((line, vertex, neighbour, words[place + 1] if has_weights else None))
    pairs = {edge[1:3] for edge in edges}
    stated = int(header[2])  # which some writers give with loops, or from both ends
    if not stated <= len(edges) <= 2 * stated or any(pair[::-1] not in pairs for pair in pairs):
        cause = f"METIS lists each of its {stated:,} edges from both ends, and this file does not"
        raise malformed(file.name, rows[0][0], cause)
    return count, edges


def dimacs_table(file: File) -> Table:
    """A line with p gives the size, e an edge and a an arc. PACE's edges have no letter."""
    count, edges, directed = 0, list[Edge](), list[bool]()
    for line, words in enumerate(map(str.split, file.lines()), 1):
        kind = words.pop(0).lower() if words and not words[0].isdecimal() else ""
        if kind == "p":
            if len(words) < 2 or words[0].lower() not in _DIMACS_GRAPHS:
                raise InputError(
                    f'{file.name}, line {line}: DIMACS problems of the kind "{"".join(words[:1])}" '
                    "are not read. Give the edges as CSV."
                )
            count = _vertex(file.name, line, words[1], 10**18) + 1
            limits.check_declared(file.name, count, file.allowance)
        elif kind in ("e", "a") or (words and not kind):
            if len(words) < 2:
                raise malformed(file.name, line, "a DIMACS edge needs two vertices")
            source, target = (_vertex(file.name, line, word, count) for word in words[:2])
            edges.append((line, source, target, words[2] if len(words) > 2 else None))
            directed.append(kind == "a")
    return numbered_table(file.name, "DIMACS", [None] * count, edges, directed=directed)


def _vertex(name: str, line: int, word: str, count: int) -> int:
    if not (word.isdecimal() and len(word) < 19 and 1 <= int(word) <= count):
        raise malformed(name, line, f'"{word[:40]}" is no number from 1 to {count:,}')
    return int(word) - 1


def as_konect(table: Table, kind: bytes) -> Table:
    """KONECT's first line says what kind of network it is, and a missing weight is 1."""
    if len(table.columns) < 2:
        raise no_edges(table.name)
    return replace(
        with_cells_changed(table, _weighed),
        format="KONECT",
        vertices=pd.DataFrame({ID: []}, dtype="str"),  # it declares none, but is a graph file
        times_fourth=True,
        directed=kind == b"asym",
        sides=LEFT_RIGHT if kind == b"bip" else None,
    )


def _weighed(cells: pa.Array, column: int) -> pa.Array:
    return pc.if_else(is_blank(cells), "1", cells) if column == 2 else cells
