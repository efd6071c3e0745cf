from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest

from benchmarks.certificate import flaw
from benchmarks.inputs import circles, heavy_tailed
from benchmarks.shapes import (
    SHAPES,
    THIN_FORMS,
    THIN_SHAPES,
    calls,
    even_circles,
    path,
    weighted_grid,
)
from explorer import Graph, decompose
from explorer.core import kernels
from explorer.density import balance, edges, flow, levels, paths, tiles
from explorer.density.loads import Loads, rank_loads

WHOLE_SHAPES = [name for name in SHAPES if name != "log-weights"]


@pytest.mark.parametrize("size", [7, 300, 20_000])
@pytest.mark.parametrize("name", WHOLE_SHAPES)
def test_the_chain_of_every_hard_shape_is_proved_exact(name, size):
    graph = SHAPES[name](size)
    assert flaw(graph, decompose(graph).level) is None


@pytest.mark.parametrize("name", THIN_SHAPES)
def test_a_thin_graph_is_solved_exactly_in_few_searches(monkeypatch, name):
    graph, searched = THIN_FORMS["both"](THIN_SHAPES[name](40_000)), []
    search = flow._measure_distances

    def counted(arcs, excess, *more):
        searched.append(len(excess))
        return search(arcs, excess, *more)

    monkeypatch.setattr(flow, "_measure_distances", counted)
    assert flaw(graph, decompose(graph).level) is None
    assert sum(searched) < 20 * graph.vertex_count


@pytest.mark.parametrize(("rounds", "margin"), [(1, 9.0), (1, -9.0), (4, 0.0)])
@pytest.mark.parametrize("name", WHOLE_SHAPES)
def test_poor_balancing_changes_no_level(monkeypatch, name, rounds, margin):
    """With a wide margin the flows do all the work; with none, many edges are fixed wrongly."""
    graph = SHAPES[name](3000)
    expected = decompose(graph).level
    monkeypatch.setattr(balance, "MOST_ROUNDS", rounds)
    monkeypatch.setattr(balance, "MARGINS", {1: margin})
    monkeypatch.setattr(balance, "LAST_MARGIN", margin)
    monkeypatch.setattr(balance, "MARGIN_PER_UNREST", -9.0)
    assert (decompose(graph).level == expected).all()


@pytest.mark.parametrize("steps", [0, 300, 10**9], ids=["push-relabel", "both", "paths"])
def test_paths_and_push_relabel_find_the_same_levels(monkeypatch, steps):
    monkeypatch.setattr(balance, "MOST_ROUNDS", 3)
    monkeypatch.setattr(paths, "_most_steps", lambda edges: steps)
    monkeypatch.setattr(paths, "STEPS_PER_STUCK", 0)
    for name in WHOLE_SHAPES:
        graph = SHAPES[name](2000)
        assert flaw(graph, decompose(graph).level) is None


@pytest.mark.parametrize("shape", [circles, even_circles])
def test_a_giant_layer_of_similar_circles_needs_no_flow_over_all_of_it(monkeypatch, shape):
    monkeypatch.setattr(levels, "drain", drain := Mock(wraps=flow.drain))
    graph = shape(200_000)
    level = decompose(graph).level
    assert np.bincount(level).max() > graph.vertex_count / 2
    assert sum(call.args[2].sum() for call in drain.call_args_list) < graph.vertex_count / 10


@pytest.mark.parametrize("cores", [1, 4])
@pytest.mark.parametrize("shape", [heavy_tailed, calls, weighted_grid, path])
def test_tiles_and_threads_change_no_level(monkeypatch, shape, cores):
    graph = shape(20_000)
    expected = decompose(graph)
    monkeypatch.setattr(kernels, "CORES", cores)
    monkeypatch.setattr(levels, "PARTED_EDGES", 500)
    monkeypatch.setattr(tiles, "TILED_EDGES", 0)
    monkeypatch.setattr(tiles, "BATCH", 3000)
    chain = decompose(graph)
    assert (chain.level == expected.level).all()
    assert (chain.load == expected.load).all()


def test_tiles_hold_every_edge_once_and_those_of_a_phase_share_no_vertex(monkeypatch):
    monkeypatch.setattr(tiles, "TILED_EDGES", 0)
    monkeypatch.setattr(tiles, "BATCH", 3000)
    graph = calls(10_001)
    _, phases = tiles.shuffle_into_tiles(graph.u, graph.v, graph.weight, 1.0)
    dealt = edges.joined([tile.free for phase in phases for tile in phase])
    assert sorted(zip(*dealt[:3], strict=True)) == list(
        zip(graph.u, graph.v, graph.weight, strict=True)
    )
    for phase in phases:
        touched = [{*tile.free.u, *tile.free.v} for tile in phase]
        assert len(touched) > 1
        assert sum(map(len, touched)) == len(set().union(*touched))


def test_loads_too_close_for_floats_are_ranked_exactly():
    size = np.array([2**30, 2**30 + 1, 2**29, 2**30], np.int32)
    total = size.astype(np.int64) * 2**30 + [2, 2, 1, 3]
    level, load = rank_loads(Loads(total, size))
    assert level.tolist() == [2, 3, 2, 1]
    assert len(set(load)) == 1


def test_the_certificate_finds_each_kind_of_flaw():
    graph = Graph.from_edges([0, 0, 1, 2], [1, 2, 2, 3], [2, 2, 2, 1])
    assert flaw(graph, np.array([1, 1, 1, 2])) is None
    assert "numbered" in flaw(graph, np.array([1, 1, 1, 3]))
    assert "no denser" in flaw(graph, np.array([1, 1, 2, 3]))
    assert "denser part" in flaw(graph, np.array([1, 1, 1, 1]))
    with pytest.raises(ValueError, match="whole"):
        flaw(replace(graph, weight=graph.weight / 3), np.array([1, 1, 1, 2]))
