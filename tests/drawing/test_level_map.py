from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.drawing import colourings, level_map
from explorer.drawing.colours import PALETTE, THEMES, channels
from explorer.drawing.frame import map_frame
from explorer.drawing.merge_tree import MOST_LINES, merge_tree
from explorer.drawing.paint import Paint
from explorer.drawing.picture import Picture, Viewport

VIEW = Viewport(0, 0, 10, 200, 120)


def painted(graph, level, positions, **more):
    level = np.array(level, np.int32)
    paint = Paint(colourings.by_level(level, level.max()), level, np.ones(len(level)), **more)
    return Picture(graph, level, np.array(positions, np.float32)), paint


def levels_drawn(*scene, **more):
    """Each pixel's level and shade, 0 where nothing is drawn; and the share of edges drawn."""
    picture, paint = painted(*scene, **more)
    drawn = level_map.draw_level_map(picture, paint, VIEW, 1)
    image = np.zeros((2, VIEW.height * VIEW.width), int)
    image[0, drawn.pixels >> 8] = np.repeat(paint.styles.level[drawn.styles], np.diff(drawn.start))
    image[1, drawn.pixels >> 8] = drawn.pixels & 255
    return *image.reshape(2, VIEW.height, VIEW.width), drawn.drawn_share


def test_an_edge_has_its_later_ends_level_a_crossing_the_lower_and_a_disc_its_own():
    cross = explorer.Graph.from_edges([0, 2], [1, 3], vertices=5)
    places = [(2, 6.05), (18, 6.05), (10.05, 1), (10.05, 11), (15, 6.05)]
    level, shade, _ = levels_drawn(cross, [1, 2, 3, 1, 4], places)
    assert [level[60, 20], level[60, 50], level[30, 100], level[60, 100], level[60, 150]] == [
        1,
        2,
        3,
        2,
        4,
    ]
    assert shade[60, 20] == 255 > shade[60, 100] > shade[60, 50] > shade[20, 20] == 0


@pytest.mark.parametrize("seed", range(20))
def test_a_line_through_the_window_is_drawn_along_its_whole_course_and_nowhere_else(seed):
    random = np.random.default_rng(seed)
    through, angle = random.uniform((2, 2), (18, 10)), random.uniform(0, np.pi)
    heading = np.array([np.cos(angle), np.sin(angle)])
    ends = [through - 300 * heading, through + 500 * heading]
    level, _, _ = levels_drawn(explorer.Graph.from_edges([0], [1]), [1, 1], ends)
    y, x = np.indices(level.shape) + 0.5
    distance = abs((x - 10 * through[0]) * heading[1] - (y - 10 * through[1]) * heading[0])
    assert level[distance < 0.5].all() and not level[distance > 1.1].any()


@pytest.mark.parametrize("dragged_to", [(5, 5), (1e30, -1e30), (np.inf, 5)])
def test_a_vertex_on_top_of_its_neighbour_or_far_away_does_no_harm(dragged_to):
    level, _, _ = levels_drawn(explorer.Graph.from_edges([0], [1]), [1, 2], [(5, 5), dragged_to])
    assert level[50, 50] == 1 and np.count_nonzero(level) < 100


def test_the_number_of_cores_changes_nothing_and_sampling_is_reported(monkeypatch):
    random = np.random.default_rng(0)
    graph = explorer.Graph.from_edges(*random.integers(300, size=(2, 2000)))
    scene = graph, random.integers(1, 9, 300), random.uniform(-5, 25, (300, 2))
    *images, share = levels_drawn(*scene)
    monkeypatch.setattr(level_map, "CORES", 7)
    assert np.array_equal(levels_drawn(*scene)[:2], images) and share == 1
    monkeypatch.setattr(level_map, "STROKE_BUDGET", 1e4)
    assert levels_drawn(*scene)[2] == 1  # so few edges are all sure
    monkeypatch.setattr("explorer.drawing.picture.SURE_EDGES", 100)
    assert levels_drawn(*scene)[2] < 0.5


def test_no_edge_of_a_picked_path_is_lost_to_sampling(monkeypatch):
    random = np.random.default_rng(0)
    u, v = random.integers(300, size=(2, 3000))
    graph = explorer.Graph.from_edges([*u, *range(8)], [*v, *range(1, 9)])
    scene = painted(
        graph, [2] * 300, random.uniform(0, 12, (300, 2)), foreground=np.arange(300) < 9
    )

    def picked_pixels():
        drawn = level_map.draw_level_map(*scene, VIEW, 1)
        return set(drawn.pixels[: drawn.start[1]] >> 8), drawn.drawn_share

    whole, _ = picked_pixels()
    monkeypatch.setattr(level_map, "STROKE_BUDGET", 1e4)
    monkeypatch.setattr("explorer.drawing.picture.SURE_EDGES", 100)
    sampled, share = picked_pixels()
    assert (sampled, share < 0.1) == (whole, True)


