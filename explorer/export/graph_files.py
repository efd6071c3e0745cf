"""A network with its tables as GraphML or GEXF, written a column at a time.

Both writers take the same arguments:

- `vertices` has the column `id`, maybe `name`, and any others.
- `edges` has `source` and `target` as row numbers of `vertices`, `weight`, and any others.
- `positions` is an (n, 2) array in which y grows downward, as on screen.
- `colours` is an (n, 3) array of red, green and blue, from 0 to 255.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import IO, NamedTuple
from xml.parsers import expat

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from explorer.core.provenance import GEXF_MARK, GRAPHML_MARK, ORIGINAL_ID

ROWS_AT_A_TIME = 500_000
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}
_ESCAPES |= {"\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}  # a reader would turn them into spaces
_NOT_IN_XML = "[\\x00-\\x08\\x0b\\x0c\\x0e-\\x1f\ufffe\uffff]"
_TYPES = {"i": "long", "u": "long", "f": "double", "b": "boolean"}
_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_GEXF = "http://gexf.net/1.3"
_ENDS = ["source", "target"]


class _Column(NamedTuple):
    key: str
    title: str
    type: str
    values: pd.Series


def write_graphml(
    vertices: pd.DataFrame,
    edges: pd.DataFrame,
    file: IO[bytes],
    *,
    directed: bool = False,
    positions: np.ndarray | None = None,
    colours: np.ndarray | None = None,
) -> None:
    """Gephi draws by the columns label, x, y, r, g and b. Cytoscape can map x, y and color."""
    ids, labels, own = _identify(vertices, _fits_name_token)
    if own:  # Cytoscape shows the name, or else the escaped id
        own["name"] = labels
    own["label"] = labels
    if positions is not None:
        own |= dict(zip("xy", _upright(positions), strict=True))
    if colours is not None:
        own |= dict(zip("rgb", map(pd.Series, colours.T), strict=True))
        own["color"] = pd.Series([f"#{bytes(rgb).hex()}" for rgb in colours.tolist()], dtype="str")
    node_columns = _columns("k", own, vertices.drop(columns="id"))
    weight = {"weight": edges["weight"].astype(float)}
    edge_columns = _columns("e", weight, edges.drop(columns=[*_ENDS, "weight"]))

    head = (
        f'{_DECLARATION}<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n{GRAPHML_MARK}\n'
    )
    for owner, columns in (("node", node_columns), ("edge", edge_columns)):
        for key, title, kind, _ in columns:
            head += f'<key id="{key}" for="{owner}" attr.name="{title}" attr.type="{kind}"/>\n'
    file.write(f'{head}<graph edgedefault="{_direction(directed)}">\n'.encode())

    def data(columns: list[_Column], rows: slice) -> list[pa.Array]:
        return [_joined(f'<data key="{c.key}">', _text(c.values[rows]), "</data>") for c in columns]

    for rows in _portions(vertices):
        _write(file, '<node id="', ids[rows], '">', *data(node_columns, rows), "</node>")
    for rows in _portions(edges):
        _write(file, "<edge ", _ends(edges[rows], ids), ">", *data(edge_columns, rows), "</edge>")
    file.write(b"</graph>\n</graphml>\n")


def write_gexf(
    vertices: pd.DataFrame,
    edges: pd.DataFrame,
    file: IO[bytes],
    *,
    directed: bool = False,
    positions: np.ndarray | None = None,
    colours: np.ndarray | None = None,
) -> None:
    """Version 1.3. The schemas of 1.2 refuse positions and colours where readers look for them."""
    ids, labels, own = _identify(vertices, _fits_xml)
    # Labels and weights have places of their own, but still keep other columns off their titles.
    node_columns = _columns("k", {"label": labels} | own, vertices.drop(columns="id"))[1:]
    weight = {"weight": edges["weight"].astype(float)}
    edge_columns = _columns("e", weight, edges.drop(columns=[*_ENDS, "weight"]))[1:]

    head = f'{_DECLARATION}<gexf xmlns="{_GEXF}" xmlns:viz="{_GEXF}/viz" version="1.3">\n'
    head += f'{GEXF_MARK}\n<graph defaultedgetype="{_direction(directed)}" mode="static">\n'
    for owner, columns in (("node", node_columns), ("edge", edge_columns)):
        head += f'<attributes class="{owner}">\n'
        for key, title, kind, _ in columns:
            head += f'<attribute id="{key}" title="{title}" type="{kind}"/>\n'
        head += "</attributes>\n"
    file.write(f"{head}<nodes>\n".encode())

    def data(columns: list[_Column], rows: slice) -> list[str | pa.Array]:
        values = (_element(f'attvalue for="{c.key}"', value=c.values[rows]) for c in columns)
        return ["<attvalues>", *values, "</attvalues>"] if columns else []

    for rows in _portions(vertices):
        parts = data(node_columns, rows)
        if colours is not None:
            red, green, blue = colours[rows].T
            parts.append(_element("viz:color", r=red, g=green, b=blue))
        if positions is not None:
            x, y = _upright(positions[rows])
            parts.append(_element('viz:position z="0"', x=x, y=y))
        label = _text(labels[rows])
        _write(file, '<node id="', ids[rows], '" label="', label, '">', *parts, "</node>")
    file.write(b"</nodes>\n<edges>\n")
    for rows in _portions(edges):
        numbers, ends = _text(np.arange(rows.start, rows.stop)), _ends(edges[rows], ids)
        start = '<edge id="', numbers, '" ', ends, ' weight="', _text(weight["weight"].iloc[rows])
        _write(file, *start, '">', *data(edge_columns, rows), "</edge>")
    file.write(b"</edges>\n</graph>\n</gexf>\n")


def _identify(
    vertices: pd.DataFrame, fits: Callable[[str], bool]
) -> tuple[pa.Array, pd.Series, dict[str, pd.Series]]:
    """Node ids, labels and, if any id had to be escaped, a column of the original ids.

    A character that does not fit is written as in SQL/XML: "+44" becomes "_x002B_44".
    """
    vertices = vertices.reset_index(drop=True)
    ids = labels = vertices["id"].astype("str")
    for title in ("label", "name"):
        if title in vertices:
            labels = vertices[title].astype("str").fillna(labels)
    plain = ids.tolist()
    unfit = "".join(character for character in set("".join(plain)) if not fits(character))
    if not unfit:
        return _text(ids), labels, {}
    pattern = re.compile(f"[{re.escape(unfit)}]|_(?=x)")

    def escape(match: re.Match[str]) -> str:
        code = ord(match[0])
        return f"_x{code:04X}_" if code <= 0xFFFF else f"_x{code:08X}_"

    return _text(pd.Series([pattern.sub(escape, id_) for id_ in plain])), labels, {ORIGINAL_ID: ids}


def _fits_xml(character: str) -> bool:
    return not re.match(_NOT_IN_XML, character)


@cache
def _fits_name_token(character: str) -> bool:
    """GraphML allows in an id what XML allows inside a name, so the XML parser is asked."""
    try:
        expat.ParserCreate().Parse(f"<a{character}b/>", True)
    except expat.ExpatError:
        return False
    return True


def _columns(prefix: str, own: dict[str, pd.Series], table: pd.DataFrame) -> list[_Column]:
    """Our `own` columns, then the table's, which give way where Gephi would confuse the titles."""
    columns = {title: values.reset_index(drop=True) for title, values in own.items()}
    reserved = {*own, "id", ORIGINAL_ID}
    for name, values in table.reset_index(drop=True).items():
        title = str(name)
        if title in own and (title == "name" or values.equals(columns[title])):
            continue
        while title.lower() in reserved or title in columns:
            title += "_attribute"
        columns[title] = values.astype("str") if title == "name" else values
    titles = _text(pd.Series(list(columns))).to_pylist()
    return [
        _Column(title if title == ORIGINAL_ID else f"{prefix}{key}", title, _type(values), values)
        for key, (title, values) in enumerate(zip(titles, columns.values(), strict=True))
    ]


