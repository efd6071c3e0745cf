"""The demos of the network menu, and tables of points as networks."""

import runpy
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from explorer.dominant import affinity_graph
from explorer.dominant.points import SIGMA_IN_MEANS
from explorer.graph import Graph
from explorer.options import ReadOptions
from explorer.progress import Progress
from explorer.reading import read_points
from explorer.resources import DEMO_DATA
from explorer.viewing.recipe import Recipe, Source, file_source, first_recipe, graph_source

POINTS_AT_FIRST = {"level": sys.maxsize, "colour": "set"}  # all of them, by dominant set
DRAWN_TIES = 20_000  # a small table can afford more than ten neighbours to a point


def points_source(path: Path) -> Source:
    """The affinity graph of a table's numeric columns; all columns become attributes."""

    def make(progress: Progress) -> Graph:
        progress.report("Finding nearest neighbours")
        points = read_points(path, ReadOptions())
        count = len(points.table)
        neighbours = max(10, min(count // 6, DRAWN_TIES // count))
        graph = affinity_graph(points.features, neighbours=neighbours, progress=progress)
        # With σ at the mean distance, a crowded region is denser than a sparse one.
        weight = graph.weight**SIGMA_IN_MEANS
        graph = Graph.from_edges(graph.u, graph.v, weight, vertices=count)
        attributes = points.table.rename(columns={points.features.index.name: "name"})
        return replace(graph, attributes=attributes.loc[:, ~attributes.columns.duplicated()])

    return replace(graph_source(path.name, make, [path]), noun=("point", "points"))


def _social_network(progress: Progress) -> Graph:
    progress.report("Inventing the network")
    friendships = runpy.run_path(str(DEMO_DATA / "invent.py"))["social_network"]()
    return Graph.from_edges(friendships["source"], friendships["target"])


def _demo(source: Source, name: str, noun: tuple[str, str], **options: Any) -> Recipe:
    return first_recipe(replace(source, name=name, noun=noun), ReadOptions(**options))


def _stored(name: str) -> Source:
    return file_source([DEMO_DATA / name])


_PEOPLE, _SUBSCRIBERS = ("person", "people"), str(DEMO_DATA / "subscribers.csv")
_BLOBS = points_source(DEMO_DATA / "blobs.csv")

# Each with the choices that it opens with.
DEMOS: dict[Recipe, dict[str, Any]] = {
    _demo(_stored("calls.csv"), "Call log (invented)", ("phone", "phones"), nodes=_SUBSCRIBERS): {},
    _demo(_stored("karate.csv"), "Karate club", _PEOPLE): {},
    _demo(_stored("les_miserables.csv"), "Les Misérables", ("character", "characters")): {},
    _demo(_BLOBS, "Three blobs (invented)", _BLOBS.noun): POINTS_AT_FIRST | {"alpha": "24"},
    _demo(
        graph_source("invented", _social_network), "Large social network (invented)", _PEOPLE
    ): {},
}
