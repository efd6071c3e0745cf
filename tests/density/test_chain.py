from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.inputs import heavy_tailed, reference_graph
from benchmarks.shapes import grid, path, star
from explorer import Graph, decompose, load
from explorer.progress import Cancelled, Progress


def from_networkx(network, weighted=False):
    numbered = nx.convert_node_labels_to_integers(network)
    u, v, weight = zip(*numbered.edges(data="weight", default=1), strict=True)
    return Graph.from_edges(u, v, weight if weighted else None)


def summary(chain):
    first = chain.levels.iloc[0]
    return chain.level_count, first["weight"], first["vertices"]


@st.composite
def small_graphs(draw):
    count = draw(st.integers(2, 8))
    heaviest = draw(st.sampled_from([1, 3, 1000, 10**15]))
    weight = [draw(st.just(0) | st.integers(1, heaviest)) for _ in range(count * (count - 1) // 2)]
    return Graph.from_edges(*np.triu_indices(count, 1), weight)


@settings(max_examples=150)
@given(small_graphs())
def test_levels_and_loads_agree_with_brute_force(brute_force, graph):
    chain, (expected_load, expected_level) = decompose(graph), brute_force(graph)
    assert chain.level.tolist() == expected_level
    assert chain.load == pytest.approx(expected_load, rel=1e-15)
    assert chain.rounding_error == 0


@settings(max_examples=30)
@given(small_graphs())
def test_no_subgraph_of_the_same_size_outweighs_one_of_the_chain(graph):
    def weight_of(vertices):
        return graph.weight[np.isin(graph.u, vertices) & np.isin(graph.v, vertices)].sum()

    for row in decompose(graph).levels.itertuples():
        subsets = combinations(range(graph.vertex_count), row.vertices)
        assert row.weight == pytest.approx(max(map(weight_of, subsets)), rel=1e-14)


@pytest.mark.parametrize("seed", range(3))
def test_shuffling_the_rows_and_renaming_the_vertices_changes_no_level(seed):
    graph, random = heavy_tailed(5000, seed), np.random.default_rng(seed)
    weight, count = random.integers(1, 4, graph.edge_count), graph.vertex_count
    name, row = random.permutation(count), random.permutation(graph.edge_count)
    renamed = Graph.from_edges(name[graph.v[row]], name[graph.u[row]], weight[row], vertices=count)
    level = decompose(Graph.from_edges(graph.u, graph.v, weight)).level
    assert (decompose(renamed).level[name] == level).all()


@pytest.mark.parametrize(
    ("network", "weighted", "expected"),
    [
        (nx.karate_club_graph, False, (4, 42, 16)),
        (nx.les_miserables_graph, False, (9, 124, 23)),
        (nx.les_miserables_graph, True, (21, 299, 11)),
    ],
)
def test_the_classic_networks_have_their_known_chains(network, weighted, expected):
    assert summary(decompose(from_networkx(network(), weighted))) == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    {
        "cns-fb": (43, 1271, 113),
        "lastfm-asia": (129, 932, 63),
        "ego-facebook": (195, 15624, 202),
        "ca-HepPh": (276, 28441, 239),
        "mesh-wing": (46, 100989, 51453),
        "email-Enron": (357, 20726, 555),
        "deezer-HU": (305, 693, 76),
        "slashdot": (382, 9514, 219),
        "actors-20k": (837, 233382, 1681),
    }.items(),
)
def test_real_networks_have_their_known_chains(networks, name, expected):
    assert summary(decompose(reference_graph(name))) == expected


@pytest.mark.parametrize(
    ("name", "weight", "expected"),
    [
        ("calls", "ties", (23, 27, 13)),
        ("calls", "count", (71, 130, 2)),
        ("sms", "ties", (26, 118, 62)),
        ("fb_friends", "ties", (43, 1271, 113)),
    ],
)
def test_the_copenhagen_logs_have_their_known_chains(networks, name, weight, expected):
    graph = load(networks / "phone" / f"copenhagen_{name}.csv", weight=weight)
    assert summary(decompose(graph)) == expected


@pytest.mark.parametrize("shape", [path, star, grid])
def test_a_long_path_a_star_and_a_grid_are_one_level(shape):
    graph = shape(50_000)
    assert set(decompose(graph).load) == {graph.edge_count / graph.vertex_count}


def test_two_paths_that_differ_by_one_vertex_are_two_levels():
    start = np.delete(np.arange(200_000), 100_000)
    level = decompose(Graph.from_edges(start, start + 1)).level
    assert level.tolist() == [1] * 100_001 + [2] * 100_000


def test_isolated_vertices_are_the_last_level():
    chain = decompose(Graph.from_edges([1], [2], vertices=4))
    assert chain.level.tolist() == [2, 1, 1, 2]
    assert chain.load.tolist() == [0, 0.5, 0.5, 0]


@pytest.mark.parametrize(("vertices", "levels"), [(0, 0), (1, 1), (3, 1)])
def test_a_graph_without_edges_has_a_chain(vertices, levels):
    chain = decompose(Graph.from_edges([], [], vertices=vertices))
    assert (chain.level_count, len(chain.levels), len(chain.level)) == (levels, levels, vertices)
    assert chain.level_for_density(1) == chain.level_for_size(1) == 1


def test_the_table_tells_a_layers_load_from_its_subgraphs_density():
    table = decompose(from_networkx(nx.karate_club_graph())).levels
    assert table.to_dict("list") == {
        "level": [1, 2, 3, 4],
        "load": [42 / 16, 2.5, 2, 1],
        "vertices": [16, 18, 33, 34],
        "edges": [42, 47, 77, 78],
        "weight": [42, 47, 77, 78],
        "density": [42 / 16, 47 / 18, 77 / 33, 78 / 34],
        "clusters": [1, 1, 1, 1],
    }


def test_a_level_is_picked_by_least_density_or_by_size():
    chain = decompose(from_networkx(nx.karate_club_graph()))
    assert [chain.level_for_density(least) for least in (9, 47 / 18, 2.3, 0)] == [1, 2, 3, 4]
    assert [chain.level_for_size(size) for size in (3, 17, 18, 33, 99)] == [1, 1, 2, 3, 4]


def test_a_typed_density_reaches_one_that_floats_sum_to_a_hair_less():
    chain = decompose(Graph.from_edges([0, 2], [1, 3], [0.7, 0.1]))
    assert chain.levels["density"].iloc[1] < 0.2
    assert chain.level_for_density(0.2) == 2


def test_the_repr_names_the_levels_and_the_densest_part():
    chain = decompose(from_networkx(nx.karate_club_graph()))
    assert repr(chain) == "<Chain: 4 levels, the first of 16 vertices at density 2.625>"


@pytest.mark.parametrize("stage", ["Balancing the edges", "Proving the levels"])
def test_the_work_can_be_cancelled_in_each_stage(stage):
    progress = Progress(lambda begun: progress.cancel() if begun == stage else None)
    with pytest.raises(Cancelled):
        decompose(grid(20_000), progress)
