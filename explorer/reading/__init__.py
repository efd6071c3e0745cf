"""Files and objects become tables, tables become rows, and rows become a graph."""

from explorer.reading.building import build_graph
from explorer.reading.loading import read_graph, read_records
from explorer.reading.previews import Preview, preview
from explorer.reading.records import Records, upgrade_version_1
from explorer.reading.vertex_tables import read_table, split_vertex_table

__all__ = [
    "Preview",
    "Records",
    "build_graph",
    "preview",
    "read_graph",
    "read_records",
    "read_table",
    "split_vertex_table",
    "upgrade_version_1",
]
