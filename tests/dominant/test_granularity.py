import numpy as np
import pytest
from scipy.spatial.distance import cdist

from explorer.core.errors import InputError
from explorer.dominant import affinities, cluster_points, dominant_sets, point_graph
from explorer.dominant.granularity import silhouette


def same_partition(labels, truth):
    return len(set(zip(labels, truth, strict=True))) == len(set(labels)) == len(set(truth))


@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
@pytest.mark.parametrize("sizes", [(4, 4, 4), (100, 100, 100), (500, 60, 12), (300,)])
def test_distant_blobs_are_one_set_each(sizes, unit):
    blob = np.repeat(range(len(sizes)), sizes)
    points = 50 * np.eye(3)[blob] + np.random.default_rng(0).normal(size=(len(blob), 3))
    assert same_partition(cluster_points(points * unit).result.labels, blob)


def test_touching_blobs_are_parted(blobs):
    points, centre = blobs
    labels = cluster_points(points).result.labels
    largest = [np.bincount(labels[centre == blob]) for blob in range(3)]
    assert len({counts.argmax() for counts in largest}) == 3
    assert min(counts.max() for counts in largest) >= 92


def test_rings_are_not_cut_into_pieces():
    ring, random = np.arange(600) % 2, np.random.default_rng(0)
    points = (1 + ring) * np.exp(1j * np.linspace(0, 2 * np.pi, 600))
    points = np.column_stack([points.real, points.imag]) + random.normal(0, 0.05, (600, 2))
    assert same_partition(cluster_points(points).result.labels, ring)


def test_the_graph_and_the_reported_choices_give_the_same_sets(blobs):
    points = blobs[0]
    found, chosen = cluster_points(points), point_graph(points)
    again = cluster_points(
        points, alpha=found.alpha, sigma=found.sigma, neighbours=found.neighbours
    )
    assert found.summary()["alpha"] == chosen.alpha > 0
    for other in (again.result, dominant_sets(chosen.graph, alpha=chosen.alpha)):
        assert other.labels.tolist() == found.result.labels.tolist()


def test_alpha_0_is_the_paper_s_method(blobs):
    expected = dominant_sets(affinities(blobs[0])).labels
    assert cluster_points(blobs[0], alpha=0).result.labels.tolist() == expected.tolist()


@pytest.mark.parametrize("points", [[1], [1, 2], [1, 1], [5] * 40, [0] * 30 + [1] * 30])
def test_few_or_equal_points_are_no_error(points):
    found = cluster_points(points).result
    assert len(found) <= len(set(points))
    assert found.converged.all()


@pytest.mark.parametrize("option", [{"neighbours": 0}, {"sigma": -1}, {"sigma": "wide"}])
def test_bad_options_are_refused(option):
    with pytest.raises(InputError, match=next(iter(option))):
        point_graph([1, 2, 3], **option)


def test_the_silhouette_follows_its_definition():
    random = np.random.default_rng(0)
    points, labels = random.normal(size=(30, 2)), np.append(random.integers(3, size=29), 7)
    distance, total = cdist(points, points), 0
    for row, label in zip(distance[:-1], labels, strict=False):
        within = row[labels == label].sum() / (np.sum(labels == label) - 1)
        between = min(row[labels == other].mean() for other in set(labels) - {label})
        total += (between - within) / max(within, between)
    assert silhouette(distance, labels) == pytest.approx(total / 30)
