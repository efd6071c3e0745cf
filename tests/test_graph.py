import math
from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.core.errors import InputError
from explorer.core.graph import Graph
from explorer.core.vertices import numbered_in

ENDS = st.integers(0, 5)
WEIGHTS = st.floats(0, 1e300) | st.floats(0, 10) | st.integers(0, 5).map(float)
ROWS = st.lists(st.tuples(ENDS, ENDS, WEIGHTS), min_size=1, max_size=40)


def graph_of(rows):
    return Graph.from_edges(*zip(*rows, strict=True))


@given(ROWS)
def test_a_pair_weighs_the_sum_of_its_rows(rows):
    expected = defaultdict(list)
    for u, v, weight in rows:
        if u != v and weight > 0:
            expected[min(u, v), max(u, v)].append(weight)
    graph = graph_of(rows)
    assert list(zip(graph.u, graph.v, strict=True)) == sorted(expected)
    sums = [math.fsum(expected[pair]) for pair in sorted(expected)]
    assert graph.weight == pytest.approx(sums, rel=1e-15, abs=0)


@given(ROWS, st.randoms())
def test_shuffling_the_rows_changes_no_bit_of_a_weight(rows, random):
    shuffled = [(v, u, weight) for u, v, weight in random.sample(rows, len(rows))]
    assert graph_of(rows).weight.tobytes() == graph_of(shuffled).weight.tobytes()


@given(st.lists(st.floats(0, 1e300, exclude_min=True), min_size=1, max_size=20))
def test_a_lone_weight_is_kept_exactly(weights):
    ends = np.arange(len(weights))
    assert Graph.from_edges(ends, ends + 1, weights).weight.tolist() == weights


def test_without_weights_a_repeated_pair_weighs_one_and_a_loop_leaves_its_vertex():
    graph = Graph.from_edges([0, 1, 0, 3], [1, 0, 1, 3], vertices=5)
    assert repr(graph) == "<Graph: 5 vertices, 1 edges, total weight 1>"
    assert list(graph.ids) == ["0", "1", "2", "3", "4"]


def test_a_graph_may_have_no_edges():
    assert Graph.from_edges([], []).vertex_count == 0
    assert Graph.from_edges([], [], [], vertices=2).adjacency.start.tolist() == [0, 0, 0]


def test_the_adjacency_lists_both_directions_in_order():
    adjacency = Graph.from_edges([2, 0, 1], [0, 1, 2], [5, 6, 7]).adjacency
    assert adjacency.start.tolist() == [0, 2, 4, 6]
    assert adjacency.neighbour.tolist() == [1, 2, 0, 2, 0, 1]
    assert adjacency.weight.tolist() == [6, 5, 6, 7, 5, 7]


def test_a_subgraph_keeps_ids_and_inner_edges():
    inner = Graph.from_edges([0, 1, 2], [1, 2, 3], [5, 6, 7]).subgraph(np.arange(4) != 1)
    assert (list(inner.ids), inner.u.tolist(), inner.v.tolist()) == (["0", "2", "3"], [1], [2])
    assert inner.weight.tolist() == [7]


def test_repeats_are_the_strength_of_unweighted_edges():
    graph = Graph.from_edges([0, 1, 0, 1, 2, 3], [1, 0, 1, 2, 3, 2])
    assert (graph.weight.tolist(), graph.strength.tolist()) == ([1, 1, 1], [3, 1, 2])
    assert graph.strength_adjacency.weight.tolist() == [3, 3, 1, 1, 2, 2]
    assert graph.subgraph([1, 2, 3]).repeats.tolist() == [1, 2]
    assert Graph.from_edges([0, 1, 1, 2], [1, 0, 2, 1]).repeats is None
    assert Graph.from_edges([0, 1, 1], [1, 0, 2], [1, 1, 7]).strength.tolist() == [2, 7]


# Its ids are 1 to 4, so that no vertex's number is its id.
PATH = Graph.from_edges([1, 2, 3], [2, 3, 4]).subgraph(np.arange(5) > 0)


@pytest.mark.parametrize(
    "keep",
    [
        [False, True, True, False],
        numbered_in(PATH.ids, np.array([2, 1])),
        [3, 2],
        {"2", "3"},
        PATH.ids[1:3],
    ],
)
def test_a_subgraph_takes_a_mask_members_or_ids(keep):
    assert PATH.subgraph(keep).ids.tolist() == ["2", "3"]


@pytest.mark.parametrize("keep", [[True], np.array([1, 2]), [-1], ["0"], [0, 1, 1, 0], None])
def test_a_subgraph_refuses_what_may_mean_other_vertices(keep):
    with pytest.raises(InputError):
        PATH.subgraph(keep)


def test_a_graph_has_a_length_and_holds_ids():
    assert len(PATH) == 4 and "4" in PATH and "0" not in PATH
    assert len(empty := PATH.subgraph([])) == 0 and empty


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([0.5], [1]), "integers"),
        ((["a"], ["b"]), "integers"),
        (([[0, 1]], [[1, 2]]), "one-dimensional"),
        (([-1], [1]), "must be 0 to"),
        (([0], [447700900001]), "must be 0 to"),
        (([0, 1], [1]), "one per edge"),
        (([0], [1], [1, 2]), "one number for each"),
        (([0], [1], ["2"]), "one number for each"),
        (([0, 1], [1, 2], [1, -2]), r"weight\[1\] is -2"),
        (([0], [1], [np.nan]), "finite"),
        (([0, 1], [1, 0], [1e308, 1e308]), "Scale them down"),
    ],
)
def test_bad_arrays_are_refused(arguments, cause):
    with pytest.raises(InputError, match=cause):
        Graph.from_edges(*arguments)
