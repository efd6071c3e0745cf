import networkx as nx
import numpy as np
import pytest
from scipy import sparse

from explorer.core.errors import InputError
from explorer.dominant import dominant_sets

PAIR = [[0, 1], [1, 0]]


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize(
    ("value", "cause"), [(-1, "negative"), (np.nan, "not finite"), (np.inf, "not finite")]
)
def test_a_bad_affinity_is_named_with_its_place(form, value, cause):
    with pytest.raises(InputError, match=f"Row 1, column 2: .* {cause}"):
        dominant_sets(form([[0, 1, 1], [1, 0, value], [1, 1, 0]]))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (np.ones((2, 3)), "not square"),
        (sparse.csr_array((2, 3)), "not square"),
        (np.ones(4), "matrix of real numbers"),
        ([[0, 1], [1]], "differ in length"),
        (np.ones((2, 2), complex), "real numbers"),
        ("calls.csv", r"explorer\.load"),
        (nx.path_graph(3), r"explorer\.load"),
        (np.broadcast_to(1.0, (10**7, 10**7)), "Use a sparse matrix"),
    ],
)
def test_what_is_no_usable_matrix_is_refused(source, message):
    with pytest.raises(InputError, match=message):
        dominant_sets(source)


@pytest.mark.parametrize(
    "option",
    [
        {"dynamics": "darwin"},
        {"alpha": -1},
        {"alpha": np.nan},
        {"kappa": 0},
        {"tolerance": 0},
        {"threshold": 1},
        {"max_iterations": 2.5},
        {"max_sets": 0},
        {"min_cohesiveness": "high"},
        {"start": "random"},
        {"start": [1]},
        {"start": [0, 0]},
        {"start": [2, -1]},
    ],
)
def test_a_bad_option_is_named(option):
    with pytest.raises(InputError, match=next(iter(option))):
        dominant_sets(PAIR, **option)


def test_an_unknown_label_is_refused():
    with pytest.raises(InputError, match="no set 0"):
        dominant_sets(PAIR).members(0)


def test_the_callers_matrix_is_left_as_it_was():
    dense, compressed = np.ones((3, 3)), sparse.csc_array(np.ones((3, 3)))
    assert dominant_sets(dense).sizes == dominant_sets(compressed).sizes == [3]
    assert dense.sum() == compressed.sum() == 9
