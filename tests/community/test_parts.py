"""The partitions, the matrix and the test, each against an independent reference."""

import math
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest
from numba import njit
from scipy.sparse import csr_array
from scipy.stats import chi2_contingency

from explorer.community.evidence import MARGIN, ONE_MODE, evidence
from explorer.community.matrix import Matrix
from explorer.community.modularity import multilevel_partitions
from explorer.community.rewiring import _rewired
from explorer.core.graph import Graph
from tests.community.networks import graph_of, nested_pairs

PAIRS = nested_pairs(np.random.default_rng(0))[0]


@njit
def log_ratio(members, total):
    """In a sparse network. Only compiled code can call `evidence`."""
    return evidence(members, len(members), total, 1e9) + MARGIN


def dense(sparse):
    strength = sparse.strength.astype(int) if sparse.is_weighted else np.ones_like(sparse.neighbour)
    shape = (sparse.vertex_count,) * 2
    return csr_array((strength, sparse.neighbour, sparse.start), shape).toarray()


def test_the_matrix_is_contracted_reordered_and_cut_like_a_dense_one():
    random = np.random.default_rng(0)
    sparse = Matrix.of(graph_of(PAIRS, weight=random.lognormal(0, 3, len(PAIRS))))
    matrix, order = dense(sparse), random.permutation(270).astype(np.int32)
    group = order % 17
    summed = np.eye(17, dtype=int)[group].T @ matrix @ np.eye(17, dtype=int)[group]
    np.fill_diagonal(summed, 0)
    assert np.array_equal(dense(sparse.contracted(group)), summed)
    assert np.array_equal(dense(sparse.reordered(order)), matrix[order][:, order])
    assert np.array_equal(dense(sparse.between(group)), (matrix > 0) & (group[:, None] != group))
    assert np.array_equal(sparse.volumes(), matrix.sum(axis=1))


def test_partitions_nest_and_their_groups_are_runs_of_the_order():
    number = np.random.default_rng(0).permutation(280)
    partitions = multilevel_partitions(Graph.from_edges(*number[PAIRS].T, vertices=280))
    labels = list(partitions.labels())
    assert sorted(partitions.order) == list(range(280))
    for finer, coarser in pairwise(labels):
        assert len(set(zip(finer, coarser, strict=True))) == finer.max() + 1
    for label in labels:
        assert np.count_nonzero(np.diff(label[partitions.order])) == label.max()
    assert (np.bincount(labels[-1])[labels[-1][number[270:]]] == 1).all()


def test_modularity_is_near_that_of_networkx():
    network, label = nx.Graph(PAIRS.tolist()), multilevel_partitions(graph_of(PAIRS)).at(1)
    ours = nx.community.modularity(network, [np.flatnonzero(label == g) for g in set(label)])
    theirs = nx.community.modularity(network, nx.community.louvain_communities(network, seed=0))
    assert ours > 0.95 * theirs


def test_the_broad_model_is_a_g_test():
    members = np.tile([4.0, 10, ONE_MODE], (100, 1))
    table = [[200, 300], [300, 5000 - 800]]
    g = chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic
    assert log_ratio(members, 5000.0) == pytest.approx(g / 2)


def test_the_ring_model_is_the_probability_of_the_pairing():
    """A clique of five whose members have 40 ties each, among 100,000 ties."""
    members, ends = np.tile([4.0, 40, ONE_MODE], (5, 1)), 200_000
    chance = math.perm(40, 4) ** 5 / math.prod(range(ends - 1, ends - 21, -2))
    found = log_ratio(members, ends / 2)
    assert found == pytest.approx(-math.log(chance), abs=0.05)


@pytest.mark.parametrize("is_two_mode", [False, True])
def test_a_rewired_copy_is_another_simple_graph_with_the_same_degrees(is_two_mode):
    pairs = PAIRS + np.array([0, 270 * is_two_mode])
    ends = _rewired(pairs.T, is_two_mode, np.random.default_rng(0))
    before, after = nx.Graph(pairs.tolist()), nx.Graph(ends.T.tolist())
    assert dict(after.degree) == dict(before.degree) and not nx.number_of_selfloops(after)
    assert nx.intersection(before, after).size() < before.size() / 4
    assert not is_two_mode or ends[0].max() < 270 <= ends[1].min()
