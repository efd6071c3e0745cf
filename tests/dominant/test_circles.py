import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.core.errors import InputError
from explorer.core.graph import Graph
from explorer.dominant import DYNAMICS, circle


@pytest.mark.parametrize("network", [nx.karate_club_graph(), nx.les_miserables_graph()])
def test_each_circle_of_a_classic_is_the_vertexs_largest_clique(as_graph, network):
    graph, largest = as_graph(network), nx.node_clique_number(network)
    sizes = [len(circle(graph, vertex).members) for vertex in range(len(network))]
    assert sizes == [largest[name] for name in network]


@given(
    st.integers(0, 10**6),
    st.sampled_from(["unweighted", "counts", "uniform", "extreme"]),
    st.sampled_from(DYNAMICS),
    st.sampled_from([0, 0.5]),
)
def test_a_circle_holds_its_vertex_and_is_dominant_if_it_says_so(
    random_matrix, assert_dominant, seed, kind, dynamics, alpha
):
    matrix = random_matrix(seed, kind)
    vertex = int(matrix.any(axis=1).argmax())
    found = circle(matrix, vertex, dynamics, alpha=alpha)
    share = np.bincount(found.members, found.shares, len(matrix))
    assert share[vertex] > 0
    assert found.cohesiveness == pytest.approx(share @ matrix @ share)
    assert (np.diff(found.shares) < 1e-6).all()
    if matrix.any():
        assert_dominant(matrix, share, matrix @ share > 0 if found.dominant else share > 0, alpha)


def test_a_vertex_that_every_set_would_push_out_keeps_its_best_tie():
    found = circle(Graph.from_edges([0, 1], [1, 2], [1, 9]), "0")
    assert (found.members.tolist(), found.cohesiveness, found.dominant) == ([0, 1], 0.5, False)
    assert repr(found) == "<Circle of vertex 0: 2 members, cohesiveness 0.5>"


def test_a_hub_finds_the_one_clique_among_its_leaves():
    u, v = [0] * 100_000 + [70_000, 70_000, 80_000], [*range(1, 100_001), 80_000, 90_000, 90_000]
    assert circle(Graph.from_edges(u, v), 0).members.tolist() == [0, 70_000, 80_000, 90_000]


def test_a_lone_vertex_is_its_own_circle():
    found = circle(Graph.from_edges([0], [1], vertices=3), 2)
    assert (found.members.tolist(), found.cohesiveness) == ([2], 0)


@pytest.mark.parametrize("vertex", [-1, 2, 0.5, "Ana"])
def test_an_unknown_vertex_is_refused(vertex):
    with pytest.raises(InputError, match="no vertex"):
        circle(Graph.from_edges([0], [1]), vertex)
