from itertools import combinations

import numpy as np
import pytest

import explorer
from tests.browser.driver import CALLS


def test_dragging_highlights_each_level_in_place_and_the_scores_follow_the_hand(tab):
    graph = explorer.load(CALLS)
    chain = explorer.decompose(graph)
    places = tab.places()
    assert len(places) == graph.vertex_count
    for level in (3, chain.level_count, 7, 1):
        tab.drag_to(level, release=False)
        assert tab.having("highlighted") == set(graph.ids[chain.level <= level])
        assert tab.having("layer") == set(graph.ids[chain.level == level])
        assert tab.summary.startswith(f"Level {level} of {chain.level_count} ")
        tab.page.wait_for_selector(f"#scored:text-matches('^at level {level}( |$)')")

        cluster = explorer.hierarchy(chain).cluster_at(level)
        core = graph.subgraph(cluster == cluster[np.argmin(chain.level)])
        expected = dict(zip(core.ids, explorer.centrality(core), strict=True))
        shown = [float(row[1]) for row in tab.cells("#ranking")]
        assert shown == pytest.approx([expected[name] for name in tab.ids("#ranking")], abs=0.0051)
        assert shown == pytest.approx(sorted(expected.values(), reverse=True)[:25], abs=0.0051)
        tab.page.mouse.up()
    assert tab.settle().places() == places


def test_rings_keep_their_colours_until_the_first_born_takes_them_over(tab):
    def colours(level):
        tab.drag_to(level)
        return {name: vertex["colour"] for name, vertex in tab.vertices().items()}

    rings = tab.choose_look("colour", "cluster").drag_to(3).having("highlighted")
    first = min(tab.drag_to(1).having("highlighted"))
    apart, merged = colours(4), colours(6)
    assert len({apart[name] for name in rings}) > 1
    assert {merged[name] for name in rings} == {apart[first]}


def test_keys_and_play_move_the_level(tab):
    assert tab.press("ArrowRight", "ArrowRight", "ArrowLeft").level == 2
    tab.page.click("#play")
    tab.page.wait_for_function(  # on every frame, so that the level cannot pass unseen
        "() => document.getElementById('level-summary').textContent.startsWith('Level 3 ')"
    )
    assert tab.click("#play").page.get_attribute("#play", "aria-pressed") == "false"


def test_an_arrow_key_after_choosing_a_demo_moves_the_level_and_undo_works_from_the_slider(tab):
    assert tab.open_case("Karate club").press("ArrowRight").level == 2
    assert tab.text("#case-menu summary") == "Karate club"
    tab.drag_to(3).press("Control+z")
    assert tab.text("#case-menu summary").startswith("Call log")


def test_a_bound_is_shown_only_while_it_holds(tab):
    def boxes():
        return [tab.value("#density-bound"), tab.value("#size-bound")]

    assert tab.go_to("density", "3.6").level == 4
    assert tab.go_to("size", "30").level == 2
    assert boxes() == ["", "30"]
    tab.drag_to(6)
    assert boxes() == ["", ""]
    density = tab.summary.split("density ")[1].split()[0]
    assert tab.go_to("size", "30").level == 2
    assert tab.go_to("density", density).level == 6
    for box, typed, words in (("density", "99", "that dense"), ("size", "2", "that small")):
        assert words in tab.go_to(box, typed).notice
        assert tab.level == 6


def test_the_scores_follow_without_the_session_while_other_tabs_are_dimmed(tab):
    held = []
    tab.page.route("**/command", lambda route: held.append(route), times=1)
    with tab.page.expect_request("**/command"):
        tab.page.keyboard.press("ArrowRight")
    tab.page.wait_for_selector("#scores[aria-busy=false] #scored:text('at level 2')")
    assert tab.page.locator("#cluster-select option").count() == 2
    held.pop().continue_()

    tab.settle().open_panel("details")
    tab.page.route("**/parts/details", lambda route: held.append(route), times=1)
    with tab.page.expect_request("**/parts/details"):
        tab.page.keyboard.press("ArrowRight")
    assert tab.page.get_attribute("#details", "aria-busy") == "true"
    held.pop().continue_()
    assert tab.settle().page.get_attribute("#details", "aria-busy") == "false"


def test_a_chain_of_one_level_says_so_and_has_no_slider(tab, tmp_path):
    (path := tmp_path / "triangle.csv").write_text("source,target\na,b\nb,c\nc,a\n")
    assert tab.drop(path).summary.startswith("Level 1 of 1 ") and "no part is denser" in tab.summary
    assert tab.page.is_hidden("#level-slider") and tab.page.is_hidden("#play")


def test_a_vertex_finds_its_row_and_a_row_its_vertex(tab):
    vertex = min(tab.drag_to(3).having("layer"))
    tab.page.mouse.move(*tab.point_of(vertex))
    tab.page.wait_for_selector(f"#tip:has-text('{vertex} · joins at level 3')")
    tab.click_vertex(vertex)
    assert tab.page.get_attribute("#ranking tr[aria-current=true] td", "title") == vertex

    other = "#ranking tr[aria-current=false] td"
    wanted = tab.page.get_attribute(other, "title")
    assert tab.click(other).having("picked") == {wanted}
    assert tab.page.is_hidden("#tip")


def test_a_chosen_set_lights_up_and_its_chart_outlasts_other_dynamics_and_a_reload(tab):
    def charted():
        return tab.page.locator("#shares-chart .scatterlayer .trace").count()

    size = int(tab.open_sets().cells("#set-list")[0][1].rstrip("*"))
    members = tab.click("#set-list tbody tr").having("picked")
    graph = explorer.load(CALLS)
    clique = graph.subgraph(graph.ids.isin(members))
    assert (len(members), clique.edge_count) == (size, size * (size - 1) // 2)
    assert charted()

    tab.click("#method-menu summary").choose("#dynamics-select", "replicator")
    assert charted() and tab.having("picked")
    assert [row[1] for row in tab.choose("#alpha-select", "16").cells("#set-list")] == ["11"]
    assert len(tab.reload().having("picked")) == 11 and charted()


@pytest.mark.parametrize("demo", ["Call log", "Karate club", "Les Misérables", "Three blobs"])
def test_the_most_central_have_labels_and_labels_keep_apart(tab, demo):
    tab.open_case(demo)
    for level in (1, min(3, tab.last_level), tab.last_level):
        vertices = tab.drag_to(level).vertices()
        assert [name for name in tab.ids("#ranking")[:4] if not vertices[name]["label"]] == []
    assert tab.having("highlighted") == set(vertices)
    boxes = tab.page.evaluate(
        """() => document.getElementById("graph")._cyreg.cy.nodes(".named").map((node) => {
          node.boundingBox();
          const { labelX: x, labelY: y, labelWidth: w, labelHeight: h } = node._private.rstyle;
          const [right, down] = node.data("offset");
          return [x + 20 * right, y + 20 * down, w, h];
        })"""
    )
    assert len(boxes) > 5
    for (x, y, w, h), (x2, y2, w2, h2) in combinations(boxes, 2):
        assert abs(x - x2) >= (w + w2) / 2 or abs(y - y2) >= (h + h2) / 2


def test_the_blobs_open_as_three_dominant_sets(tab):
    sizes = [int(row[1]) for row in tab.open_case("Three blobs").open_sets().cells("#set-list")]
    assert len(sizes) == 3 and min(sizes) > 90
    assert len({vertex["colour"] for vertex in tab.vertices().values()}) >= 3
