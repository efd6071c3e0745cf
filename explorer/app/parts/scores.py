"""The scores: one cluster ranked by centrality and, on request, its dominant sets."""

import numpy as np

from explorer.app.registry import command, part
from explorer.app.session import Session
from explorer.core.arrays import IntegerArray
from explorer.dominant import DYNAMICS, share_history
from explorer.drawing.colours import NEUTRAL
from explorer.drawing.community_colours import COLOURS
from explorer.drawing.figures import Figure, shares_figure
from explorer.results.ranking import Ranking
from explorer.viewmodel.frames import set_colour
from explorer.viewmodel.listing import (
    Page,
    Row,
    cluster_rows,
    id_rows,
    page_of,
    score_rows,
    set_rows,
)
from explorer.viewmodel.looks import chosen_colour
from explorer.viewmodel.markup import render
from explorer.viewmodel.view import View

PAGE, SET_PAGE, MOST_CLUSTERS = 25, 20, 30
ALPHAS = [0.0, 0.02, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0]


@part("scores")
def scores(session: Session) -> str:
    """The page asks for this at every step of a drag, as often as it can be answered."""
    view = session.view
    ranking, vertex, side = view.ranking, view.picked_vertex, view.state.side
    if sides := view.analysis.graph.sides:
        side = side if vertex is None else int(sides.is_second[vertex])
        ranking = ranking.where(sides.is_second[ranking.vertices] == side)
    page = page_of(view, "score_page", len(ranking.vertices), PAGE)
    joins_at = 0 if vertex is None else int(view.analysis.chain.level[vertex])
    clusters, cluster_count = cluster_rows(view, MOST_CLUSTERS)
    return render(
        "scores",
        view=view,
        sizes={row["cluster"]: row["vertices"] for row in clusters},
        cluster_count=cluster_count,
        joins_later=joins_at > view.state.level and joins_at,
        rows=_ranked_rows(view, ranking, side, page),
        page=page,
        side=side,
        sets=view.state.shows_sets and _sets(view),
    )


def _ranked_rows(view: View, ranking: Ranking, side: int, page: Page) -> list[Row]:
    """The rows of the page, and that of the picked vertex even if it ranks on another."""
    picked = view.picked_vertex
    vertices: np.ndarray
    if view.state.shows_sets:
        places = view.scores.ranking(view.cluster, view.state.sort == "set", side=side)
        rank = _index(places, view.scores.place_of(picked))
        ranks = _ranks(page, len(places), rank)
        vertices, rows = view.scores.vertices[places[ranks]], score_rows(view, places[ranks])
    else:
        rank = None if picked is None else ranking.place_of(picked)
        ranks = _ranks(page, len(ranking.vertices), rank)
        vertices, values = ranking.first(ranks.max(initial=0) + 1).where(ranks)
        rows = id_rows(view, view.analysis.graph.ids[vertices])
        for row, value in zip(rows, values.tolist(), strict=True):
            row["centrality"] = None if np.isnan(value) else value
    for row, colour in zip(rows, _bar_colours(view, vertices), strict=True):
        row["colour"] = colour
    if rank is not None:
        rows[ranks.searchsorted(rank)]["rank"] = rank + 1
    return rows


def _bar_colours(view: View, vertices: np.ndarray) -> list[str]:
    """Those of their communities, while the picture has them too."""
    if chosen_colour(view) != "community":
        return [NEUTRAL] * len(vertices)
    return [COLOURS[each] for each in view.colours.of_vertex[view.analysis.vertices[vertices]]]


def _ranks(page: Page, count: int, picked: int | None) -> IntegerArray:
    ranks = np.arange(*page.items.indices(count))
    return ranks if picked is None else np.union1d(ranks, [picked])


def _index(items: IntegerArray, wanted: int | None) -> int | None:
    return int(np.argmax(items == wanted)) if wanted is not None and wanted in items else None


def _sets(view: View) -> Row:
    labels, chosen = view.scores.sets_in(view.cluster), view.chosen_set
    page = page_of(view, "set_page", len(labels), SET_PAGE, _index(labels, chosen) or 0)
    return {
        "rows": set_rows(view, labels[page.items]),
        "count": len(labels),
        "page": page,
        "figure": chosen and _shares_figure(view, chosen),
        "dynamics": DYNAMICS,
        "alphas": _alpha_choices(view),
    }


def _alpha_choices(view: View) -> dict[object, str]:
    chosen = view.state.alpha
    automatic = "automatic" + (f" ({view.scores.sets.alpha:.3g})" if chosen is None else "")
    return {"null": automatic} | {each: f"{each:.3g}" for each in sorted({*ALPHAS, chosen or 0.0})}


def _shares_figure(view: View, label: int) -> Figure:
    found = view.scores
    history = share_history(found.graph, found.sets, label, progress=view.progress)
    names = view.names(found.graph.ids[history.vertices])
    size, colour = int(found.sets.sizes[label - 1]), set_colour(view, label)
    return shares_figure(history, names, size, colour)


@command
def score_cluster(session: Session, cluster: int, level: int | None = None) -> None:
    """List the scores of a cluster, at this level or at another."""
    view = session.view
    level = view.analysis.checked_level(level or view.state.level)
    member = view.analysis.hierarchy.members(cluster, level)[0]
    anchor = view.analysis.graph.ids[member]
    session.change(level=level, anchor=anchor, picked=None, score_page=None)
    session.reveals = True


@command
def score_side(session: Session, side: int) -> None:
    session.change(side=side, picked=None)


@command
def choose_set(session: Session, member: str | None) -> None:
    session.change(chosen_set=member, picked=None)
    session.reveals = member is not None
