"""The demos of the network menu, and tables of points as networks."""

import runpy
import sys
from dataclasses import replace
from pathlib import Path

import msgspec

from explorer.case.core import Case
from explorer.case.notes import Notes, SavedView
from explorer.case.sources import (
    VERTICES,
    Dataset,
    Noun,
    Source,
    checksums_of,
    computed_source,
    file_source,
    identity_of,
)
from explorer.case.state import PageState
from explorer.dominant import point_graph
from explorer.graph import Graph
from explorer.options import ReadOptions, RowFilter
from explorer.progress import Progress
from explorer.reading import Records, read_points
from explorer.resources import DEMO_DATA

PEOPLE, ACCOUNTS = ("person", "people"), ("account", "accounts")
LAST_LEVEL = sys.maxsize
Tours = dict[str, tuple[SavedView, ...]]  # by the name of the demo's file


def points_case(path: Path) -> Case:
    """The graph that `cluster_points` works on. All columns of the table become attributes."""
    checksums = checksums_of([path])

    def read(options: ReadOptions, progress: Progress) -> Dataset:
        progress.report("Finding nearest neighbours")
        points = read_points(path, options)
        found = point_graph(points.features, progress=progress)
        named = points.table if points.names is None else points.table.assign(name=points.names)
        graph = replace(found.graph, attributes=named)
        return Dataset(Records.of_graph(path.name, graph), checksums, alpha=found.alpha)

    source = Source(
        path.name, f"points-{identity_of(checksums)}", read, (path,), ("point", "points")
    )
    return Case(source, PageState(level=LAST_LEVEL, colour="set"))


def _social_network(progress: Progress) -> Graph:
    progress.report("Inventing the network")
    friendships = runpy.run_path(str(DEMO_DATA / "invent.py"))["social_network"]()
    return Graph.from_edges(friendships["source"], friendships["target"])


def _demo(
    name: str,
    noun: Noun,
    source: Source,
    start: PageState | None = None,
    tour: tuple[SavedView, ...] = (),
) -> Case:
    # Its own identity keeps a demo's notes apart from those on the same file opened by the user.
    source = replace(source, name=name, noun=noun, identity=f"demo-{source.identity}")
    return Case(source, start or PageState(), Notes(views=tour))


def _stored(name: str) -> Source:
    return file_source([DEMO_DATA / name])


def _mutual(name: str) -> Source:
    """Ties that go both ways, though the columns are called source and target."""
    source = _stored(name)

    def read(options: ReadOptions, progress: Progress) -> Dataset:
        dataset = source.read(options, progress)
        return replace(dataset, records=replace(dataset.records, directed=False))

    return replace(source, read=read)


def demos() -> list[Case]:
    """The first is the one that the app opens with."""
    tours = msgspec.json.decode((DEMO_DATA / "tours.json").read_bytes(), type=Tours)

    def call_log(name: str, calls: str, subscribers: str) -> Case:
        named = PageState(ReadOptions(nodes=str(DEMO_DATA / subscribers)))
        return _demo(name, ("phone", "phones"), _stored(calls), named, tours[calls])

    by_amount = RowFilter(weight="amount")
    flowing = PageState(filter=by_amount, laid_out_by=by_amount, colour="flow", level=LAST_LEVEL)
    two_mode = PageState(ReadOptions(two_mode=True))
    blobs = points_case(DEMO_DATA / "blobs.csv")
    social = computed_source("social", _social_network)
    return [
        call_log("Call log (invented)", "calls.csv", "subscribers.csv"),
        call_log("A swap of phones (invented)", "phone_swap.csv", "phone_swap_subscribers.csv"),
        _demo("Bank transfers (invented)", ACCOUNTS, _stored("transfers.csv"), flowing),
        _demo("Product reviews (invented)", VERTICES, _stored("reviews.csv"), two_mode),
        _demo("Karate club", PEOPLE, _mutual("karate.csv")),
        _demo("Les Misérables", ("character", "characters"), _mutual("les_miserables.csv")),
        _demo("Three blobs (invented)", blobs.source.noun, blobs.source, blobs.start),
        _demo("Large social network (invented)", PEOPLE, social),
    ]