def _type(values: pd.Series) -> str:
    is_past_long = values.dtype.kind == "u" and (values > np.iinfo(np.int64).max).any()
    return "string" if is_past_long else _TYPES.get(values.dtype.kind, "string")


def _direction(directed: bool) -> str:
    return "directed" if directed else "undirected"


def _upright(positions: np.ndarray) -> tuple[pd.Series, pd.Series]:
    """In Gephi y grows upward."""
    return pd.Series(positions[:, 0], dtype=float), 0 - pd.Series(positions[:, 1], dtype=float)


def _portions(table: pd.DataFrame) -> Iterator[slice]:
    """Runs of rows that bound the memory used."""
    for first in range(0, len(table), ROWS_AT_A_TIME):
        yield slice(first, min(first + ROWS_AT_A_TIME, len(table)))


def _ends(edges: pd.DataFrame, ids: pa.Array) -> pa.Array:
    source, target = (ids.take(edges[end].to_numpy()) for end in _ENDS)
    return _joined('source="', source, '" target="', target, '"')


def _element(start: str, **attributes: pd.Series | np.ndarray) -> pa.Array:
    """An empty element for each row, or nothing where a value is missing."""
    parts = (p for name, values in attributes.items() for p in (f' {name}="', _text(values), '"'))
    return _joined(f"<{start}", *parts, "/>")


def _text(values: pd.Series | np.ndarray) -> pa.Array:
    """Values as XML text; a missing one stays missing."""
    values = pd.Series(values)
    if values.dtype.kind in _TYPES:
        text = pa.array(values).cast(pa.large_string())
        # Java's spelling, which Python reads too.
        return pc.replace_substring(text, "inf", "Infinity") if values.dtype.kind == "f" else text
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
