"""The side column and the controls around the slider, driven without a browser."""

import html
import json
import re

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.app.parts.levels import typed_number
from explorer.case.state import TableView
from explorer.core.errors import InputError
from explorer.viewmodel.outline import level_at_density
from explorer.viewmodel.tables import table_of


def rows_of(page, part):
    """The arguments of each row's command, and the name that the row shows."""
    pattern = r'<tr [^>]*data-arguments="(.*?)".*?class="plain name">(.*?)</button>'
    found = re.findall(pattern, page.part(part), re.DOTALL)
    return [(json.loads(html.unescape(arguments)), name) for arguments, name in found]


def listed(page):
    return [arguments["community"] for arguments, _ in rows_of(page, "communities")]


def ranked(page):
    return [arguments["ids"][0] for arguments, _ in rows_of(page, "scores")]


def open_edges(page, folder, edges):
    pd.DataFrame(edges, columns=["source", "target"]).to_csv(folder / "edges.csv", index=False)
    page.drop(folder / "edges.csv")


@pytest.mark.parametrize("name", ["communities/football", "graphs/ego-facebook"])
def test_the_list_is_a_tree_whose_rows_differ_and_whose_trail_keeps_the_parent(
    page, networks, name
):
    page.drop(networks / f"{name}.txt.gz")
    table = page.view.communities.table
    parent = dict(zip(table["community"], table["parent"], strict=True))
    names = [name for _, name in rows_of(page, "communities")]
    assert len(set(names)) == len(names) > 5
    above = [0]
    for community in listed(page):  # each stands under its parent, or under a sibling's rows
        above = [*above[: above.index(parent[community]) + 1], community]

    def reach_out(child):
        members = page.view.communities.members
        return len(np.setdiff1d(members(child), members(parent[child])))

    finer = set(parent).difference(page.view.communities.primary, parent.values())
    largest = np.argsort(-np.bincount(page.view.communities.primary)[1:])[:8] + 1
    assert set(largest) <= set(listed(page))
    child = max((each for each in finer if parent[each]), key=reach_out)
    page.run("choose_community", community=parent[child])
    page.run("choose_community", community=child)
    trail = [page.view.community_with(scope.members) for scope in page.state.scopes]
    assert trail == [parent[child], child] and child in listed(page)
    names = [name for _, name in rows_of(page, "communities")]
    assert len(set(names)) == len(names)
    page.run("toggle_community", community=parent[child])
    assert child not in listed(page)


def test_the_table_of_communities_calls_them_what_the_list_does(page):
    names = table_of(page.view, TableView("communities")).rows.set_index("community")["name"]
    in_list = [html.unescape(name) for _, name in rows_of(page, "communities")]
    assert names[listed(page)].tolist() == in_list and len(in_list) > 3
    page.session.change(table=TableView("communities"))
    assert "<td>no</td>" in page.part("drawer") and "False" not in page.part("drawer")


def test_the_table_goes_on_where_the_ranking_ends_and_the_picked_row_stays_in_it(page):
    for level in (3, page.view.analysis.chain.level_count):
        page.run("change", level=level)
        first, whole = ranked(page), table_of(page.view, TableView("scope")).rows["id"].tolist()
        assert first == whole[: len(first)]
    page.run("pick", ids=[whole[300]])
    for shows_sets in (False, True):
        page.run("change", shows_sets=shows_sets)
        assert ranked(page) == [*first, whole[300]] and 'data-rank="301"' in page.part("scores")


def test_the_chart_over_the_slider_has_the_picked_vertex_at_each_level_that_holds_it(page):
    analysis = page.view.analysis
    vertex = int(np.flatnonzero(analysis.chain.level == 3)[0])
    page.run("pick", ids=[analysis.graph.ids[vertex]])
    heights = re.findall(r'cy="(.*?)%"', page.part("centrality-chart"))
    levels = range(3, analysis.chain.level_count + 1)
    expected = [analysis.tables(level)["vertices"]["centrality"][vertex] for level in levels]
    assert [1 - float(each) / 100 for each in heights] == pytest.approx(expected, abs=1e-3)


def test_namesakes_show_their_ids(page):
    for vertex_id in (ids := ranked(page)[:2]):
        page.run("pick", ids=[vertex_id])
        page.run("write_note", digest=page.view.subject.digest, alias="Jo")
    names = [name for _, name in rows_of(page, "scores")]
    assert ids[0] in names[0] and ids[1] in names[1]


@pytest.mark.parametrize(
    ("third", "expected"),
    [("ann@b.org", ["ann", "bo", "ann@b.org"]), ("ann", ["ann@a.org", "bo@a.org", "ann"])],
)
def test_the_commonest_mail_domain_is_left_out_unless_two_would_read_alike(
    page, tmp_path, third, expected
):
    open_edges(page, tmp_path, [("ann@a.org", "bo@a.org"), ("bo@a.org", third)])
    assert page.view.names(["ann@a.org", "bo@a.org", third]) == expected


def test_enter_picks_an_exact_id_alone(page, tmp_path):
    open_edges(page, tmp_path, [(5, 15), (15, 50), (50, 5)])
    for command, expected in (("pick_searched", ("5",)), ("pick_matches", ("15", "5", "50"))):
        page.run("change", query="5")
        page.run(command)
        assert page.state.picked.ids == expected


def test_going_back_restores_the_pick_and_the_scored_cluster(page):
    page.run("score_cluster", cluster=2, level=3)
    page.run("pick", ids=(ids := sorted(ranked(page)[:3])))
    page.run("focus")
    page.run("go_back", depth=0)
    assert (list(page.state.picked.ids), page.view.cluster) == (ids, 2)


def test_a_click_in_the_hierarchy_takes_the_camera_to_that_cluster(page):
    left, top, right, bottom = page.run("score_cluster", cluster=2, level=3)["shown"]["reveals"]
    x, y = page.view.picture.positions[page.view.analysis.hierarchy.members(2, 3)].T
    assert left <= x.min() and x.max() <= right and top <= y.min() and y.max() <= bottom
    assert right - left < np.ptp(page.view.picture.positions[:, 0]) / 2


def test_a_circle_is_called_dominant_only_if_it_is(page):
    page.open_demo("Les Misérables")
    for name, title in (("Javert", "Circle around"), ("Valjean", "Dominant set of")):
        page.run("pick_own_set", vertex=page.id_of(name))
        assert page.state.picked.name == f"{title} {name}"


def test_a_typed_comma_parts_thousands_only_where_it_can():
    typed = {"0,004": 0.004, "2,5": 2.5, "1,250": 1250, "67,454.1": 67454.1, "1e3": 1000}
    assert {text: typed_number(text) for text in typed} == typed
    for text in ("1,2,3", "1.234,5", "-1", "nan", "many"):
        with pytest.raises(InputError):
            typed_number(text)


def test_the_densest_level_is_reached_by_its_density_however_it_is_rounded():
    chain = explorer.decompose(explorer.Graph.from_edges([0, 1], [1, 2], [134_908.17, 1]))
    assert {level_at_density(chain, each) for each in (67454, 67454.1, 67454.09)} == {1}
    with pytest.raises(InputError, match=r"67454\.1"):
        level_at_density(chain, 67454.2)
