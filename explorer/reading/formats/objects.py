"""Python objects: DataFrames of pandas and Dask, SciPy's sparse arrays, NetworkX and igraph."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd
import pyarrow as pa

from explorer.core.errors import InputError
from explorer.reading.formats.elements import are_ids, by_column, graph_table
from explorer.reading.formats.matrices import sparse_table
from explorer.reading.table import (
    SAMPLE_ROWS,
    Part,
    Piece,
    Table,
    no_edges,
    numbered_columns,
    typed_piece,
    typed_table,
)


def object_table(source: Any, two_mode: bool | None = None) -> Table:
    """Libraries are told by name, so that none is imported for the sake of another's object."""
    homes = {kind.__module__.partition(".")[0] for kind in type(source).__mro__}
    if isinstance(source, pd.Series) and source.index.nlevels > 1:  # as groupby counts pairs
        source = source.to_frame("weight" if source.name in (None, "count") else source.name)
    if isinstance(source, pd.DataFrame):
        return _frame_table(source.reset_index(names="") if _is_matrix(source) else source)
    if "dask" in homes and hasattr(source, "columns"):
        return _dask_table(source)
    if "scipy" in homes and hasattr(source, "tocoo"):
        return sparse_table("the matrix", "sparse matrix", source, two_mode)
    if "networkx" in homes and hasattr(source, "adj"):
        return _networkx_table(source)
    if "igraph" in homes and hasattr(source, "vs"):
        return _igraph_table(source)
    if "explorer" in homes:
        raise InputError(f"This {type(source).__name__} has been read already. Use it as it is.")
    raise InputError(
        f"A {type(source).__name__} cannot be read. Give a path, a DataFrame, a SciPy sparse "
        "matrix, or a NetworkX or igraph graph; for integer arrays use Graph.from_edges."
    )


@dataclass(frozen=True)
class Partition:
    """A part that a Dask DataFrame has yet to compute."""

    frame: Any  # delayed until a worker has it
    number: int
    fraction: float

    def __call__(self) -> Piece:
        frame = self.frame if isinstance(self.frame, pd.DataFrame) else self.frame.compute()
        place = f"the DataFrame, partition {self.number}, row"
        return typed_piece(place, _arrow(frame), 1, self.fraction)


def _is_matrix(frame: pd.DataFrame) -> bool:
    """Whether it is a crosstab, or its rows and columns bear the same labels of their own."""
    if frame.index.name is not None and frame.columns.name is not None:
        return True
    if len(frame) != len(frame.columns) or isinstance(frame.index, pd.RangeIndex):
        return False
    return set(frame.index) == set(frame.columns)


def _frame_table(frame: pd.DataFrame) -> Table:
    rows = _arrow(frame)
    if not rows.num_columns:
        raise no_edges("the DataFrame")
    table = typed_table("the DataFrame", "DataFrame", rows)
    if list(frame.columns) == list(range(rows.num_columns)):
        return replace(table, columns=numbered_columns(len(frame.columns)), named=False)
    return table


def _dask_table(frame: Any) -> Table:
    heads = (partition.head(SAMPLE_ROWS, compute=False).compute() for partition in frame.partitions)
    head = next((head for head in heads if len(head)), None)
    if head is None:
        raise no_edges("the DataFrame")

    def parts() -> Iterator[Part]:
        for number, delayed in enumerate(frame.to_delayed()):
            yield Partition(delayed, number, (number + 1) / frame.npartitions)

    return replace(_frame_table(head), parts=parts)


def _arrow(frame: pd.DataFrame) -> pa.Table:
    """The columns, after the levels of the index that have names, since those hold data."""
    if levels := [name for name in frame.index.names if name not in (None, *frame.columns)]:
        frame = frame.reset_index(levels)

    def converted(column: pd.Series) -> pa.Array:
        return pa.array(column.astype("str") if column.dtype == object else column)

    columns = [converted(column) for _, column in frame.items()]
    return pa.table(columns, names=[str(name) for name in frame.columns])


def _networkx_table(graph: Any) -> Table:
    name, ids, edges = "the graph", list(graph), list(graph.edges(data=True))
    if not are_ids(ids):
        raise InputError(
            f'{name}: as text its vertices are not distinct, like 1 and "1". Relabel them.'
        )
    vertex_values = by_column(name, [graph.nodes[vertex] for vertex in ids])
    ends = [edge[0] for edge in edges], [edge[1] for edge in edges]
    edge_values = by_column(name, [edge[2] for edge in edges])
    return graph_table(
        name, "NetworkX", ids, vertex_values, ends, edge_values, directed=graph.is_directed()
    )


def _igraph_table(graph: Any) -> Table:
    """The ids are the attribute "name" or "id", if it tells all vertices apart."""
    vertex_values, edge_values = (
        {key: [_igraph_value(value) for value in elements[key]] for key in elements.attributes()}
        for elements in (graph.vs, graph.es)
    )
    key = next((key for key in ("name", "id") if are_ids(vertex_values.get(key, [None]))), None)
    ids = vertex_values.pop(key) if key else range(graph.vcount())
    vertex_values.pop("id", None)
    pairs = graph.get_edgelist()
    ends = [ids[source] for source, _ in pairs], [ids[target] for _, target in pairs]
    return graph_table(
        "the graph", "igraph", ids, vertex_values, ends, edge_values, directed=graph.is_directed()
    )


def _igraph_value(value: Any) -> Any:
    """igraph holds every number as a float, and a missing value as NaN or empty text."""
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return int(value)
    return None if isinstance(value, float | str) and (value != value or value == "") else value