def test_in_a_dense_network_weak_edges_step_back_but_a_leaf_keeps_its_own():
    u, v = np.triu_indices(40, 1)
    is_strong = u // 10 == v // 10
    graph = explorer.Graph.from_edges([*u, 0], [*v, 40], [*np.where(is_strong, 20, 1), 1])
    picture, paint = painted(graph, [1] * 40 + [2], np.zeros((41, 2)))
    opacity = picture.opacity
    assert opacity[graph.v == 40] == 1
    assert (
        opacity[graph.weight > 1].min() > 20 * opacity[(graph.weight == 1) & (graph.v < 40)].max()
    )
    assert (replace(paint, all_ties=True).edge_looks(picture)[0] == 1).all()


@pytest.mark.parametrize("scale", [0.5, 4, 20, 90])
def test_a_hub_is_plainly_larger_at_any_zoom_and_equal_values_make_no_hubs(scale):
    _, equal = painted(explorer.Graph.from_edges([0], [8]), [1] * 9, np.zeros((9, 2)))
    radius = replace(equal, sized_by=np.array([50.0, 10, *[1] * 7])).radii(scale)
    assert radius[0] > radius[1] > radius[2] == equal.radii(scale).max()
    assert radius[0] > 2.5 * radius[2]


@pytest.mark.parametrize("theme", THEMES)
def test_what_is_lit_stands_out_and_the_rest_keeps_its_hue(theme):
    places = [(1 + 2 * (number % 10), 1 + 2 * (number // 10)) for number in range(50)]
    picture, paint = painted(explorer.Graph.from_edges([0], [1], vertices=50), range(1, 51), places)
    paint = replace(paint, colouring=colourings.by_set(np.ones(50, int), ""))
    frame, stage = map_frame(picture, paint, VIEW, 1), channels(THEMES[theme].stage)
    for level in (1, 5, 10, 49):
        image = frame.image(level, theme).astype(int)
        lit, unlit = image[10, 10], image[90, 190]
        assert abs(lit - stage).sum() > 1.5 * abs(unlit - stage).sum()
        assert unlit[0] > unlit[1] > unlit[2] and np.ptp(unlit) > 50  # orange


def test_an_attribute_has_the_same_colours_in_any_part_of_the_network():
    for everywhere in (pd.Series(list("aaabbcd")), pd.Series([*range(30), np.nan, np.inf])):
        part = everywhere.tail(4)
        whole = colourings.by_attribute(everywhere, everywhere)
        within = colourings.by_attribute(part, everywhere)
        assert within.at(1).tolist() == whole.at(1)[-4:].tolist()
        assert set(within.legend) < set(whole.legend)


@pytest.fixture(scope="module")
def forest():
    random = np.random.default_rng(1)
    graph = explorer.Graph.from_edges(
        *random.integers(3000, size=(2, 3000)), random.integers(1, 50, 3000)
    )
    return explorer.hierarchy(explorer.decompose(graph))


def test_every_cluster_has_its_founders_colour_at_every_level(forest):
    colouring = colourings.by_cluster(forest)
    for level in range(1, forest.level_count + 1, 17):
        cluster = forest.cluster_at(level)
        expected = np.array(PALETTE)[colourings.founder_colours(forest)[cluster]]
        assert (colouring.at(level) == expected)[cluster > 0].all()


def test_the_merge_tree_stays_small_and_its_points_are_the_merges_themselves(forest):
    tree = merge_tree(forest)
    assert tree.line_count > 3 * MOST_LINES > 2 * len(tree.lines)
    for at, line in enumerate(tree.lines):
        for level, cluster, size in (*line.stops, line.last):
            assert (forest.cluster_at(level) == cluster).sum() == size
        assert all(forest.first_level[stop.cluster] == stop.level for stop in line.stops)
        if line.heir is not None:
            assert line.last.level + 1 in [stop.level for stop in tree.lines[line.heir].stops]
            crossed = tree.lines[line.heir + 1 : at]
            assert all(other.last.level <= line.last.level for other in crossed)
    assert np.allclose(np.diff([tree.along(level) for level in tree.events], 2), 0)
