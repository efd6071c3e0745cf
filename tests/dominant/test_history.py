import networkx as nx
import numpy as np
import pytest

from explorer.core.errors import InputError
from explorer.dominant import DYNAMICS, affinities, dominant_sets, share_history


@pytest.mark.parametrize("alpha", [0, 0.5])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("dynamics", DYNAMICS)
def test_every_history_moves_and_ends_in_its_set(as_graph, dynamics, weighted, alpha):
    graph = as_graph(nx.les_miserables_graph(), weighted)
    sets = dominant_sets(graph, dynamics, alpha=alpha)
    for label in range(1, len(sets) + 1):
        history = share_history(graph, sets, label, max_members=77)
        assert history.converged
        assert sorted(history.vertices[history.is_member]) == sets.members(label).tolist()
        final = sets.share[history.vertices] * history.is_member
        assert history.shares[-1] == pytest.approx(final, abs=0.005)
        assert history.shares.sum(axis=1) == pytest.approx(1)
        assert 1 < len(history.iterations) <= 150
        assert (np.diff(history.iterations) > 0).all()


def test_the_rows_are_the_replicator_dynamics_own(blobs):
    matrix = affinities(blobs[0])
    sets = dominant_sets(matrix, "replicator")
    history = share_history(matrix, sets, 1, max_members=300)
    game, steps = matrix[np.ix_(history.vertices, history.vertices)], [history.shares[0]]
    for _ in range(history.iterations[-1]):
        steps.append(steps[-1] * (game @ steps[-1]) / (steps[-1] @ game @ steps[-1]))
    np.testing.assert_allclose(history.shares, np.array(steps)[history.iterations], atol=1e-9)


def test_a_large_set_shows_some_members_from_the_centroid_down(blobs):
    matrix = affinities(blobs[0])
    sets = dominant_sets(matrix)
    history = share_history(matrix, sets, 2, rivals=3, max_members=5)
    assert history.is_member.tolist() == [True] * 5 + [False] * 3
    assert history.vertices[0] == sets.centroids[1]
    assert 1 not in sets.labels[history.vertices]  # the first set was gone by then
    assert repr(history).startswith("<ShareHistory: 5 members and 3 rivals")


def test_another_graphs_sets_are_refused():
    with pytest.raises(InputError, match="another graph"):
        share_history(np.ones((3, 3)), dominant_sets(np.ones((2, 2))), 1)
