from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.inputs import reviews
from explorer.core.graph import Graph, Sides
from explorer.dominant import centrality, circle, dominant_sets


def two_mode(table):
    """The rows are the first side, and the columns the second."""
    (rows, columns), count = np.nonzero(table), sum(table.shape)
    graph = Graph.from_edges(rows, len(table) + columns, table[rows, columns], vertices=count)
    return replace(graph, sides=Sides(("user", "product"), np.arange(count) >= len(table)))


@pytest.fixture(scope="module")
def gang():
    """Six users who all review five products, and also the one product that everybody reviews."""
    table = np.random.default_rng(0).random((300, 100)) < 0.02
    table[:, 0] = table[200:206, 50:55] = True
    return two_mode(table)


def test_the_first_set_is_the_block_and_not_the_star_of_a_hub(gang):
    sets = dominant_sets(gang)
    assert sets.members(1).tolist() == [*range(200, 206), 300, *range(350, 355)]
    assert sets.alpha == 0.5
    assert len(circle(gang, 200).members) > 2


def test_a_block_that_loses_a_member_to_a_better_one_does_not_become_a_star():
    graph = reviews(300_000)
    sets = dominant_sets(graph)
    products = np.bincount(sets.labels, graph.sides.is_second)[1:]
    assert np.minimum(products, sets.sizes - products)[:20].min() > 1


def test_alpha_0_still_gives_pairs(gang):
    assert set(dominant_sets(gang, alpha=0).sizes) == {2}


@given(st.integers(0, 10**6), st.sampled_from([0.05, 0.2, 0.5, 0.9]), st.sampled_from([1, 9]))
def test_each_block_is_a_strict_equilibrium_of_what_remained(assert_dominant, seed, density, most):
    random = np.random.default_rng(seed)
    shape = random.integers(1, 25, 2)
    table = (random.random(shape) < density) * random.integers(1, most + 1, shape)
    matrix = np.block([[np.zeros((shape[0],) * 2), table], [table.T, np.zeros((shape[1],) * 2)]])
    sets = dominant_sets(two_mode(table))
    for label in range(1, len(sets) + 1):
        share, left = sets.share * (sets.labels == label), sets.outliers | (sets.labels >= label)
        assert_dominant(matrix, share, left & (matrix @ share > 0), sets.alpha)
        assert nx.is_connected(nx.from_numpy_array(matrix[np.ix_(share > 0, share > 0)]))
    assert not matrix[np.ix_(sets.outliers, sets.outliers)].any()


def test_each_side_has_its_own_highest_centrality(gang):
    apart, together = centrality(gang), centrality(replace(gang, sides=None))
    for side in (gang.sides.is_second, ~gang.sides.is_second):
        assert apart[side] == pytest.approx(together[side] / np.nanmax(together[side]), nan_ok=True)
