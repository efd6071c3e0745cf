"""A network with its tables as GraphML or GEXF, written a column at a time.

Both writers take the same arguments:

- `vertices` has the column `id`, maybe `name`, and any others.
- `edges` has `source` and `target` as row numbers of `vertices`, `weight`, and any others.
- `positions` is an (n, 2) array in which y grows downward, as on screen.
- `colours` is an (n, 3) array of red, green and blue, from 0 to 255.
"""

import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import IO, NamedTuple
from xml.parsers import expat

import numpy as np
import pandas as pd
import pyarrow as pa

from explorer.core.provenance import GEXF_MARK, GRAPHML_MARK, ORIGINAL_ID
from explorer.export.xml import DECLARATION, NOT_IN_XML, joined, portions, write_rows, xml_text

_TYPES = {"i": "long", "u": "long", "f": "double", "b": "boolean"}
_GEXF = "http://gexf.net/1.3"
_ENDS = ["source", "target"]
# Gephi takes a GraphML column with such a title for a part of the drawing, and drops the column.
_DRAWN_BY_GEPHI = {
    "x",
    "y",
    "z",
    "xpos",
    "ypos",
    "zpos",
    "size",
    "r",
    "g",
    "b",
    "color",
    "nodelabel",
}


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
    node_columns = _columns("k", own, vertices.drop(columns="id"), _DRAWN_BY_GEPHI)
    weight = {"weight": edges["weight"].astype(float)}
    edge_columns = _columns("e", weight, edges.drop(columns=[*_ENDS, "weight"]))

    head = f'{DECLARATION}<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n{GRAPHML_MARK}\n'
    for owner, columns in (("node", node_columns), ("edge", edge_columns)):
        for key, title, kind, _ in columns:
            head += f'<key id="{key}" for="{owner}" attr.name="{title}" attr.type="{kind}"/>\n'
    file.write(f'{head}<graph edgedefault="{_direction(directed)}">\n'.encode())

    def data(columns: list[_Column], rows: slice) -> list[pa.Array]:
        return [
            joined(f'<data key="{c.key}">', xml_text(c.values[rows]), "</data>") for c in columns
        ]

    for rows in portions(vertices):
        write_rows(file, '<node id="', ids[rows], '">', *data(node_columns, rows), "</node>")
    for rows in portions(edges):
        write_rows(
            file, "<edge ", _ends(edges[rows], ids), ">", *data(edge_columns, rows), "</edge>"
        )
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

    head = f'{DECLARATION}<gexf xmlns="{_GEXF}" xmlns:viz="{_GEXF}/viz" version="1.3">\n'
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

    for rows in portions(vertices):
        parts = data(node_columns, rows)
        if colours is not None:
            red, green, blue = colours[rows].T
            parts.append(_element("viz:color", r=red, g=green, b=blue))
        if positions is not None:
            x, y = _upright(positions[rows])
            parts.append(_element('viz:position z="0"', x=x, y=y))
        label = xml_text(labels[rows])
        write_rows(file, '<node id="', ids[rows], '" label="', label, '">', *parts, "</node>")
    file.write(b"</nodes>\n<edges>\n")
    for rows in portions(edges):
        numbers, ends = xml_text(np.arange(rows.start, rows.stop)), _ends(edges[rows], ids)
        start = (
            '<edge id="',
            numbers,
            '" ',
            ends,
            ' weight="',
            xml_text(weight["weight"].iloc[rows]),
        )
        write_rows(file, *start, '">', *data(edge_columns, rows), "</edge>")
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
        return xml_text(ids), labels, {}
    pattern = re.compile(f"[{re.escape(unfit)}]|_(?=x)")

    def escape(match: re.Match[str]) -> str:
        code = ord(match[0])
        return f"_x{code:04X}_" if code <= 0xFFFF else f"_x{code:08X}_"

    return (
        xml_text(pd.Series([pattern.sub(escape, id_) for id_ in plain])),
        labels,
        {ORIGINAL_ID: ids},
    )


def _fits_xml(character: str) -> bool:
    return not re.match(NOT_IN_XML, character)


@cache
def _fits_name_token(character: str) -> bool:
    """GraphML allows in an id what XML allows inside a name, so the XML parser is asked."""
    try:
        expat.ParserCreate().Parse(f"<a{character}b/>", True)
    except expat.ExpatError:
        return False
    return True


def _columns(
    prefix: str, own: dict[str, pd.Series], table: pd.DataFrame, taken: Iterable[str] = ()
) -> list[_Column]:
    """Our `own` columns, then the table's, which give way where Gephi would confuse the titles."""
    columns = {title: values.reset_index(drop=True) for title, values in own.items()}
    reserved = {*own, *taken, "id", ORIGINAL_ID}
    for name, values in table.reset_index(drop=True).items():
        title = str(name)
        if title in own and (title == "name" or values.equals(columns[title])):
            continue
        while title.lower() in reserved or title in columns:
            title += "_attribute"
        columns[title] = values.astype("str") if title == "name" else values
    titles = xml_text(pd.Series(list(columns))).to_pylist()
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


def _ends(edges: pd.DataFrame, ids: pa.Array) -> pa.Array:
    source, target = (ids.take(edges[end].to_numpy()) for end in _ENDS)
    return joined('source="', source, '" target="', target, '"')


def _element(start: str, **attributes: pd.Series | np.ndarray) -> pa.Array:
    """An empty element for each row, or nothing where a value is missing."""
    parts = (
        p for name, values in attributes.items() for p in (f' {name}="', xml_text(values), '"')
    )
    return joined(f"<{start}", *parts, "/>")
