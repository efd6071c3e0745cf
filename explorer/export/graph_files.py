"""A subgraph with its vertex table as GraphML or GEXF, written a column at a time."""

from collections.abc import Iterator
from typing import IO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

ROWS_AT_A_TIME = 500_000
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}
_ESCAPES |= {"\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}  # a reader would turn them into spaces
_NOT_IN_XML = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}]"
_TYPES = {"i": "long", "u": "long", "f": "double", "b": "boolean"}
_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'


def _text(values: pd.Series | np.ndarray) -> pa.Array:
    """Values as XML text; a missing one stays missing."""
    values = pd.Series(values)
    if values.dtype.kind in _TYPES:
        return pa.array(values).cast(pa.large_string())
    text = pa.array(values.astype("str"), pa.large_string())
    for character, entity in _ESCAPES.items():
        text = pc.replace_substring(text, character, entity)
    return pc.replace_substring_regex(text, _NOT_IN_XML, "\ufffd")


def _joined(*parts: str | pa.Array) -> pa.Array:
    """Join row by row. A row with a missing part becomes empty."""
    typed = [pa.scalar(p, pa.large_string()) if isinstance(p, str) else p for p in (*parts, "")]
    return pc.binary_join_element_wise(*typed).fill_null("")


def _write(file: IO[bytes], *parts: str | pa.Array) -> None:
    file.write("".join(_joined(*parts, "\n").to_pylist()).encode())


def _columns(vertices: pd.DataFrame) -> Iterator[tuple[int, str, str, pa.Array]]:
    """Key, name, type and values of every column but the id."""
    table = vertices.drop(columns="id")
    names = _text(table.columns.to_series()).to_pylist()
    for key, (name, (_, values)) in enumerate(zip(names, table.items(), strict=True)):
        yield key, name, _TYPES.get(values.dtype.kind, "string"), _text(values)


def _edges(edges: pd.DataFrame, ids: pa.Array) -> Iterator[tuple[pa.Array, pa.Array, pa.Array]]:
    """Number, ends and weight of the edges, in portions that bound the memory used."""
    for first in range(0, len(edges), ROWS_AT_A_TIME):
        part = np.arange(first, min(first + ROWS_AT_A_TIME, len(edges)))
        ends = _joined(
            'source="',
            ids.take(edges["source"].to_numpy()[part]),
            '" target="',
            ids.take(edges["target"].to_numpy()[part]),
            '"',
        )
        yield _text(part), ends, _text(edges["weight"].to_numpy()[part])


def write_graphml(vertices: pd.DataFrame, edges: pd.DataFrame, file: IO[bytes]) -> None:
    head = f'{_DECLARATION}<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    head += '<key id="w" for="edge" attr.name="weight" attr.type="double"/>\n'
    data = []
    for key, name, kind, values in _columns(vertices):
        head += f'<key id="k{key}" for="node" attr.name="{name}" attr.type="{kind}"/>\n'
        data.append(_joined(f'<data key="k{key}">', values, "</data>"))
    file.write(f'{head}<graph edgedefault="undirected">\n'.encode())
    ids = _text(vertices["id"])
    _write(file, '<node id="', ids, '">', *data, "</node>")
    for _, ends, weight in _edges(edges, ids):
        _write(file, "<edge ", ends, '><data key="w">', weight, "</data></edge>")
    file.write(b"</graph>\n</graphml>\n")


def write_gexf(vertices: pd.DataFrame, edges: pd.DataFrame, file: IO[bytes]) -> None:
    head = f'{_DECLARATION}<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">\n'
    head += '<graph defaultedgetype="undirected" mode="static">\n<attributes class="node">\n'
    data = []
    for key, name, kind, values in _columns(vertices):
        head += f'<attribute id="{key}" title="{name}" type="{kind}"/>\n'
        data.append(_joined(f'<attvalue for="{key}" value="', values, '"/>'))
    file.write(f"{head}</attributes>\n<nodes>\n".encode())
    ids = _text(vertices["id"])
    labels = pc.coalesce(_text(vertices["name"]), ids) if "name" in vertices else ids
    _write(
        file, '<node id="', ids, '" label="', labels, '"><attvalues>', *data, "</attvalues></node>"
    )
    file.write(b"</nodes>\n<edges>\n")
    for number, ends, weight in _edges(edges, ids):
        _write(file, '<edge id="', number, '" ', ends, ' weight="', weight, '"/>')
    file.write(b"</edges>\n</graph>\n</gexf>\n")
