"""A case, and the way from a page's state to the analysis that it shows."""

from dataclasses import dataclass, field, replace

import numpy as np

from explorer.case.cache import Cache
from explorer.case.notes import Notes
from explorer.case.nouns import noun_of
from explorer.case.sources import Dataset, Source, graph_source
from explorer.case.state import PageState, Scope, VertexSet
from explorer.core.arrays import IntegerArray
from explorer.core.errors import InputError
from explorer.core.graph import Graph
from explorer.core.lookup import positions_in
from explorer.core.options import RowFilter
from explorer.progress import Progress
from explorer.reading import build_graph
from explorer.results.analysis import Analysis, analyze_with_communities
from explorer.temporal import Log


@dataclass(eq=False)
class Case:
    """A case with one list of inputs. The app's `StoredCase` makes one for each list."""

    source: Source
    start: PageState = field(default_factory=PageState)  # how it opens
    notes: Notes = field(default_factory=Notes)
    cache: Cache = field(default_factory=Cache)
    name: str = ""  # by default that of its source
    id: str = ""  # the same for all its versions, once it is in a store

    def __post_init__(self) -> None:
        self.name = self.name or self.source.name

    def dataset(self, state: PageState, progress: Progress) -> Dataset:
        def read() -> Dataset:
            return self.source.read(state.options, progress)

        return self.cache.get("rows", (self.source, state.options), read, progress)

    def graph(self, state: PageState, progress: Progress) -> Graph:
        def build() -> Graph:
            records = self.dataset(state, progress).records
            progress.report("Building the graph")
            return build_graph(records, state.filter)

        return self.cache.get("graph", (self.source, state.options, state.filter), build, progress)

    def whole(self, state: PageState, progress: Progress) -> Analysis:
        """The whole network under the state's filter."""

        def make() -> Analysis:
            return analyze_with_communities(self.graph(state, progress), progress)

        return self.cache.get("whole", (self.source, state.options, state.filter), make, progress)

    def analysis(self, state: PageState, progress: Progress) -> Analysis:
        """The scope: what the picture, the slider, the scores and all exports are about."""
        whole, scope = self.whole(state, progress), state.scope
        if scope is None:
            return whole

        def make() -> Analysis:
            vertices = vertices_in(whole.graph, scope)
            if not len(vertices):
                raise InputError("Nobody of the scope would be left. Go back to all first.")
            return whole.within(vertices, progress)

        key = self.source, state.options, state.filter, scope
        return self.cache.get("scope", key, make, progress)


def case_of(data: Graph | Log) -> Case:
    """A log brings its rows and its filter. If its graph is a part of theirs, that is the scope."""
    if isinstance(data, Graph):
        return Case(graph_source(data))
    source, row_filter = graph_source(data.graph), data.row_filter
    # With a filter, the same graph stands for other rows, and so is another case.
    digest = source.identity + ("" if row_filter == RowFilter() else repr(row_filter))
    dataset = Dataset(data.records, noun=noun_of(data.records))
    source = replace(source, digest=digest, read=lambda *_: dataset)
    case = Case(source, PageState(filter=row_filter, laid_out_by=weighting_of(row_filter)))
    is_whole = len(data.graph.ids) == len(data.records.ids)
    if not is_whole and len(data.graph.ids) < len(case.graph(case.start, Progress()).ids):
        case.start = case.start.changed(scopes=(Scope(VertexSet.of(data.graph.ids)),))
    return case


def unfiltered(state: PageState) -> PageState:
    """The state whose graph gives the positions and the colours."""
    return replace(state, filter=state.laid_out_by)


def weighting_of(row_filter: RowFilter) -> RowFilter:
    """A layout ignores the filters, so that what they hide has a place when they are lifted."""
    return RowFilter(weight=row_filter.weight, log_weights=row_filter.log_weights)


def vertices_in(graph: Graph, members: VertexSet) -> IntegerArray:
    """The ascending numbers of those members that `graph` has."""
    found = positions_in(graph.ids, members.ids)
    return np.sort(found[found >= 0])


def set_of(graph: Graph, vertices: np.ndarray, name: str = "") -> VertexSet:
    return VertexSet.of(graph.ids[vertices].tolist(), name)
