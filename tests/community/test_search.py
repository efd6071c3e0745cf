"""What is found in networks whose groups are known, and that nothing is found in noise."""

import runpy
from itertools import combinations

import networkx as nx
import numpy as np
import pytest

import explorer
from explorer.community import communities, selection
from explorer.core.graph import Graph
from tests.community.networks import (
    best_match,
    graph_of,
    heavy_tailed_pairs,
    member_sets,
    nested_pairs,
    random_pairs,
    two_mode,
)
from tests.helpers import DEMOS

seeds = pytest.mark.parametrize("seed", range(4))


@seeds
def test_groups_nest_and_a_ring_overlaps_them(seed):
    pairs, fine, broad, ring = nested_pairs(np.random.default_rng(seed))
    found = communities(graph_of(pairs))
    assert min(best_match(found, group)[0] for group in [*fine, *broad, ring]) >= 0.8
    parent = found.table.set_index("community")["parent"]
    for number, group in enumerate(fine):
        assert parent[best_match(found, group)[1]] == best_match(found, broad[number // 3])[1]
    assert parent[best_match(found, ring)[1]] == 0


@seeds
def test_rings_in_noise_are_the_whole_list(seed):
    random = np.random.default_rng(seed)
    rings = np.split(random.permutation(4000)[:66], [8, 20, 38])
    planted = [random_pairs(ring, 0.85, random) for ring in rings]
    found = communities(graph_of(heavy_tailed_pairs(4000, 16000, random), *planted))
    matches = [best_match(found, ring) for ring in rings]
    assert min(likeness for likeness, _ in matches) >= 0.85
    assert [number for _, number in matches] == [4, 3, 2, 1] and len(found) == 4
    assert np.array_equal(np.flatnonzero(found.primary), np.unique(found.memberships.vertex))


@seeds
def test_noise_has_no_community(seed):
    random = np.random.default_rng(seed)
    complete = random_pairs(range(60), 1, random)
    for graph in [
        graph_of(heavy_tailed_pairs(3000, 15000, random)),
        graph_of(random.integers(600, size=(700, 2))),
        graph_of(random_pairs(range(120), 0.4, random)),
        graph_of(heavy_tailed_pairs(60, 4000, random)),  # with many repeats
        graph_of(complete, weight=random.lognormal(0, 2, len(complete))),
        two_mode(graph_of(heavy_tailed_pairs(800, 6000, random) + np.array([0, 800])), 800),
    ]:
        assert len(communities(graph)) == 0


def test_weights_alone_can_make_a_community():
    random = np.random.default_rng(0)
    pairs = random_pairs(range(80), 1, random)
    weight = random.random(len(pairs)) + 5 * (pairs < 15).all(axis=1)
    assert member_sets(communities(graph_of(pairs, weight=weight)))[0] == set(range(15))


def test_one_huge_weight_makes_no_community():
    random = np.random.default_rng(0)
    pairs = random_pairs(range(200), 0.05, random)
    assert len(communities(graph_of(pairs, weight=np.r_[1e12, np.ones(len(pairs) - 1)]))) == 0


@seeds
def test_a_camouflaged_block_is_first(seed):
    random = np.random.default_rng(seed)
    noise = heavy_tailed_pairs(1000, 6000, random) + np.array([0, 1020])
    gang, targets = np.arange(1000, 1020), random.choice(np.arange(1020, 2020), 12, replace=False)
    rows, columns = np.nonzero(random.random((20, 12)) < 0.6)
    block = np.c_[gang[rows], targets[columns]]
    cover = np.c_[gang[rows], random.choice(noise[:, 1], len(rows))]
    found = communities(two_mode(graph_of(noise, block, cover), 1020))
    likeness, number = best_match(found, np.r_[gang, targets])
    assert likeness >= 0.9 and number == 1


def test_a_hub_hides_no_ring():
    rings = np.arange(1, 601).reshape(60, 10)
    cliques = [list(combinations(ring, 2)) for ring in rings]
    found = communities(graph_of([(0, leaf) for leaf in range(1, 20_000)], *cliques))
    assert all(best_match(found, ring)[0] >= 0.9 for ring in rings)
    assert len(found.of(0)) <= 3


def test_a_ring_is_not_hidden_by_its_fringe():
    random = np.random.default_rng(0)
    fringe = [(member, 8 + 3 * member + leaf) for member in range(8) for leaf in range(3)]
    noise = random.integers(30, 2000, (3000, 2))
    found = communities(graph_of(list(combinations(range(8), 2)), fringe, noise))
    assert set(range(8)) in member_sets(found)


@pytest.fixture(scope="module")
def geometric():
    """A network with groups at every scale, which overlap."""
    return graph_of(list(nx.random_geometric_graph(1200, 0.07, seed=0).edges))


def test_no_entry_is_nearly_a_copy(geometric):
    found = communities(geometric)
    sets = member_sets(found)[: (~found.table["loose"]).sum()]
    assert len(sets) > 30
    assert max(len(a & b) / len(a | b) for a, b in combinations(sets, 2)) < 0.75


@pytest.mark.parametrize("weighted", [False, True])
def test_the_parent_is_the_smallest_larger_set_that_holds_four_fifths(geometric, weighted):
    weight = np.random.default_rng(0).lognormal(size=geometric.edge_count) if weighted else None
    found = communities(Graph.from_edges(geometric.u, geometric.v, weight))
    sets = member_sets(found)
    for members, parent in zip(sets, found.table["parent"], strict=True):
        holders = [
            s for s in sets if len(s) > len(members) and len(s & members) >= 0.8 * len(members)
        ]
        assert bool(parent) == bool(holders)
        assert not parent or sets[parent - 1] in holders
        assert not parent or len(sets[parent - 1]) == min(map(len, holders))


@pytest.mark.parametrize("name", ["geometric", "calls"])
def test_communities_are_connected_and_colour_most_of_their_members(geometric, name):
    graph = geometric if name == "geometric" else explorer.load(DEMOS / "calls.csv")
    found, network = communities(graph), nx.Graph(np.c_[graph.u, graph.v].tolist())
    assert all(nx.is_connected(network.subgraph(members)) for members in member_sets(found))
    assert np.mean(found.primary > 0) > 0.95
    for number in set(found.primary) - {0}:
        coloured, members = np.flatnonzero(found.primary == number), found.members(number)
        assert set(coloured) <= set(members) and 2 * len(coloured) > len(members)


@pytest.mark.parametrize("weighted", [False, True])
def test_other_ids_give_the_same_list(weighted):
    random = np.random.default_rng(0)
    pairs = np.array(nx.powerlaw_cluster_graph(1500, 3, 0.8, seed=0).edges)
    # Like branches, which no hash tells apart.
    stems = np.arange(1500, 1700, 2)
    pairs = np.vstack([pairs, np.c_[stems % 20, stems], np.c_[stems, stems + 1]])
    weight = random.geometric(0.5, len(pairs)) if weighted else None
    renamed = random.permutation(1700)
    one, other = (communities(graph_of(each, weight=weight)) for each in (pairs, renamed[pairs]))
    assert len(one) > 20
    assert [set(renamed[list(members)]) for members in member_sets(one)] == member_sets(other)


def test_memberships_are_limited(geometric, monkeypatch):
    assert len(communities(geometric).memberships.vertex) > 2 * 1200
    monkeypatch.setattr(selection, "MOST_MEMBERSHIPS", 2)
    assert 1200 < len(communities(geometric).memberships.vertex) <= 2 * 1200


def test_the_three_rings_lead_the_call_demo():
    found = communities(explorer.load(DEMOS / "calls.csv"))
    table = found.table
    assert not table["parent"].head(3).any()
    assert all((found.primary[found.members(ring)] == ring).all() for ring in (1, 2, 3))
    assert table[["vertices", "edges"]].head(3).values.tolist() == [[11, 50], [15, 57], [19, 58]]


def test_the_gang_leads_the_review_demo(monkeypatch):
    monkeypatch.syspath_prepend(DEMOS)
    table, gang = runpy.run_path(str(DEMOS / "invent_reviews.py"))["reviews"]()
    assert table.to_csv(index=False, lineterminator="\n") == (DEMOS / "reviews.csv").read_text()
    graph = explorer.load(DEMOS / "reviews.csv", source="reviewer", target="product", two_mode=True)
    assert [set(graph.ids[list(found)]) for found in member_sets(communities(graph))] == [set(gang)]


def test_both_factions_of_the_karate_club_are_listed():
    club = nx.karate_club_graph()
    found = communities(graph_of(list(club.edges)))
    for faction in ("Mr. Hi", "Officer"):
        assert best_match(found, [v for v in club if club.nodes[v]["club"] == faction])[0] > 0.8


@pytest.mark.parametrize(("name", "least"), [("football", 0.8), ("primary-school", 0.7)])
def test_recorded_groups_of_real_networks(networks, name, least):
    folder = networks / "communities"
    found = communities(graph_of(np.loadtxt(folder / f"{name}.txt.gz", int)[:, :2]))
    lines = (folder / f"{name}.groups").read_text().splitlines()
    assert np.mean([best_match(found, np.array(line.split(), int))[0] for line in lines]) >= least
