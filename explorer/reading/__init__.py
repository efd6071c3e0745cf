"""Files and objects become tables, tables become rows, and rows become a graph."""

from explorer.reading.building import build_graph
from explorer.reading.loading import read_graph, read_records
from explorer.reading.points import Points, read_points
from explorer.reading.previews import Preview, previews
from explorer.reading.records import Records, upgrade_version_1

__all__ = [
    "Points",
    "Preview",
    "Records",
    "build_graph",
    "previews",
    "read_graph",
    "read_points",
    "read_records",
    "upgrade_version_1",
]
