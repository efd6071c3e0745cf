"""The Hierarchy tab: how clusters merge as the level grows."""

import numpy as np

from explorer.app.parts.picking import pick_set
from explorer.app.registry import command, part
from explorer.app.session import Session
from explorer.case.case import set_of
from explorer.drawing.labels import short_forms
from explorer.drawing.merge_tree import Line, MergeTree, merge_tree
from explorer.viewmodel.frames import cluster_colour
from explorer.viewmodel.listing import Row
from explorer.viewmodel.markup import render
from explorer.viewmodel.view import View

MOST_TICKS, LONGEST_NAME = 7, 44


@part("hierarchy")
def hierarchy(session: Session) -> str:
    view = session.view
    analysis, level = view.analysis, view.state.level
    key = view.case.source, view.state.options, view.state.filter, view.state.scope
    tree = view.case.cache.get("tree", key, lambda: merge_tree(analysis.hierarchy), view.progress)
    return render(
        "hierarchy",
        view=view,
        tree=tree,
        lines=_line_rows(view, tree.lines),
        ticks=_ticks(tree),
        joining=int(np.count_nonzero(analysis.chain.level == level)),
    )


def _line_rows(view: View, lines: list[Line]) -> list[Row]:
    """A line is named after the best connected of those with whom it begins."""
    births = [line.stops[0] for line in lines]
    founders = [view.analysis.hierarchy.members(birth.cluster, birth.level) for birth in births]
    leaders = [members[view.picture.degree[members].argmax()] for members in founders]
    names = short_forms(view.names(view.analysis.graph.ids[leaders]), LONGEST_NAME)
    return [
        line._asdict() | {"name": name, "colour": cluster_colour(view, birth.cluster)}
        for line, birth, name in zip(lines, births, names, strict=True)
    ]


def _ticks(tree: MergeTree) -> list[int]:
    return tree.events[:: -(-len(tree.events) // MOST_TICKS)].tolist()


@command
def pick_layer(session: Session) -> None:
    analysis, level = session.view.analysis, session.state.level
    layer = np.flatnonzero(analysis.chain.level == level)
    pick_set(session, set_of(analysis.graph, layer, f"Joining at level {level}"))
