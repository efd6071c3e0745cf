import threading
import warnings

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from explorer.core.graph import Graph
from explorer.dominant import DYNAMICS, ConvergenceWarning, affinities, dominant_sets
from explorer.progress import Cancelled, Progress

pytestmark = pytest.mark.filterwarnings("error::explorer.dominant.ConvergenceWarning")

SEEDS = st.integers(0, 10**6)
KINDS = st.sampled_from(["unweighted", "counts", "uniform", "extreme"])
ANY_DYNAMICS = st.sampled_from(DYNAMICS)
STARTS = st.sampled_from(["neighbourhood", "uniform"])


def peelings(sets):
    """Each set's shares over all vertices, and the vertices that remained when it was found."""
    for label in range(1, len(sets) + 1):
        yield sets.share * (sets.labels == label), (sets.labels == 0) | (sets.labels >= label)


@settings(max_examples=300)
@given(SEEDS, KINDS, ANY_DYNAMICS, STARTS, st.sampled_from([0, 0, 0.3, 1, 2, 7]), st.booleans())
def test_each_set_is_a_strict_equilibrium_of_what_remained(
    random_matrix, assert_dominant, seed, kind, dynamics, start, alpha, dense
):
    matrix = random_matrix(seed, kind)
    source = matrix if dense else sparse.csr_array(matrix)
    sets = dominant_sets(source, dynamics, alpha=alpha, start=start)
    for index, (share, remaining) in enumerate(peelings(sets)):
        component = connected_components((matrix > 0) & remaining & remaining[:, None])[1]
        assert len(set(component[share > 0])) == 1
        assert_dominant(matrix, share, component == component[share.argmax()], alpha)
        assert sets.cohesiveness[index] == pytest.approx(share @ matrix @ share, rel=1e-9, abs=0)
        assert sets.sizes[index] == np.count_nonzero(share)
        assert share[sets.centroids[index]] == pytest.approx(share.max())
    assert not matrix[np.ix_(sets.outliers, sets.outliers)].any()
    if start == "neighbourhood":
        penalty = alpha * matrix.max() * np.bincount(sets.labels, sets.share**2)[1:]
        rounding = 1e-9 * (sets.cohesiveness + penalty)[1:] * (alpha > 0)
        assert (np.diff(sets.cohesiveness - penalty) <= rounding).all()


@given(SEEDS, ANY_DYNAMICS, STARTS)
def test_unweighted_sets_are_maximal_cliques_of_what_remained(random_matrix, seed, dynamics, start):
    matrix = random_matrix(seed, "unweighted")
    sets = dominant_sets(matrix, dynamics, start=start)
    for share, remaining in peelings(sets):
        members = share > 0
        ties = matrix[:, members].sum(axis=1)
        assert (ties[members] == members.sum() - 1).all()
        assert ties[remaining].max() < members.sum()
    assert sets.cohesiveness == pytest.approx(1 - 1 / sets.sizes)
    degree = matrix.sum(axis=1)
    best_tied = [max(sets.members(i + 1), key=degree.__getitem__) for i in range(len(sets))]
    assert sets.centroids.tolist() == best_tied


@given(SEEDS, st.sampled_from(["unweighted", "counts", "uniform"]), ANY_DYNAMICS, st.booleans())
def test_asymmetric_sets_are_equilibria_of_the_asymmetric_game(
    random_matrix, assert_dominant, seed, kind, dynamics, dense
):
    matrix = random_matrix(seed, kind, symmetric=False)
    sets = dominant_sets(matrix if dense else sparse.csr_array(matrix), dynamics)
    for index, (share, _) in enumerate(peelings(sets)):
        assert_dominant(matrix, share, sets.labels > index, curvature=False)
        assert sets.cohesiveness[index] == pytest.approx(share @ matrix @ share)


@pytest.mark.parametrize("dynamics", DYNAMICS)
@pytest.mark.parametrize("kind", ["unweighted", "counts", "uniform", "extreme"])
def test_sparse_asymmetric_games_are_verified_at_each_set_s_own_scale(
    random_matrix, kind, dynamics
):
    for seed in range(60):
        matrix = random_matrix(seed, kind, symmetric=False)[:8, :8]
        with warnings.catch_warnings(action="ignore"):
            sets = dominant_sets(matrix, dynamics, max_iterations=5000)
        assert kind == "extreme" or sets.converged.all()
        for index in np.flatnonzero(sets.converged):
            share = sets.share * (sets.labels == index + 1)
            ratio = matrix @ share / (share @ matrix @ share)
            assert ratio[share > 0] == pytest.approx(1)
            assert ratio[sets.labels > index].max() < 1 + 1e-6


