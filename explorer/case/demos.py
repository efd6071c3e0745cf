"""The demos of the network menu."""

import runpy
from dataclasses import replace

import msgspec

from explorer.case.case import Case
from explorer.case.notes import Notes, SavedView
from explorer.case.nouns import ACCOUNTS, PEOPLE, PHONES, POINTS, VERTICES, Noun
from explorer.case.rereading import read_with
from explorer.case.sources import Dataset, Source, computed_source, file_source
from explorer.case.state import LAST_LEVEL, PageState
from explorer.core.graph import Graph
from explorer.core.options import ReadOptions, RowFilter
from explorer.core.resources import DEMO_DATA
from explorer.progress import Progress

Tours = dict[str, tuple[SavedView, ...]]  # by the name of the demo's file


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
    source = replace(source, name=name, noun=noun, digest=f"demo-{source.identity}")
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
        named = PageState(ReadOptions(nodes=(str(DEMO_DATA / subscribers),)))
        return _demo(name, PHONES, _stored(calls), named, tours[calls])

    by_amount = RowFilter(weight="amount")
    flowing = PageState(filter=by_amount, laid_out_by=by_amount, colour="flow", level=LAST_LEVEL)
    two_mode = PageState(ReadOptions("reviewer", "product", two_mode=True))
    as_points = read_with(PageState(shows_sets=True), ReadOptions(layout="points"))
    social = computed_source("social", _social_network)
    return [
        call_log("Call log (invented)", "calls.csv", "subscribers.csv"),
        call_log("A swap of phones (invented)", "phone_swap.csv", "phone_swap_subscribers.csv"),
        _demo("Bank transfers (invented)", ACCOUNTS, _stored("transfers.csv"), flowing),
        _demo("Product reviews (invented)", VERTICES, _stored("reviews.csv"), two_mode),
        _demo("Karate club", PEOPLE, _mutual("karate.csv")),
        _demo("Les Misérables", ("character", "characters"), _mutual("les_miserables.csv")),
        _demo("Three blobs (invented)", POINTS, _stored("blobs.csv"), as_points),
        _demo("Large social network (invented)", PEOPLE, social),
    ]
