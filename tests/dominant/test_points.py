import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import pdist, squareform

from explorer.core.errors import InputError
from explorer.dominant import affinities, affinity_graph, dominant_sets

METRICS = ["euclidean", "cityblock", "chebyshev", "cosine", "seuclidean", "mahalanobis"]


@pytest.mark.parametrize("metric", METRICS)
def test_affinities_follow_the_formula_across_blocks(metric):
    points = np.random.default_rng(0).random((1100, 3))
    distance = pdist(points, metric)
    rules = {None: 6 * distance.mean(), "dslib": 3 * distance.var(ddof=1), 2: 2}
    for sigma, value in rules.items():
        assert np.allclose(affinities(points, sigma, metric), squareform(np.exp(-distance / value)))


@pytest.mark.parametrize("metric", METRICS)
def test_a_pair_is_kept_if_either_is_among_the_others_nearest(blobs, metric):
    dense = affinities(blobs[0], 3, metric)
    near = dense >= np.sort(dense)[:, [-7]]
    found = affinities(blobs[0], 3, metric, neighbours=7)
    np.testing.assert_allclose(found.toarray(), dense * (near | near.T))
    assert affinity_graph(blobs[0], 3, metric, neighbours=7).edge_count == found.nnz // 2


@pytest.mark.parametrize("neighbours", [None, 10])
@pytest.mark.parametrize("unit", [1000, 1e-3])
def test_the_points_unit_changes_no_set(blobs, unit, neighbours):
    plain, scaled = (affinities(blobs[0] * factor, neighbours=neighbours) for factor in (1, unit))
    assert dominant_sets(scaled).labels.tolist() == dominant_sets(plain).labels.tolist()


def test_many_points_get_nearest_neighbours():
    matrix = affinities(np.random.default_rng(0).random((20_001, 2)))
    assert sparse.issparse(matrix)
    assert np.diff(matrix.indptr).min() == 30


@pytest.mark.parametrize("sigma", [None, "dslib"])
def test_copies_of_one_point_have_affinity_one(sigma):
    assert (affinities(np.ones((5, 2)), sigma) == 1 - np.eye(5)).all()
    near = affinities(np.ones((40, 2)), sigma, neighbours=3)
    assert set(near.data) == {1}
    assert np.diff(near.indptr).min() >= 3
    assert affinity_graph([[1, 2]], sigma).vertex_count == 1


@pytest.mark.parametrize(
    ("points", "options", "message"),
    [
        (pd.DataFrame({"x": [1], "name": ["Ana"]}), {}, 'Column "name" is not numeric'),
        (pd.DataFrame({"x": [1, None]}, ["a", "b"]), {}, 'Row b, column "x"'),
        (np.empty((0, 2)), {}, "no points"),
        (np.ones((2, 2, 2)), {}, "a row for each point"),
        ([[0, 0], [1, 1]], {"metric": "cosine"}, "no finite value"),
        ([[0], [1]], {"metric": "crow"}, "metric 'crow'"),
        ([[0], [1]], {"sigma": 0}, "sigma"),
        ([[0], [1]], {"sigma": "wide"}, "sigma"),
        ([[0], [1]], {"neighbours": 0}, "neighbours"),
        (np.zeros((10**6, 1)), {"neighbours": 10**6}, "Ask for fewer"),
    ],
)
def test_bad_points_and_options_are_named(points, options, message):
    with pytest.raises(InputError, match=message):
        affinities(points, **options)
