import random
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist, pdist

from benchmarks.inputs import as_igraph, heavy_tailed, reference_graph
from benchmarks.layout import neighbourhood_score
from explorer import Graph, decompose, hierarchy
from explorer.community import communities
from explorer.core import kernels
from explorer.drawing.layout import concentric_layout, draft_layout, network_layout, tree
from explorer.progress import Cancelled, Progress


def graph_of(network, weight=None):
    network = nx.convert_node_labels_to_integers(network)
    u, v = np.array(network.edges, np.int64).reshape(-1, 2).T
    return Graph.from_edges(u, v, weight, vertices=len(network))


def drawn(graph, progress=None):
    return network_layout(graph, decompose(graph).level, progress)


def drafted(graph):
    return draft_layout(graph, decompose(graph).level)


def drawn_in_rings(graph):
    chain = decompose(graph)
    return concentric_layout(graph, chain.level, hierarchy(chain).order)


def assert_spaced(graph, position):
    assert position.shape == (graph.vertex_count, 2)
    assert position.dtype == np.float32
    assert np.isfinite(position).all()
    assert not KDTree(position).query_pairs(1.0)


def with_cliques(background, sizes):
    """Cliques, each tied to the background by three edges; also their vertices."""
    network, cliques = background.copy(), []
    for size in sizes:
        clique = list(range(len(network), len(network) + size))
        network.add_edges_from(combinations(clique, 2))
        network.add_edges_from((member, 7 * member % len(background)) for member in clique[:3])
        cliques.append(clique)
    return graph_of(network), cliques


SHAPES = {
    "no vertices": lambda: nx.empty_graph(0),
    "one vertex": lambda: nx.empty_graph(1),
    "no edges": lambda: nx.empty_graph(500),
    "one edge": lambda: nx.path_graph(2),
    "short path": lambda: nx.path_graph(100),
    "long path": lambda: nx.path_graph(3000),
    "small star": lambda: nx.star_graph(100),
    "large star": lambda: nx.star_graph(6000),
    "twins": lambda: nx.complete_bipartite_graph(3, 2000),
    "clique": lambda: nx.complete_graph(200),
    "grid": lambda: nx.grid_2d_graph(40, 40),
    "fragments": lambda: nx.gnm_random_graph(8000, 4000, seed=0),
    "equal components": lambda: nx.disjoint_union_all([nx.wheel_graph(130)] * 5),
}


@pytest.mark.parametrize("view", [drawn, drafted, drawn_in_rings])
@pytest.mark.parametrize("shape", SHAPES)
def test_vertices_keep_their_distance_in_a_picture_of_bounded_size(shape, view):
    graph = graph_of(SHAPES[shape]())
    position = view(graph)
    assert_spaced(graph, position)
    assert np.abs(position).max(initial=0) < 6 + 5 * graph.vertex_count**0.5


@settings(max_examples=60)
@given(st.integers(2, 400), st.floats(0.2, 6), st.integers(0, 2**16))
def test_vertices_keep_their_distance_whatever_the_weights(vertices, edges_per_vertex, seed):
    generator = np.random.default_rng(seed)
    u, v = generator.integers(vertices, size=(2, int(vertices * edges_per_vertex)))
    graph = Graph.from_edges(u, v, 10 ** generator.uniform(-9, 15, len(u)), vertices=vertices)
    assert_spaced(graph, drawn(graph))
    assert_spaced(graph, drafted(graph))
    assert_spaced(graph, drawn_in_rings(graph))


def test_the_picture_does_not_depend_on_the_number_of_cores(monkeypatch):
    graph = heavy_tailed(30_000)
    monkeypatch.setattr(kernels, "CORES", 1)
    alone = drawn(graph)
    monkeypatch.setattr(kernels, "CORES", 5)
    assert np.array_equal(alone, drawn(graph))


@pytest.mark.parametrize("unit", [2.0**-30, 2.0**50])
def test_the_picture_does_not_depend_on_the_unit_of_weight(unit):
    network = nx.barabasi_albert_graph(300, 2, seed=0)
    weight = np.random.default_rng(0).integers(1, 50, network.number_of_edges())
    assert np.array_equal(drawn(graph_of(network, weight)), drawn(graph_of(network, weight * unit)))


