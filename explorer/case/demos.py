"""The demos of the network menu."""

import runpy
from dataclasses import replace

from explorer.case.core import Case
from explorer.case.nouns import PEOPLE, POINTS, Noun
from explorer.case.rereading import read_with
from explorer.case.sources import Source, computed_source, file_source
from explorer.case.state import PageState
from explorer.graph import Graph
from explorer.options import ReadOptions
from explorer.progress import Progress
from explorer.resources import DEMO_DATA


def _social_network(progress: Progress) -> Graph:
    progress.report("Inventing the network")
    friendships = runpy.run_path(str(DEMO_DATA / "invent.py"))["social_network"]()
    return Graph.from_edges(friendships["source"], friendships["target"])


def _demo(name: str, noun: Noun, source: Source, start: PageState | None = None) -> Case:
    # Its own identity keeps a demo's notes apart from those on the same file opened by the user.
    source = replace(source, name=name, noun=noun, digest=f"demo-{source.identity}")
    return Case(source, start or PageState())


def _stored(name: str) -> Source:
    return file_source([DEMO_DATA / name])


def demos() -> list[Case]:
    named = PageState(ReadOptions(nodes=str(DEMO_DATA / "subscribers.csv")))
    as_points = read_with(PageState(), ReadOptions(layout="points"))
    return [
        _demo("Call log (invented)", ("phone", "phones"), _stored("calls.csv"), named),
        _demo("Karate club", PEOPLE, _stored("karate.csv")),
        _demo("Les Misérables", ("character", "characters"), _stored("les_miserables.csv")),
        _demo("Three blobs (invented)", POINTS, _stored("blobs.csv"), as_points),
        _demo(
            "Large social network (invented)", PEOPLE, computed_source("social", _social_network)
        ),
    ]