@pytest.mark.parametrize("dynamics", DYNAMICS)
def test_a_vertex_that_drains_a_set_does_not_pass_as_its_member(dynamics):
    sets = dominant_sets([[0, 0, 0, 5], [3, 0, 0, 4], [0, 2, 0, 0], [8, 0, 0, 0]], dynamics)
    assert sets.labels.tolist() == [1, 0, 0, 1]
    assert sets.cohesiveness == pytest.approx([40 / 13])


@pytest.mark.parametrize("alpha", [0, 1])
def test_sets_that_overtake_others_take_in_their_invaders(assert_dominant, alpha):
    network = nx.powerlaw_cluster_graph(400, 8, 0.6, seed=1)
    matrix = np.triu(
        nx.to_numpy_array(network) * np.random.default_rng(0).integers(7, 10, (400, 400))
    )
    matrix += matrix.T
    sets = dominant_sets(sparse.csr_array(matrix), alpha=alpha)
    for share, remaining in peelings(sets):
        assert_dominant(matrix, share, remaining & (matrix @ share > 0), alpha)
    payoff = sets.cohesiveness - 9 * alpha * np.bincount(sets.labels, sets.share**2)[1:]
    assert (np.diff(payoff) < 1e-9).all()
    assert not sets.proved.any()


@pytest.mark.parametrize("dynamics", DYNAMICS)
def test_the_asymmetric_game_is_not_its_symmetric_part(dynamics):
    assert dominant_sets([[0, 3], [1, 0]], dynamics).share == pytest.approx([0.75, 0.25])


@pytest.mark.parametrize("dynamics", DYNAMICS)
def test_rock_paper_scissors_ends_at_its_centre(dynamics):
    matrix = np.array([[0, 0, 2], [1, 0, 0], [0, 4, 0]])
    assert dominant_sets(matrix, dynamics).share == pytest.approx(np.array([4, 1, 2]) / 7)


@pytest.mark.parametrize("start", ["neighbourhood", "uniform"])
@pytest.mark.parametrize("dynamics", DYNAMICS)
@pytest.mark.parametrize(
    ("network", "sizes"),
    [
        (nx.disjoint_union(nx.complete_graph(4), nx.complete_graph(4)), {4}),
        (nx.cycle_graph(4), {2}),
        (nx.cycle_graph(9), {2}),
        (nx.star_graph(7), {2}),
        (nx.complete_bipartite_graph(3, 3), {2}),
        (nx.complete_multipartite_graph(2, 2, 2), {3}),
    ],
)
def test_no_saddle_is_a_set(as_graph, network, sizes, dynamics, start):
    sets = dominant_sets(as_graph(network), dynamics, start=start)
    assert set(sets.sizes) == sizes
    assert all(nx.density(network.subgraph(sets.members(i + 1))) == 1 for i in range(len(sets)))
    assert nx.is_empty(network.subgraph(np.flatnonzero(sets.outliers)))


@pytest.mark.parametrize("dynamics", DYNAMICS)
def test_a_ring_of_10_001_gives_a_maximal_matching(as_graph, dynamics):
    ring = nx.cycle_graph(10_001)
    sets = dominant_sets(as_graph(ring), dynamics)
    pairs = np.argsort(sets.labels, kind="stable")[sets.outliers.sum() :].reshape(-1, 2)
    assert set(sets.sizes) == {2}
    assert nx.is_maximal_matching(ring, set(map(tuple, pairs.tolist())))


def test_the_default_threshold_keeps_a_set_of_10_001(as_graph):
    ring = as_graph(nx.cycle_graph(10_001))
    assert dominant_sets(ring, start="uniform", repair=False).sizes.tolist() == [10_001]


def test_the_first_set_of_les_miserables_has_ten_members(as_graph):
    assert dominant_sets(as_graph(nx.les_miserables_graph())).sizes[0] == 10


@given(SEEDS, KINDS, ANY_DYNAMICS, st.sampled_from([0, 0.5]), st.sampled_from([1000, 1e-3, 1e200]))
def test_the_weights_unit_changes_nothing(random_matrix, seed, kind, dynamics, alpha, unit):
    matrix = random_matrix(seed, kind)
    plain, scaled = (dominant_sets(matrix * factor, dynamics, alpha=alpha) for factor in (1, unit))
    assert scaled.labels.tolist() == plain.labels.tolist()
    assert scaled.centroids.tolist() == plain.centroids.tolist()
    assert scaled.cohesiveness == pytest.approx(plain.cohesiveness * unit, abs=0, rel=1e-6)