@pytest.mark.parametrize("size", [20, 80, 600])
def test_communities_are_drawn_apart(size):
    network = nx.planted_partition_graph(5, size, 10 / size, 0.15 / size, seed=0)
    graph = graph_of(network)
    position = network_layout(graph, decompose(graph).level, community=communities(graph).primary)
    nearest = KDTree(position).query(position, 6)[1]
    assert (nearest // size == nearest[:, :1] // size).mean() > 0.95


@pytest.mark.parametrize("size", [12, 60])
def test_repeats_draw_groups_together_where_everybody_has_a_tie_to_everybody(size):
    u, v = np.triu_indices(4 * size, 1)
    rows = np.where(u % 4 == v % 4, 15, 1)
    graph = Graph.from_edges(u.repeat(rows), v.repeat(rows))
    assert graph.total_weight == graph.edge_count
    length = pdist(drawn(graph))
    assert length[rows > 1].mean() < 0.6 * length[rows == 1].mean()


@pytest.mark.parametrize("background", [500, 8000])
def test_dense_clusters_are_compact_and_hold_no_strangers(background):
    graph, cliques = with_cliques(nx.barabasi_albert_graph(background, 2, seed=0), [12, 16, 20])
    position = drawn(graph)
    for clique in cliques:
        assert pdist(position[clique]).max() < 3 * len(clique) ** 0.5
        around_middle = KDTree(position).query(position[clique].mean(axis=0), len(clique))[1]
        assert set(around_middle) == set(clique)


@pytest.mark.parametrize(
    ("network", "widths"),
    [(nx.karate_club_graph(), (16, 24)), (nx.barabasi_albert_graph(600, 1, seed=0), (70, 95))],
)
def test_the_picture_is_a_snug_landscape(network, widths):
    width, height = np.ptp(drawn(graph_of(network)), axis=0)
    assert widths[0] < width < widths[1]
    assert 1.3 < width / height < 1.9


def test_small_components_lie_beside_the_large_one_and_hardly_shrink_it():
    large = nx.barabasi_albert_graph(2000, 2, seed=0)
    parts = [large, *[nx.path_graph(3)] * 30, nx.empty_graph(100)]
    position = drawn(graph_of(nx.disjoint_union_all(parts)))
    main, others = position[: len(large)], position[len(large) :]
    assert ((others > main.max(axis=0)) | (others < main.min(axis=0))).any(axis=1).all()
    assert np.ptp(position, axis=0).prod() < 1.25 * np.ptp(main, axis=0).prod()


def test_a_small_graph_has_no_more_stress_than_with_kamada_kawai():
    network = nx.Graph(nx.convert_node_labels_to_integers(nx.les_miserables_graph()).edges)
    hops = nx.floyd_warshall_numpy(network, sorted(network))[np.triu_indices(len(network), 1)]

    def stress(position):
        ratio = pdist(position) / hops
        return 1 - ratio.mean() ** 2 / np.square(ratio).mean()

    reference = nx.kamada_kawai_layout(network)
    # Room for hubs, gaps between groups and the landscape shape cost a little.
    allowed = 1.8 * stress([reference[vertex] for vertex in sorted(network)])
    assert stress(drawn(Graph.from_edges(*np.array(network.edges).T))) < allowed


def test_the_score_is_one_for_a_straight_path_and_low_for_a_shuffled_one():
    graph, line = graph_of(nx.path_graph(200)), np.column_stack([np.arange(200), np.zeros(200)])
    assert neighbourhood_score(graph, line) == 1
    assert neighbourhood_score(graph, np.random.default_rng(0).permutation(line)) < 0.05


def test_neighbourhoods_are_kept_better_than_by_igraph():
    graph = graph_of(nx.powerlaw_cluster_graph(700, 3, 0.7, seed=0))
    random.seed(0)
    rivals = [as_igraph(graph).layout(name).coords for name in ("drl", "fruchterman_reingold")]
    best_rival = max(neighbourhood_score(graph, position) for position in rivals)
    assert neighbourhood_score(graph, drawn(graph)) > best_rival


@pytest.mark.parametrize(("name", "score_of_drl"), [("lastfm-asia", 0.15), ("ego-facebook", 0.31)])
def test_real_neighbourhoods_are_kept_better_than_by_drl(networks, name, score_of_drl):
    graph = reference_graph(name)
    assert neighbourhood_score(graph, drawn(graph)) > score_of_drl


def planted(groups, size):
    """A graph, and each vertex's group, from 1."""
    network = nx.planted_partition_graph(groups, size, 8 / size, 2 / (groups * size), seed=0)
    return graph_of(network), 1 + np.arange(groups * size, dtype=np.int32) // size


@pytest.mark.parametrize("layout", [draft_layout, network_layout])
def test_the_given_communities_are_compact_even_where_modularity_would_differ(layout):
    graph, community = planted(6, 200)
    community[community == 2] = 1
    community[600:700] = 7
    community[community == 6] = 0
    position = layout(graph, decompose(graph).level, community=community)
    nearest = KDTree(position).query(position, 6)[1]
    for number in np.unique(community)[1:]:
        assert (community[nearest[community == number]] == number).mean() > 0.9


@pytest.mark.parametrize(("groups", "size"), [(8, 400), (150, 25)])
def test_communities_end_near_their_place_in_the_draft(groups, size):
    graph, community = planted(groups, size)
    centres = []
    for layout in (draft_layout, network_layout):
        position = layout(graph, decompose(graph).level, community=community)
        centres.append(position.reshape(groups, size, 2).mean(axis=1) / np.ptp(position, axis=0))
    assert np.median(np.hypot(*(centres[0] - centres[1]).T)) < 0.1


def test_the_draft_has_the_densest_vertices_of_a_region_in_its_middle():
    graph = heavy_tailed(5000)
    level = decompose(graph).level
    position = draft_layout(graph, level, community=np.ones_like(level))
    distance = np.hypot(*(position - position[level == 1].mean(axis=0)).T)
    assert distance[level == 1].max() < distance[level > np.median(level)].min()


@settings(max_examples=25)
@given(st.integers(2, 600), st.integers(1, 300), st.integers(0, 2**16))
def test_any_labels_can_be_drawn_as_communities(vertices, labels, seed):
    generator = np.random.default_rng(seed)
    graph = Graph.from_edges(*generator.integers(vertices, size=(2, vertices)), vertices=vertices)
    community = generator.integers(labels, size=vertices, dtype=np.int32)
    for layout in (draft_layout, network_layout):
        assert_spaced(graph, layout(graph, decompose(graph).level, community=community))


def test_the_tree_approximates_the_sum_over_all_pairs_with_few_sources():
    bodies = np.ones((3000, tree.EXTENT), np.float32)
    bodies[:, :2] = np.random.default_rng(0).normal(0, 50, (3000, 2))
    order = tree.curve_order(bodies)
    nodes, first_leaf = tree.build_tree(bodies, order)
    sources, stack = np.empty((tree.EXTENT, len(nodes)), np.float32), np.empty(64, np.int64)
    counts = []
    for leaf, body in enumerate(order[:: tree.LEAF_SIZE]):
        counts.append(tree.gather_sources(nodes, first_leaf, first_leaf + leaf, stack, sources))
        x, y, mass = sources[:3, : counts[-1]]
        estimate = mass / (1 + np.hypot(x - bodies[body, 0], y - bodies[body, 1]))
        exact = 1 / (1 + cdist(bodies[[body], :2], bodies[:, :2]))
        assert estimate.sum() == pytest.approx(exact.sum(), rel=0.02)
    assert np.mean(counts) < len(bodies) / 6


class Recorder(Progress):
    def __init__(self, cancel_at=np.inf):
        super().__init__()
        self.fractions, self.cancel_at = [], cancel_at

    def report(self, stage, fraction=None):
        super().report(stage, fraction)
        self.fractions.append(fraction)
        if fraction >= self.cancel_at:
            self.cancel()


def test_progress_rises_in_small_steps_from_nothing_to_all():
    progress = Recorder()
    drawn(graph_of(SHAPES["fragments"]()), progress)
    assert (progress.fractions[0], progress.fractions[-1]) == (0, 1)
    assert 0 <= np.diff(progress.fractions).min() <= np.diff(progress.fractions).max() < 0.5


@pytest.mark.parametrize("shape", ["grid", "fragments"])
def test_a_cancelled_layout_stops_early(shape):
    progress = Recorder(cancel_at=0.2)
    with pytest.raises(Cancelled):
        drawn(graph_of(SHAPES[shape]()), progress)
    assert progress.fractions[-1] < 0.8


@pytest.mark.parametrize("edges", [200, 20_000])
def test_later_levels_lie_further_out(edges):
    graph = heavy_tailed(edges)
    radius = np.hypot(*drawn_in_rings(graph).T).round(2)
    assert (np.diff(radius[np.lexsort((radius, decompose(graph).level))]) > -0.02).all()


def test_separate_clusters_have_separate_sectors():
    graph, cliques = with_cliques(nx.random_labeled_tree(500, seed=0), [10, 13, 16])
    angle = np.angle(drawn_in_rings(graph) @ [1, 1j])
    members = np.concatenate(cliques)
    owner = np.repeat(range(len(cliques)), [len(clique) for clique in cliques])
    around = owner[np.argsort(angle[members])]
    assert (around != np.roll(around, 1)).sum() == len(cliques)
