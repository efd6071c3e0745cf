import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.linalg import eigsh

from explorer.core.errors import InputError
from explorer.core.graph import Graph
from explorer.dominant import centralities, centrality
from explorer.dominant.centralities import largest_eigenvalue
from explorer.progress import Cancelled, Progress


def by_dense_algebra(network):
    score = np.full(len(network), np.nan)
    for cluster in map(sorted, nx.connected_components(network)):
        if len(cluster) > 1:
            matrix = nx.to_numpy_array(network, cluster)
            shifted = 1.1 * np.linalg.eigvalsh(matrix)[-1] * np.eye(len(cluster)) - matrix
            share = np.linalg.solve(shifted, np.ones(len(cluster)))
            score[cluster] = share / share.max()
    return score


def test_the_karate_club_has_its_known_values(as_graph):
    score = centrality(as_graph(nx.karate_club_graph()))
    assert score[[33, 0, 2]] == pytest.approx([1, 0.959, 0.830], abs=5e-4)


def test_weighted_les_miserables_has_its_known_values(as_graph):
    network = nx.les_miserables_graph()
    score = dict(zip(network, centrality(as_graph(network, weighted=True)), strict=True))
    found = [score[name] for name in ("Valjean", "Marius", "Cosette")]
    assert found == pytest.approx([1, 0.897, 0.795], abs=5e-4)


@given(st.integers(0, 10**6), st.integers(2, 60), st.sampled_from([0, 1, 12]))
def test_each_cluster_agrees_with_dense_algebra(as_graph, seed, count, decades):
    network = nx.gnm_random_graph(count, 1 + seed % (2 * count), seed)
    random = np.random.default_rng(seed)
    for edge in network.edges:
        network.edges[edge]["weight"] = 10 ** (decades * random.uniform(-1, 1))
    found = centrality(as_graph(network, weighted=True))
    np.testing.assert_allclose(found, by_dense_algebra(network), atol=1e-7)


@pytest.mark.parametrize(
    "network", [nx.path_graph(900), nx.grid_2d_graph(30, 30), nx.barbell_graph(5, 600)]
)
def test_a_tiny_eigengap_costs_no_printed_digit(as_graph, network):
    network = nx.convert_node_labels_to_integers(network)
    score = centrality(as_graph(network))
    np.testing.assert_allclose(score, by_dense_algebra(network), atol=1e-5)
    np.testing.assert_allclose(score, score[::-1], atol=1e-9)  # each is its own mirror image


@pytest.mark.parametrize("unit", [1e-300, 1e300])
def test_the_weights_unit_changes_nothing(unit):
    u, v, weight = [0, 1, 2, 2], [1, 2, 0, 3], np.array([1, 2, 3, 4])
    scaled = centrality(Graph.from_edges(u, v, weight * unit))
    assert scaled == pytest.approx(centrality(Graph.from_edges(u, v, weight)))


@pytest.mark.parametrize("weighted", [False, True])
def test_threads_and_many_vertices_change_nothing(weighted):
    random, count = np.random.default_rng(0), 5 << centralities.BAND_BITS
    weight = random.random(400_000) + 1 if weighted else None
    ends = random.integers(1300, size=(2, 400_000))
    graph = Graph.from_edges(*ends, weight)
    assert graph.edge_count > centralities.THREADED_EDGES
    matrix = np.zeros((1300, 1300))
    matrix[graph.u, graph.v] = matrix[graph.v, graph.u] = graph.weight
    share = np.linalg.solve(1.1 * eigsh(matrix, 1)[0][0] * np.eye(1300) - matrix, np.ones(1300))
    number = random.permutation(count)[:1300]
    score = centrality(Graph.from_edges(*number[ends], weight, vertices=count))
    np.testing.assert_allclose(score[number], share / share.max(), atol=1e-7)


def test_lone_vertices_have_none():
    assert np.isnan(centrality(Graph.from_edges([], [], vertices=3))).tolist() == [True] * 3


def test_a_matrix_is_refused_with_advice():
    with pytest.raises(InputError, match=r"explorer\.load"):
        centrality(np.ones((2, 2)))


def test_it_can_be_cancelled():
    progress = Progress(on_stage=lambda _: progress.cancel())
    with pytest.raises(Cancelled):
        centrality(Graph.from_edges([0], [1]), progress)


@pytest.mark.parametrize("spread", [0, 1, 200])
def test_the_largest_eigenvalue_is_numpys_in_units_of_the_largest_weight(spread):
    random = np.random.default_rng(spread)
    graph = Graph.from_edges(*random.integers(300, size=(2, 250)))
    graph = Graph.from_edges(graph.u, graph.v, 7 * 10 ** random.uniform(-spread, 0, len(graph.u)))
    expected = np.linalg.eigvalsh(graph.to_scipy().toarray() / graph.weight.max())[-1]
    assert largest_eigenvalue(graph, Progress()) == pytest.approx(expected, 1e-3)
