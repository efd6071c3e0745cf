"""The centralities that follow the slider are those of the level, by a dense solve."""

import numpy as np
import pytest

import explorer
from explorer.progress import Progress
from explorer.results.ranking import Rankings


def katz(matrix):
    alpha = 1.1 * np.linalg.eigvalsh(matrix)[-1]
    shares = np.linalg.solve(alpha * np.eye(len(matrix)) - matrix, np.ones(len(matrix)))
    return shares / shares.max()


def islands(seed):
    """Five blocks with few edges between them, so that clusters begin apart and then merge."""
    random = np.random.default_rng(seed)
    block = 12 * random.integers(5, size=130)
    ends = np.hstack([block + random.integers(12, size=(2, 130)), random.integers(60, size=(2, 4))])
    weight = random.integers(1, 9, 134) if seed % 2 else None
    return explorer.analyze(explorer.Graph.from_edges(*ends, weight))


@pytest.mark.parametrize("seed", range(4))
def test_every_cluster_at_every_level_has_its_true_centralities_in_order(seed):
    analysis = islands(seed)
    rankings, matrix = Rankings(analysis), analysis.graph.to_scipy().toarray()
    assert analysis.hierarchy.cluster_count > 1
    for level in range(1, analysis.chain.level_count + 1):
        for cluster in analysis.hierarchy.clusters_at(level).query("edges > 0")["cluster"]:
            members = analysis.hierarchy.members(cluster, level)
            expected = dict(zip(members, katz(matrix[np.ix_(members, members)]), strict=True))
            ranking = rankings.of(cluster, level, Progress())
            assert dict(zip(*ranking, strict=True)) == pytest.approx(expected, abs=1e-6)
            vertices, values = ranking.first(5)
            assert values == pytest.approx(sorted(expected.values())[::-1][:5], abs=1e-6)
            assert [ranking.place_of(each) for each in vertices] == [*range(len(vertices))]


def test_a_vertex_is_followed_through_the_merges_of_its_cluster():
    analysis = islands(1)
    forest = analysis.hierarchy
    absorbed = np.flatnonzero(forest.parent)[-1]
    vertex = forest.members(absorbed, forest.first_level[absorbed])[0]
    levels = np.arange(analysis.chain.level[vertex], analysis.chain.level_count + 1)
    expected = [analysis.tables(k)["vertices"]["centrality"][vertex] for k in levels]
    found = Rankings(analysis).through_levels(vertex, levels, Progress())
    assert found == pytest.approx(expected, abs=1e-6)
