from itertools import combinations, pairwise

import networkx as nx
import numpy as np
import pytest

from explorer.core.errors import InputError
from explorer.core.graph import Graph
from explorer.links import (
    betweenness,
    betweenness_scores,
    contacts_of,
    neighbourhood,
    shared_contacts,
    shortest_paths,
    similar_contacts,
)
from explorer.progress import Cancelled, Progress


def ours(reference):
    u, v = np.array(reference.edges, int).reshape(-1, 2).T
    return Graph.from_edges(u, v, vertices=len(reference))


def lattice(*sides):
    return nx.convert_node_labels_to_integers(nx.grid_graph(sides))


@pytest.fixture(scope="module")
def graphs():
    """From forests, through several components with hanging trees, to dense graphs."""
    random = [nx.gnm_random_graph(24, edges, seed=edges) for edges in range(0, 120, 3)]
    shapes = [lattice(4, 5), nx.star_graph(6), nx.barbell_graph(4, 3), nx.cycle_graph(8)]
    shapes.append(nx.disjoint_union_all(shapes))
    return [(ours(reference), reference) for reference in random + shapes]


def test_paths_equal_those_of_networkx(graphs):
    for graph, reference in graphs:
        ends = [5, 0, 3, len(reference) - 1]
        expected = [
            sorted(nx.all_shortest_paths(reference, a, b)) if nx.has_path(reference, a, b) else []
            for a, b in combinations(ends, 2)
        ]
        every = [path for paths in expected for path in paths]
        found = shortest_paths(graph, ends, listed=3)
        assert found.listed_vertices == [path for paths in expected for path in paths[:3]]
        assert found.listed == [list(map(str, path)) for path in found.listed_vertices]
        assert found.table["paths"].tolist() == list(map(len, expected))
        assert found.table["hops"].fillna(0).tolist() == [
            len(p[0]) - 1 if p else 0 for p in expected
        ]
        assert set(found.vertices) == {vertex for path in every for vertex in path}
        edges = set(zip(graph.u[found.edges], graph.v[found.edges], strict=True))
        assert edges == {tuple(sorted(pair)) for path in every for pair in pairwise(path)}


def test_paths_need_two_vertices(graphs):
    with pytest.raises(InputError, match="2 to 100 different vertices, not 1"):
        shortest_paths(graphs[9][0], ["1", "1"])


def test_contacts_equal_those_of_networkx(graphs):
    for graph, reference in graphs:
        assert set(shared_contacts(graph, [0, 1]).index) == nx.common_neighbors(reference, 0, 1)
        ties = {vertex: len({0, 1, 2} & set(reference[vertex])) for vertex in reference}
        shared = shared_contacts(graph, [0, 1, 2])["ties"]
        assert shared.to_dict() == {vertex: count for vertex, count in ties.items() if count > 1}
        assert shared.is_monotonic_decreasing
        assert set(contacts_of(graph, [0, 1, 2]).index) == {v for v in ties if ties[v]}

        jaccard = nx.jaccard_coefficient(reference, [(0, other) for other in reference if other])
        similar = similar_contacts(graph, "0")["similarity"]
        assert similar.to_dict() == {other: value for _, other, value in jaccard if value}
        assert similar.is_monotonic_decreasing

        near = nx.multi_source_dijkstra_path_length(reference, {0, 1}, cutoff=2)
        assert neighbourhood(graph, [0, 1], hops=2)["hops"].to_dict() == near


def test_betweenness_equals_that_of_networkx(graphs):
    for graph, reference in graphs:
        table = betweenness(graph)
        expected = nx.betweenness_centrality(reference, normalized=False)
        assert table["betweenness"].to_dict() == pytest.approx(expected)
        assert not table["estimated"].any()


def test_a_sample_is_marked_repeatable_and_close():
    large = nx.barabasi_albert_graph(2000, 2, seed=1)
    graph = ours(nx.disjoint_union(large, nx.cycle_graph(5)))
    exact, sampled = betweenness_scores(graph), betweenness_scores(graph, sources=200)
    assert sampled.is_estimate.tolist() == [True] * 2000 + [False] * 5
    assert (sampled.score == betweenness_scores(graph, sources=200).score).all()
    top = np.argsort(-exact.score)[:10]
    assert np.median(abs(sampled.score[top] / exact.score[top] - 1)) < 0.15
    assert sampled.score.sum() == pytest.approx(exact.score.sum(), rel=0.03)


def test_more_paths_than_a_float_holds_leave_the_scores_right():
    # 700 layers of three vertices, each fully tied to the next, have 3 ** 698 paths end to end.
    u, step = np.divmod(np.arange(699 * 9), 3)
    score = betweenness_scores(Graph.from_edges(u, u // 3 * 3 + 3 + step)).score
    assert score[3 * 350] == pytest.approx(3 * 350 * 3 * 349 / 3 + 1)


def test_betweenness_can_be_stopped(graphs):
    progress = Progress()
    progress.cancel()
    with pytest.raises(Cancelled):
        betweenness(graphs[-1][0], progress=progress)
