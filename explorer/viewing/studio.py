"""Makes views from recipes, and keeps the costly steps for as long as memory allows."""

import numpy as np

from explorer.analysis import Analysis, analyze
from explorer.drawing.layout import concentric_layout, network_layout
from explorer.drawing.picture import Picture
from explorer.errors import InputError
from explorer.graph import Graph
from explorer.lookup import positions_in, vertex_with
from explorer.memo import Memo
from explorer.options import RowFilter
from explorer.progress import Progress
from explorer.reading import build_graph
from explorer.viewing.recipe import Arrangement, Dataset, Placement, Recipe
from explorer.viewing.view import View

BUDGET = 12e6  # rows, edges or vertices in each cache
OVERHEAD = 0.6e6  # charged for every entry, so that small ones are bounded in number too


class Studio:
    def __init__(self) -> None:
        self._datasets = Memo[Dataset](BUDGET, lambda kept: OVERHEAD + len(kept.records))
        self._graphs = Memo[Graph](0)
        self._analyses = Memo[Analysis](BUDGET, lambda kept: OVERHEAD + kept.graph.edge_count)
        self._placements = Memo[Placement](BUDGET, lambda kept: OVERHEAD + len(kept.ids))
        self._views = Memo[View](BUDGET, lambda kept: OVERHEAD + len(kept.dataset.records))

    def dataset(self, recipe: Recipe, progress: Progress) -> Dataset:
        source, options = recipe.source, recipe.options
        return self._datasets.get(
            (source, options), lambda: source.read(options, progress), progress
        )

    def graph(self, recipe: Recipe, selection: RowFilter, progress: Progress) -> Graph:
        def make() -> Graph:
            records = self.dataset(recipe, progress).records
            progress.report("Building the graph")
            return build_graph(records, selection)

        return self._graphs.get((recipe.source, recipe.options, selection), make, progress)

    def analysis(self, recipe: Recipe, selection: RowFilter, progress: Progress) -> Analysis:
        def make() -> Analysis:
            return analyze(self.graph(recipe, selection, progress), progress)

        return self._analyses.get((recipe.source, recipe.options, selection), make, progress)

    def placement(self, recipe: Recipe, arrangement: Arrangement, progress: Progress) -> Placement:
        def make() -> Placement:
            if saved := self.dataset(recipe, progress).saved.get(arrangement):
                return saved
            return _place(
                self.analysis(recipe, arrangement.selection, progress), arrangement, progress
            )

        return self._placements.get((recipe.source, recipe.options, arrangement), make, progress)

    def view(self, recipe: Recipe, progress: Progress) -> View:
        def make() -> View:
            analysis = self.analysis(recipe, recipe.selection, progress)
            placement = self.placement(recipe, recipe.arrangement, progress)
            progress.report("Drawing")
            return View(
                recipe, self.dataset(recipe, progress), analysis, _picture(analysis, placement)
            )

        return self._views.get(recipe, make, progress)


def _place(analysis: Analysis, arrangement: Arrangement, progress: Progress) -> Placement:
    shown = np.ones(analysis.graph.vertex_count, bool)
    if focus := arrangement.focus:
        level = analysis.checked_level(focus.level)
        cluster = analysis.cluster_of(vertex_with(analysis.graph, focus.vertex), level)
        shown = analysis.hierarchy.cluster_at(level) == cluster
    graph, levels = analysis.graph.subgraph(shown), analysis.chain.level[shown]
    levels = (np.bincount(levels) > 0).cumsum(dtype=np.int32)[levels]  # without gaps
    if not arrangement.rings:
        return Placement(graph.ids, network_layout(graph, levels, progress))
    order = analysis.hierarchy.order
    order = (shown.cumsum(dtype=np.int32) - np.int32(1))[order[shown[order]]]
    return Placement(graph.ids, concentric_layout(graph, levels, order))


def _picture(analysis: Analysis, placement: Placement) -> Picture:
    ids = analysis.graph.ids
    place = np.arange(len(ids)) if ids.equals(placement.ids) else positions_in(placement.ids, ids)
    shown = place >= 0
    if not shown.any():
        raise InputError("No vertex of the cluster in focus would be left. Leave the focus first.")
    level, positions = analysis.chain.level[shown], placement.positions[place[shown]]
    return Picture(analysis.graph.subgraph(shown), np.flatnonzero(shown), level, positions)
