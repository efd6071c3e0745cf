"""The one rule by which a user's program says which vertices it means."""

from typing import Any

import numpy as np
import pandas as pd

from explorer.core.arrays import IntegerArray
from explorer.core.errors import InputError
from explorer.core.lookup import Matcher, Named, positions_in

_SHORT_NUMBER = r"\d{1,6}"  # an id that could be taken for a vertex's number, unlike a phone's


class VertexNumbers(np.ndarray):
    """An array of vertex numbers that knows its graph's ids, so it means the same in any graph."""

    graph_ids: pd.Index | None

    def __array_finalize__(self, source: object) -> None:
        self.graph_ids = getattr(source, "graph_ids", None)

    def __array_wrap__(self, result: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """What is computed from vertex numbers is no longer vertex numbers."""
        return result[()] if return_scalar else np.asarray(result)

    def __repr__(self) -> str:
        return repr(np.asarray(self))


def numbered_in(ids: pd.Index | None, numbers: np.ndarray) -> np.ndarray:
    """Mark the vertex numbers of a result. `ids` are their graph's; a matrix has none."""
    marked = numbers.view(VertexNumbers)
    marked.graph_ids = ids
    return marked


def vertices_named(graph: Named, given: Any) -> IntegerArray:
    """The numbers in `graph` of one or many vertices, each once and in the given order.

    - Text is an id or a name.
    - A mask has an entry for each vertex.
    - A result's `members`, and a table with a column `id`, mean their own vertices.
    - An integer is an id if the graph has such ids, and otherwise a vertex's number. NumPy
      integers, which are as often the one as the other, are refused if it makes a difference.
    """
    if isinstance(given, VertexNumbers) and given.graph_ids is not None:
        if given.graph_ids is graph.ids:
            return pd.unique(np.asarray(given, np.int64))
        return _matched(graph, given.graph_ids[given].tolist())
    if isinstance(given, pd.DataFrame):
        if "id" not in (*given.columns, given.index.name):
            raise InputError('This table has no column "id". Pass the column that holds the ids.')
        return _matched(graph, given.get("id", given.index).tolist())
    if isinstance(given, pd.Series):
        return _masked(graph, given) if given.dtype.kind == "b" else _matched(graph, given.tolist())
    if isinstance(given, pd.Index):
        given = given.to_numpy()

    entries = list(given) if pd.api.types.is_list_like(given) else [given]
    if entries and all(isinstance(each, bool | np.bool_) for each in entries):
        return _masked(graph, pd.Series(entries))
    count = len(graph.ids)
    if all(isinstance(each, int | np.integer) and 0 <= each < count for each in entries):
        numbers = np.array(entries, np.int64)
        as_ids = positions_in(graph.ids, list(map(str, entries)))
        if (as_ids < 0).all() and not graph.ids.str.fullmatch(_SHORT_NUMBER).any():
            return pd.unique(numbers)
        if any(isinstance(each, np.integer) for each in entries) and (as_ids != numbers).any():
            raise InputError(
                "These integers could be ids, or the numbers of other vertices. For ids pass "
                "them as text, and for vertex numbers pass graph.ids[numbers]."
            )
    return _matched(graph, entries)


def vertex_named(graph: Named, given: Any) -> int:
    """`vertices_named` where one vertex is needed."""
    vertices = vertices_named(graph, given)
    if len(vertices) != 1:
        raise InputError(f"Give one vertex, not {len(vertices):,}.")
    return int(vertices[0])


def _masked(graph: Named, mask: pd.Series) -> IntegerArray:
    """As pandas does, go by the index, since the mask's table may have been sorted."""
    chosen = mask.index[mask.fillna(False).to_numpy(bool)]
    if mask.index.dtype.kind not in "iu" or mask.index.name == "id":
        return _matched(graph, chosen.tolist())
    if not mask.index.sort_values().equals(pd.RangeIndex(len(graph.ids))):
        raise InputError(
            f"This mask does not have an entry for each of the {len(graph.ids):,} vertices. "
            "If it is of another graph or of a table, pass the ids that it selects."
        )
    return chosen.to_numpy(np.int64)


def _matched(graph: Named, entries: list[Any]) -> IntegerArray:
    texts = list(map(str, entries))
    if (exact := positions_in(graph.ids, texts)).min(initial=0) >= 0:
        return pd.unique(exact)
    matches = Matcher(graph.ids, graph.attributes).match(texts)
    if matches.missing:
        raise InputError(f'There is no vertex "{matches.missing[0]}". Try explorer.find.')
    for entry, vertices in matches.found.items():
        if len(vertices) > 1:
            ids = ", ".join(graph.ids[vertices[:5]])
            raise InputError(f'"{entry}" fits {len(vertices):,} vertices ({ids}). Give one id.')
    return matches.vertices
