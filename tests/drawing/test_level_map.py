import numpy as np
import pytest

import explorer
from explorer.drawing import level_map, paint
from explorer.drawing.merge_tree import MOST_LINES, merge_tree
from explorer.drawing.picture import Picture, Viewport

VIEW = Viewport(0, 0, 10, 200, 120)


def levels_drawn(graph, level, positions, view=VIEW):
    """Each pixel's level and shade, 0 where nothing is drawn; and the stride."""
    level = np.array(level, np.int32)
    picture = Picture(graph, level, np.array(positions, np.float32))
    coat = paint.Paint(paint.by_level(level, level.max()), level, np.full(len(level), 0.8))
    drawn = level_map.draw_level_map(picture, coat, view, 1)
    image = np.zeros((2, view.height * view.width), int)
    image[0, drawn.pixels >> 8] = np.repeat(coat.tones.level[drawn.tones], np.diff(drawn.start))
    image[1, drawn.pixels >> 8] = drawn.pixels & 255
    return *image.reshape(2, view.height, view.width), drawn.edge_stride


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


def test_the_number_of_cores_changes_nothing_and_sampling_is_reported(monkeypatch):
    random = np.random.default_rng(0)
    graph = explorer.Graph.from_edges(*random.integers(300, size=(2, 2000)))
    scene = graph, random.integers(1, 9, 300), random.uniform(-5, 25, (300, 2))
    *images, stride = levels_drawn(*scene)
    monkeypatch.setattr(level_map, "CORES", 7)
    assert np.array_equal(levels_drawn(*scene)[:2], images) and stride == 1
    monkeypatch.setattr(level_map, "STROKE_BUDGET", 1e4)
    assert levels_drawn(*scene)[2] == 1  # so few edges are all sure
    monkeypatch.setattr("explorer.drawing.picture.SURE_EDGES", 100)
    assert levels_drawn(*scene)[2] > 1


def test_no_edge_of_a_picked_path_is_lost_to_sampling(monkeypatch):
    random = np.random.default_rng(0)
    u, v = random.integers(300, size=(2, 3000))
    graph = explorer.Graph.from_edges([*u, *range(8)], [*v, *range(1, 9)])
    level, places = np.full(300, 2, np.int32), random.uniform(0, 12, (300, 2)).astype(np.float32)
    coat = paint.Paint(paint.by_level(level, 2), level, np.zeros(300), np.arange(300) < 9)

    def picked_pixels():
        drawn = level_map.draw_level_map(Picture(graph, level, places), coat, VIEW, 1)
        return set(drawn.pixels[: drawn.start[1]] >> 8), drawn.edge_stride

    whole, _ = picked_pixels()
    monkeypatch.setattr(level_map, "STROKE_BUDGET", 1e4)
    monkeypatch.setattr("explorer.drawing.picture.SURE_EDGES", 100)
    sampled, stride = picked_pixels()
    assert (sampled, stride > 10) == (whole, True)


@pytest.fixture(scope="module")
def forest():
    random = np.random.default_rng(1)
    graph = explorer.Graph.from_edges(
        *random.integers(3000, size=(2, 3000)), random.integers(1, 50, 3000)
    )
    return explorer.hierarchy(explorer.decompose(graph))


def test_the_inks_give_every_cluster_its_founders_colour_at_every_level(forest):
    colouring = paint.by_cluster(forest)
    for level in range(1, forest.level_count + 1, 17):
        colours = []
        for own, until, heir in zip(*colouring.inks[:3], strict=True):
            colours.append(colours[heir] if 0 < until <= level else own)
        cluster = forest.cluster_at(level)
        expected = np.array(paint.PALETTE)[paint.founder_colours(forest)[cluster]]
        assert (np.array(colours)[colouring.ink] == expected)[cluster > 0].all()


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
