"""The picture of a whole view: names, swatches, the legend, folding and the View menu."""

import html
import re
from collections import Counter
from dataclasses import replace
from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from explorer import Graph
from explorer.case import Case, PageState
from explorer.case.sources import file_source, graph_source
from explorer.core.errors import InputError
from explorer.drawing.labels import half_size, short_forms
from explorer.viewmodel import frames, looks
from explorer.viewmodel.hovering import hover_at, lit_by
from explorer.viewmodel.view import View
from tests.app.conftest import home, page  # noqa: F401 - fixtures

REAL = [
    "communities/football.txt.gz",
    "investigations/gastech-email.csv.gz",
    "graphs/ego-facebook.txt.gz",
    "graphs/lastfm-asia.txt.gz",
]


@pytest.fixture(scope="module", params=REAL)
def real(request, networks):
    return View.of(Case(file_source([networks / request.param])), PageState())


def window(view, zoom=1):
    fitted = view.picture.fitted(880, 530)
    return fitted._replace(
        left=fitted.left / zoom, top=fitted.top / zoom, scale=fitted.scale * zoom
    )


def legend(view):
    return [entry.text for entry in frames.legend_entries(view)]


def test_a_swatch_is_the_colour_of_most_members_or_else_a_pie_of_their_colours(real):
    shown, plain = frames.vertex_colours(real), 0
    for number in range(1, len(real.communities) + 1):
        members = real.communities.members(number)
        share = {colour: count / len(members) for colour, count in Counter(shown[members]).items()}
        swatch = frames.community_swatch(real, number)
        if slices := re.findall(r"(#\w+) 0 (\d+)%", swatch):
            drawn = np.diff([int(end) for _, end in slices], prepend=0) / 100
            assert dict(zip(dict(slices), drawn, strict=True)) == pytest.approx(share, abs=0.011)
        else:
            assert share[swatch] > 0.5
            plain += 1
    assert plain > len(real.communities) / 2


def test_labels_keep_apart_and_names_lie_by_their_members(real):
    for viewport in (window(real), window(real, 3)):
        labels = frames.labels_of(real, viewport)
        for one, other in combinations(labels, 2):
            width, height = half_size(one.text, 12) + half_size(other.text, 12)
            assert abs(one.x - other.x) > width + 8 or abs(one.y - other.y) > height
    points = window(real).project(real.picture.positions)
    names = [label for label in frames.labels_of(real, window(real)) if label.colour]
    assert len(names) >= 5
    for name in names:
        members = real.communities.members(int(name.text.split()[0]))
        assert np.hypot(*(points[members] - (name.x, name.y)).T).min() < 110


def test_labels_hide_hardly_any_of_the_first_level(real):
    points = window(real).project(real.picture.positions[real.picture.level == 1])
    is_hidden = np.zeros(len(points), bool)
    for label in frames.labels_of(real, window(real)):
        is_under = (abs(points - (label.x, label.y)) < half_size(label.text, 12)).all(axis=1)
        is_its_own = np.hypot(*(points - (label.x, label.y)).T) < 1
        is_hidden |= is_under & ~is_its_own
    assert is_hidden.mean() < 0.03


def test_finer_communities_are_named_only_after_zooming_in(networks):
    view = View.of(Case(file_source([networks / REAL[2]])), PageState())
    broad = set(view.communities.primary.tolist())

    def named(viewport):
        return {
            int(each.text.split()[0]) for each in frames.labels_of(view, viewport) if each.colour
        }

    far = window(view)
    assert named(far) <= broad
    close = set()
    for number in named(far):
        x, y = np.median(view.picture.positions[view.communities.members(number)], axis=0)
        close |= named(far._replace(left=x - 440 / 14, top=y - 265 / 14, scale=14))
    assert len(close - broad) > 10


def test_the_tooltip_names_a_community_that_holds_the_vertex_as_the_list_does(real):
    for vertex in np.flatnonzero(real.communities.primary)[::97]:
        tip = html.unescape(hover_at(real, *real.picture.positions[vertex], 90)["html"])
        number, name = re.search(r"in community (\d+) \((.*)\)", tip).groups()
        assert vertex in real.communities.members(int(number))
        assert [name] == real.community_names([int(number)])


def test_no_label_lies_under_a_control(page):  # noqa: F811
    viewport = window(page.view)
    scene = frames.frame_of(page.view, viewport, 0, covered=[(0, 0, 440, 530)]).header["scene"]
    spots = [name["position"] for name in scene["names"]] + scene["vertices"]["labelAt"]
    across = viewport.project(np.array([spot for spot in spots if spot]))[:, 0]
    assert len(across) > 5 and across.min() > 450


def test_names_that_differ_never_look_alike():
    names = ["ann@a.org", "ann@b.org", "bo@a.org", *(f"{'x' * 30}{n}" for n in (1, 2))]
    assert short_forms(names, 24) == [*names[:2], "bo", *names[3:]]


def test_the_legend_says_what_size_is_and_swatches_go_with_their_colours(page):  # noqa: F811
    assert {"size: ties", "width: rows"} <= set(legend(page.view))
    assert frames.community_swatch(page.view, 1)
    page.open_demo("Les Mis")
    assert "size: weight" in legend(page.view)
    page.run("change", colour="level")
    assert not frames.community_swatch(page.view, 1)


