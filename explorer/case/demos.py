"""The demos of the network menu, and tables of points as networks."""

import runpy
import sys
from dataclasses import replace
from pathlib import Path

from explorer.analysis.points import read_points
from explorer.case.core import Case
from explorer.case.sources import Noun, Source, computed_source, file_source
from explorer.case.state import PageState
from explorer.dominant import affinity_graph
from explorer.dominant.points import SIGMA_IN_MEANS
from explorer.graph import Graph
from explorer.options import ReadOptions
from explorer.progress import Progress
from explorer.resources import DEMO_DATA

DRAWN_TIES = 20_000  # a small table can afford more than ten neighbours to a point
PEOPLE = ("person", "people")


def points_case(path: Path) -> Case:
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

    source = replace(computed_source(path.name, make, [path]), noun=("point", "points"))
    return Case(source, PageState(level=sys.maxsize, colour="set"))


def _social_network(progress: Progress) -> Graph:
    progress.report("Inventing the network")
    friendships = runpy.run_path(str(DEMO_DATA / "invent.py"))["social_network"]()
    return Graph.from_edges(friendships["source"], friendships["target"])


def _demo(name: str, noun: Noun, source: Source, start: PageState | None = None) -> Case:
    # Its own identity keeps a demo's notes apart from those on the same file opened by the user.
    source = replace(source, name=name, noun=noun, identity=f"demo-{source.identity}")
    return Case(source, start or PageState())


def _stored(name: str) -> Source:
    return file_source([DEMO_DATA / name])


def demos() -> list[Case]:
    named = PageState(ReadOptions(nodes=str(DEMO_DATA / "subscribers.csv")))
    blobs = points_case(DEMO_DATA / "blobs.csv")
    return [
        _demo("Call log (invented)", ("phone", "phones"), _stored("calls.csv"), named),
        _demo("Karate club", PEOPLE, _stored("karate.csv")),
        _demo("Les Misérables", ("character", "characters"), _stored("les_miserables.csv")),
        _demo(
            "Three blobs (invented)", blobs.source.noun, blobs.source, replace(blobs.start, alpha=24)
        ),
        _demo("Large social network (invented)", PEOPLE, computed_source("social", _social_network)),
    ]