@given(SEEDS, KINDS)
def test_the_form_of_the_input_and_its_diagonal_change_nothing(random_matrix, seed, kind):
    matrix = random_matrix(seed, kind)
    u, v = np.triu_indices(len(matrix), 1)
    graph = Graph.from_edges(u, v, matrix[u, v], vertices=len(matrix))
    looped = matrix + np.diag(np.linspace(-1, 1e20, len(matrix)))
    looped.flags.writeable = False
    expected = dominant_sets(graph).labels.tolist()
    for source in (matrix.tolist(), np.asfortranarray(matrix), looped, sparse.coo_matrix(looped)):
        assert dominant_sets(source).labels.tolist() == expected


def test_sets_grow_with_alpha_until_the_blobs_appear(blobs):
    points, centre = blobs
    matrix = affinities(points)
    counts = [len(dominant_sets(matrix, alpha=alpha)) for alpha in (0, 1, 5, 1000)]
    assert counts == [8, 5, 3, 1]
    labels = dominant_sets(matrix, alpha=3).labels
    assert all(np.bincount(labels[centre == blob]).max() >= 95 for blob in range(3))


def test_any_alpha_makes_a_large_star_one_set():
    leaves = np.arange(1, 300_001)
    sets = dominant_sets(Graph.from_edges(0 * leaves, leaves), alpha=0.1)
    assert sets.sizes.tolist() == [300_001]
    assert sets.share[0] == pytest.approx((1 + 0.1 / 300_000) / (2.1 + 0.1 / 300_000))


def test_max_sets_and_min_cohesiveness_make_outliers(as_graph):
    graph = as_graph(nx.disjoint_union_all(map(nx.complete_graph, [2, 5, 3])))
    sets = dominant_sets(graph, max_sets=2, min_cohesiveness=0.7)
    assert sets.labels.tolist() == [0] * 2 + [1] * 5 + [2] * 3
    assert sets.outliers.tolist() == [True] * 2 + [False] * 5 + [True] * 3
    assert not sets.complete
    assert dominant_sets(graph, max_sets=4).complete
    assert repr(sets) == "<DominantSets: 2 sets among 10 vertices, 5 outliers>"


@pytest.mark.parametrize("repair", [True, False])
@pytest.mark.parametrize("dynamics", DYNAMICS)
def test_a_start_vector_chooses_the_first_set(as_graph, dynamics, repair):
    graph = as_graph(nx.disjoint_union_all(map(nx.complete_graph, [5, 3])))
    sets = dominant_sets(graph, dynamics, start=np.eye(8)[6], repair=repair)
    assert sets.labels.tolist() == [2] * 5 + [1] * 3


@pytest.mark.parametrize("dynamics", DYNAMICS)
@pytest.mark.parametrize("tiny", [1e-20, 1e-160, 1e-320])
def test_a_start_at_the_very_edge_of_the_simplex_finds_the_set(dynamics, tiny):
    sets = dominant_sets(np.ones((3, 3)), dynamics, start=[1, tiny, tiny], tolerance=0.9)
    assert sets.share == pytest.approx([1 / 3] * 3)


def test_the_threshold_decides_membership():
    matrix = [[0, 10, 6], [10, 0, 6], [6, 6, 0]]  # the shares are 3/7, 3/7 and 1/7
    sizes = [dominant_sets(matrix, threshold=least).sizes.tolist() for least in (0.1, 0.2, 0.5)]
    assert sizes == [[3], [2], []]


@pytest.mark.parametrize("tolerance", [0.5, 1e-3, 1e-300])
def test_any_tolerance_gives_shares_for_a_large_set(blobs, tolerance):
    sets = dominant_sets(affinities(blobs[0]), alpha=1000, tolerance=tolerance)
    assert sets.sizes[0] > 100
    assert np.bincount(sets.labels, sets.share)[1:] == pytest.approx(1)


def test_a_run_that_did_not_converge_says_so(blobs):
    with pytest.warns(ConvergenceWarning, match="did not converge within 5 iterations"):
        sets = dominant_sets(affinities(blobs[0]), start="uniform", max_iterations=5)
    assert not sets.converged[0]
    assert sets.iterations.max() == 5
    assert "not converged" in repr(sets)


@pytest.mark.parametrize("source", [np.zeros((0, 0)), np.ones((1, 1)), sparse.csr_array((3, 3))])
def test_without_an_edge_there_is_no_set(source):
    sets = dominant_sets(source)
    assert (len(sets), sets.outliers.tolist()) == (0, [True] * source.shape[0])


def test_a_running_search_can_be_cancelled():
    path = Graph.from_edges(np.arange(10**6), np.arange(10**6) + 1)  # at α = 2 it takes minutes
    progress = Progress(on_stage=lambda _: threading.Timer(0.3, progress.cancel).start())
    with pytest.raises(Cancelled):
        dominant_sets(path, alpha=2, progress=progress)
