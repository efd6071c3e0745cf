import networkx as nx
import numpy as np
import pytest
from scipy.linalg import null_space

from explorer.core.graph import Graph


@pytest.fixture(scope="session")
def as_graph():
    def convert(network, weighted=False):
        numbered = nx.convert_node_labels_to_integers(network)
        u, v, weight = np.array(list(numbered.edges(data="weight", default=1))).T
        weight = weight if weighted else None
        return Graph.from_edges(u.astype(int), v.astype(int), weight, vertices=len(network))

    return convert


@pytest.fixture(scope="session")
def blobs():
    """Invented points around the three centres of the DSLib paper, and each one's centre."""
    centre = np.arange(300) % 3
    noise = np.random.default_rng(0).standard_normal((300, 2))
    return np.array([[1, 1], [5, 5], [8, 8]])[centre] + noise, centre


@pytest.fixture(scope="session")
def assert_dominant():
    """The definition, by dense algebra: `share` is an equilibrium among `rivals`, and strict."""

    def check(matrix, share, rivals, alpha=0.0, curvature=True):
        members = share > 0
        game = matrix - alpha * matrix.max() * np.eye(len(matrix))
        payoff, unit = game @ share, np.abs(game[np.ix_(members, members)]).max()
        excess = (payoff - share @ payoff) / unit
        assert share.sum() == pytest.approx(1)
        assert np.abs(excess[members]).max() < 1e-6
        assert excess[rivals].max() < 1e-6
        if curvature:
            face = null_space(np.ones((1, members.sum())))
            inner = game[np.ix_(members, members)] / unit
            assert np.linalg.eigvalsh(face.T @ (inner + inner.T) @ face).max() < -1e-11

    return check


@pytest.fixture(scope="session")
def random_matrix():
    def draw(seed, kind, symmetric=True):
        random = np.random.default_rng(seed)
        shape = (random.integers(2, 40),) * 2
        weight = {
            "unweighted": np.ones(shape),
            "counts": random.integers(1, 4, shape),
            "uniform": random.random(shape),
            "extreme": 10 ** random.uniform(-9, 15, shape),
        }[kind] * (random.random(shape) < random.choice([0.08, 0.2, 0.5, 0.9, 1]))
        upper = np.triu(weight, 1).astype(float)
        return upper + (upper.T if symmetric else np.tril(weight, -1))

    return draw
