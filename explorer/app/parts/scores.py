"""The Scores tab: one cluster's centralities and dominant sets."""

import numpy as np

from explorer.app.registry import command, part
from explorer.app.session import Session
from explorer.core.lookup import vertex_with
from explorer.dominant import DYNAMICS, share_history
from explorer.drawing.figures import Figure, shares_figure
from explorer.viewmodel.frames import set_colour
from explorer.viewmodel.listing import cluster_rows, page_of, score_rows, set_rows
from explorer.viewmodel.markup import render
from explorer.viewmodel.view import View

PAGE, SET_PAGE, MOST_CLUSTERS = 40, 20, 100
ALPHAS = [0.0, 0.02, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0]


@part("scores")
def scores(session: Session) -> str:
    view = session.view
    found, cluster, picked = view.scores, view.cluster, view.state.picked
    single = picked.ids[0] if picked and len(picked.ids) == 1 else None
    vertex = vertex_with(view.analysis.graph, single)
    place = found.place_of(vertex)
    sides, labels = found.graph.sides, found.sets_in(cluster)
    side = int(sides.is_second[place]) if sides and place is not None else view.state.side
    ranking = found.ranking(cluster, view.state.sort == "set", side=side)
    page = page_of(view, "score_page", len(ranking), PAGE, _index(ranking, place))
    set_page = page_of(view, "set_page", len(labels), SET_PAGE, _index(labels, view.chosen_set))
    clusters, cluster_count = cluster_rows(view, MOST_CLUSTERS)
    is_outside = vertex is not None and place is None
    return render(
        "scores",
        view=view,
        cluster=next(row for row in clusters if row["cluster"] == cluster),
        clusters=clusters,
        cluster_count=cluster_count,
        outsider=is_outside and (single, int(view.analysis.chain.level[vertex])),
        rows=score_rows(view, ranking[page.items]),
        page=page,
        side=side,
        sets=set_rows(view, labels[set_page.items]),
        set_count=len(labels),
        set_page=set_page,
        figure=view.chosen_set and _shares_figure(view, view.chosen_set),
        dynamics=DYNAMICS,
        alphas=_alpha_choices(view),
    )


def _alpha_choices(view: View) -> dict[object, str]:
    chosen = view.state.alpha
    automatic = "automatic" + (f" ({view.scores.sets.alpha:.3g})" if chosen is None else "")
    return {"null": automatic} | {each: f"{each:.3g}" for each in sorted({*ALPHAS, chosen or 0.0})}


def _index(items: np.ndarray, wanted: int | None) -> int:
    return int(np.argmax(items == wanted)) if wanted is not None and len(items) else 0


def _shares_figure(view: View, label: int) -> Figure:
    found = view.scores
    history = share_history(found.graph, found.sets, label, progress=view.progress)
    names = view.names(found.graph.ids[history.vertices])
    is_member = history.is_member.tolist()
    return shares_figure(
        history.iterations, history.shares, names, is_member, set_colour(view, label)
    )


@command
def score_cluster(session: Session, cluster: int, level: int | None = None) -> None:
    """List the scores of a cluster, at this level or at another."""
    view = session.view
    level = view.analysis.checked_level(level or view.state.level)
    member = view.analysis.hierarchy.members(cluster, level)[0]
    session.change(level=level, anchor=view.analysis.graph.ids[member], picked=None)


@command
def score_side(session: Session, side: int) -> None:
    session.change(side=side, picked=None)


@command
def choose_set(session: Session, member: str | None) -> None:
    session.change(chosen_set=member, picked=None)
    session.reveals = True
