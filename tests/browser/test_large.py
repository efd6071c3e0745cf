import numpy as np
import pandas as pd
import pytest

import explorer
from demo_data.invent import social_network
from explorer.drawing.colours import channels
from tests.browser.driver import serving


@pytest.fixture(scope="module")
def network(tmp_path_factory):
    path = tmp_path_factory.mktemp("large") / "friends.csv"
    friendships = social_network(5000)
    friendships["weight"] = np.random.default_rng(0).integers(1, 200, len(friendships))
    friendships.to_csv(path, index=False)
    with serving(path) as app:
        yield app.address, explorer.analyze(explorer.load(path))


@pytest.fixture
def analysis(network):
    return network[1]


@pytest.fixture
def levels(analysis):
    return pd.Series(analysis.chain.level, analysis.graph.ids)


@pytest.fixture
def tab(open_tab, network):
    return open_tab(network[0]).await_layout()


def assert_map_and_scene_agree(tab, levels):
    """The scene's vertices are lit as their levels say, and the map has their colours."""
    pixels = tab.page.evaluate(
        """() => {
          const canvas = document.getElementById("level-map"), box = canvas.getBoundingClientRect();
          const stage = document.getElementById("stage").getBoundingClientRect();
          const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
          copy.drawImage(canvas, 0, 0);
          const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
          return document.getElementById("graph")._cyreg.cy.nodes().map((node) => {
            const { x, y } = node.renderedPosition(), ratio = canvas.width / box.width;
            const column = Math.floor((x + stage.left - box.left) * ratio);
            const row = Math.floor((y + stage.top - box.top) * ratio);
            const at = 4 * (row * canvas.width + column);
            return [node.data("vertex"), [...data.slice(at, at + 3)]];
          });
        }"""
    )
    level, vertices, lit = tab.level, tab.vertices(), tab.having("highlighted")
    assert len(pixels) > 10
    assert lit == {vertex for vertex in vertices if levels[vertex] <= level}
    lit_colours = {vertices[vertex]["colour"] for vertex in lit}
    assert not any(vertices[vertex]["colour"] in lit_colours for vertex in vertices.keys() - lit)
    errors = [abs(channels(vertices[vertex]["colour"]) - pixel).max() for vertex, pixel in pixels]
    assert np.quantile(errors, 0.95) < 8  # a hub may lie over a small vertex
    assert tab.page.get_attribute("#level-map", "data-level") == str(level)


def test_map_and_scene_agree_after_a_drag_a_zoom_and_a_resize(open_tab, network, levels):
    tab = open_tab(network[0], ratio=2).await_layout().choose_look("colour", "cluster")
    page = tab.page
    assert 0 < len(tab.vertices()) < len(levels)
    tab.drag_to(30, release=False)
    assert_map_and_scene_agree(tab, levels)
    assert 0 < len(tab.having("highlighted")) < len(tab.vertices())
    page.mouse.up()

    tab.settle().wheel(tab.point_of(min(tab.having("highlighted"))), -300)
    assert_map_and_scene_agree(tab, levels)

    page.set_viewport_size({"width": 1500, "height": 900})
    page.wait_for_function(
        "() => document.getElementById('level-map').width > 2 * 1000"  # sharp at this pixel ratio
    )
    assert_map_and_scene_agree(tab.settle(), levels)


def test_while_the_picture_is_dragged_a_map_of_everything_lies_under_it(tab):
    tab.page.route("**/frame", lambda _: None)  # never answered
    tab.page.mouse.move(20, 300)
    tab.page.mouse.down()
    tab.page.mouse.move(120, 300, steps=10)
    assert tab.page.is_visible("#overview-map")
    assert tab.page.locator("#level-map").bounding_box()["x"] > 50


def test_every_drawn_vertex_can_be_found_and_answers_the_mouse(tab, levels):
    outside_scene = levels.drop(list(tab.vertices())).idxmax()
    tab.type("#search", outside_scene, then=None).click(f"#matches td[title='{outside_scene}']")
    assert tab.vertices()[outside_scene]["label"] == outside_scene
    x, y = tab.point_of(outside_scene)
    tab.press("Escape")
    while outside_scene in tab.vertices():  # until only the map draws it
        tab.wheel((x, y), 100)
    tab.page.mouse.move(x + 0.1, y)
    tab.page.wait_for_selector(f"#tip b:text-is('{outside_scene}')", timeout=10_000)
    assert tab.stroke([(x, y)]).having("picked") == {outside_scene}


def test_both_ends_of_a_long_chain_are_one_drag_away(tab, levels):
    assert levels.max() > 500
    assert tab.drag_to(levels.max()).summary.startswith(f"Level {levels.max()} of {levels.max()} ")
    assert tab.drag_to(1).level == 1


def test_a_focused_cluster_has_its_own_scores_and_back_restores_the_zoom(tab, analysis):
    level = int(np.flatnonzero(analysis.chain.levels["clusters"] > 1)[-1]) + 1
    tab.go_to("size", str(analysis.chain.levels["vertices"].iloc[level - 1]))
    tab.click("#zoom-in-button").page.click("#cluster-select")
    before = tab.press("End", "Enter").points()
    members = set(tab.click("#focus-cluster-button").vertices())
    lit = tab.press("ArrowLeft").having("highlighted")
    assert set(tab.ids("#ranking")) <= lit <= members
    assert len(members) < analysis.graph.vertex_count / 2

    after = tab.click("#back-button").points()
    assert tab.level == level
    kept = sorted(before.keys() & after.keys())
    assert len(kept) > 100
    assert np.allclose([after[name] for name in kept], [before[name] for name in kept], atol=0.5)


def test_the_scores_follow_play_and_a_reload_stays_where_it_stopped(tab):
    first = tab.text("#scores")
    tab.page.click("#play")
    tab.page.wait_for_function(
        "(first) => document.getElementById('scores').innerText !== first", arg=first
    )
    assert tab.page.get_attribute("#play", "aria-pressed") == "true"
    level = tab.click("#play").level
    assert level > 1 and tab.text("#scored").split()[2] == str(level)
    assert tab.reload().level == level