def test_size_and_colour_can_follow_every_choice(page):  # noqa: F811
    for size in looks.size_choices(page.view):
        page.run("change", size=size)
        assert frames.frame_of(page.view, window(page.view), 0.2).packed()
    for colour in looks.colour_choices(page.view):
        page.run("change", colour=colour)
        assert frames.frame_of(page.view, window(page.view), 0.2).packed()
    page.run("change", size="broker", colour="broker")
    view = page.view
    scores = nx.betweenness_centrality(view.analysis.graph.to_networkx())
    top = view.analysis.graph.ids.get_loc(max(scores, key=scores.get))
    assert frames.paint_of(view).radii(10).argmax() == top
    assert frames.vertex_colours(view)[top] == frames.paint_of(view).colouring.legend[-1][0]


def two_cliques(bridges=0, weight=None):
    u, v = np.triu_indices(8, 1)
    ends = [*u, *u + 8, *range(bridges)], [*v, *v + 8, *range(8, 8 + bridges)]
    return Graph.from_edges(*ends, weight and np.resize(weight, len(ends[0])), vertices=17)


ODD_ATTRIBUTES = {
    "none": [np.nan] * 17,
    "same": [5] * 17,
    "wide": [-np.inf, np.nan, -1e60, 1e60, *range(13)],
    "gaps": pd.array([None, *range(16)], "Int64"),
    "flag": [True, False] * 8 + [True],
    "text": [None, *"abcdefghijklmnop"],
}


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    "graph",
    [
        Graph.from_edges([0], [1]),
        Graph.from_edges([0], [1], vertices=300),
        two_cliques(),
        two_cliques(1, [1e-100, 1, 1e100]),
        replace(two_cliques(2), attributes=pd.DataFrame(ODD_ATTRIBUTES)),
    ],
)
def test_odd_networks_can_be_drawn_in_every_way(graph):
    view = View.of(Case(graph_source(graph)), PageState())
    changes = [{"size": size} for size in looks.size_choices(view)]
    changes += [{"colour": colour} for colour in looks.colour_choices(view)]
    for change in [*changes, {"folded": True}, {"layout": "rings"}]:
        changed = view.with_state(replace(view.state, **change))
        picture, paint, *_ = frames.drawing_of(changed)
        assert np.isfinite(paint.radii(10)).all() and np.isfinite(picture.opacity).all()
        image = frames.frame_of(changed, window(changed), 0.2).image(1, "dark")
        assert image.max() > 100


def test_folding_gives_each_band_its_strength_and_the_vertex_that_carries_most_of_it(page):  # noqa: F811
    page.run("change", folded=True, all_ties=True)
    view = page.view
    folding, graph = frames.drawing_of(view).folding, view.analysis.graph
    disc = folding.disc_of
    bands, carried = Counter(), {}
    for u, v, strength in zip(graph.u, graph.v, graph.strength, strict=True):
        if disc[u] != disc[v] and min(disc[u], disc[v]) >= 0:
            band = min(disc[u], disc[v]), max(disc[u], disc[v])
            bands[band] += strength
            carried.setdefault(band, Counter()).update({u: strength, v: strength})
    folded = folding.picture.graph
    assert dict(zip(zip(folded.u, folded.v, strict=True), folded.weight, strict=True)) == bands
    assert len(folding.broker) > 5
    for broker, ends in zip(folding.broker, folding.bridged, strict=True):
        shares = carried[tuple(sorted(ends))]
        assert shares[broker] == max(shares.values())

    x, y = folding.picture.positions[0].tolist()
    page.run("click", x=x, y=y, scale=10)
    assert page.view.picked == view.community_set(int(folding.community[0]))


def test_a_window_of_time_has_colours_however_few_are_active(page):  # noqa: F811
    view = page.view
    active = Graph.from_edges([0], [1], vertices=view.analysis.graph.vertex_count)
    frame = frames.activity_frame(view, active, window(view), 1)
    assert frame.header["palette"]["firstLevels"][0] <= frames.ACTIVITY_SLIDER


def test_a_row_lights_its_members_where_they_lie(page):  # noqa: F811
    view = page.view
    lit = lit_by(view, "community", 2, 10)
    assert lit["position"] == view.picture.positions[view.communities.members(2)].tolist()
    assert lit_by(view, "ids", ["nobody"], 10)["position"] == []
    for kind, value in (("community", 999), ("cluster", 0), ("colour", 1)):
        with pytest.raises(InputError):
            lit_by(view, kind, value, 10)


def test_a_filter_moves_and_recolours_nobody_until_the_layout_is_made_again(page):  # noqa: F811
    def places():
        return pd.DataFrame(page.view.picture.positions, page.view.picture.graph.ids)

    before, colours = places(), frames.vertex_colours(page.view)
    assert "lay_out_again" not in page.part("look")
    times = pd.to_datetime(page.view.records.time, unit="s")
    page.session.change(filter=replace(page.state.filter, until=str(times.min().date())))
    page.run("refresh")
    assert places().equals(before) and (frames.vertex_colours(page.view) == colours).all()

    page.run("pick", ids=[before.index[0]])
    page.run("exclude_picked")
    page.run("lay_out_again")
    assert not places().equals(before.iloc[1:]) and "lay_out_again" not in page.part("look")
    page.session.change(filter=replace(page.state.filter, until=None, exclude=()))
    page.run("refresh")
    assert places().index.equals(before.index) and not places().duplicated().any()
