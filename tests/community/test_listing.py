"""The table's figures, what the list does not depend on, and graphs at the limits."""

from dataclasses import replace
from itertools import combinations, product

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import explorer
from explorer.community import communities
from explorer.community.modularity import multilevel_partitions
from explorer.core import kernels
from explorer.core.errors import InputError
from explorer.core.graph import Graph
from explorer.progress import Cancelled, Progress
from tests.community.networks import best_match, graph_of, member_sets, nested_pairs, two_mode
from tests.helpers import DEMOS

PAIRS, _, BROAD, _ = nested_pairs(np.random.default_rng(0))
WEIGHT = np.random.default_rng(1).integers(1, 20, len(PAIRS))
FIRST_SIDE = 135
ACROSS = (PAIRS[:, 0] % 2 == 0) & (PAIRS[:, 1] % 2 == 1)
GRAPHS = {
    "plain": graph_of(PAIRS),
    "equal weights": graph_of(PAIRS, weight=np.full(len(PAIRS), 2.5)),
    "weighted": graph_of(PAIRS, weight=WEIGHT),
    "two-mode": two_mode(graph_of(PAIRS[ACROSS] // 2 + [0, 135], weight=WEIGHT[ACROSS]), 135),
}


@pytest.mark.parametrize("graph", GRAPHS.values(), ids=GRAPHS)
def test_figures_agree_with_networkx(graph):
    network = nx.Graph()
    network.add_weighted_edges_from(
        zip(graph.u.tolist(), graph.v.tolist(), graph.weight, strict=True)
    )
    strength, total = dict(network.degree(weight="weight")), network.size("weight")
    found = communities(graph)
    assert len(found) >= 3 and found.table["score"].is_monotonic_decreasing
    for row, members in zip(found.table.itertuples(), member_sets(found), strict=True):
        inner = network.subgraph(members)

        def leader(among, inner=inner):
            return str(max(among, key=lambda v: (inner.degree(v, "weight"), network.degree(v), -v)))

        pairs, ends = list(combinations(members, 2)), 2 * total
        if graph.sides:
            first = {vertex for vertex in members if vertex < FIRST_SIDE}
            pairs, ends = list(product(first, members - first)), total
            assert (row.first_side, row.second_side) == (len(first), len(members - first))
            assert (row.first_leader, row.second_leader) == (leader(first), leader(members - first))
        weight, chance = (
            inner.size("weight"),
            sum(strength[a] * strength[b] for a, b in pairs) / ends,
        )
        assert (row.vertices, row.edges, row.leader) == (len(inner), inner.size(), leader(members))
        expected = weight, weight / len(inner), inner.size() / len(pairs), weight / chance
        assert (row.weight, row.density, row.share_of_ties, row.times_chance) == pytest.approx(
            expected
        )


def assert_same_list(one, other):
    assert len(one) and member_sets(one) == member_sets(other)
    assert np.array_equal(one.primary, other.primary)
    columns = ["parent", "leader", "score", "times_chance"]
    pd.testing.assert_frame_equal(one.table[columns], other.table[columns])


@pytest.mark.parametrize("unit", [1 / 60, 1e-200, 7e200])
def test_the_unit_of_the_weights_does_not_matter(unit):
    scaled = graph_of(PAIRS, weight=WEIGHT * unit)
    assert_same_list(communities(GRAPHS["weighted"]), communities(scaled))


def test_the_order_of_the_rows_does_not_matter():
    rows = pd.DataFrame(PAIRS, columns=["source", "target"]).map("v{}".format).assign(weight=WEIGHT)
    turned = rows.sample(frac=1, random_state=0).rename(
        columns={"source": "target", "target": "source"}
    )
    assert_same_list(communities(explorer.load(rows)), communities(explorer.load(turned)))


def test_the_cores_and_given_partitions_do_not_matter(monkeypatch):
    graph = GRAPHS["weighted"]
    monkeypatch.setattr(kernels, "CORES", 1)
    alone = communities(graph, partitions=multilevel_partitions(graph))
    monkeypatch.setattr(kernels, "CORES", 7)
    assert_same_list(alone, communities(graph))


def test_members_memberships_and_primary_agree():
    found = communities(GRAPHS["plain"])
    sets = member_sets(found)
    assert all(found.members(n + 1).tolist() == sorted(s) for n, s in enumerate(sets))
    for vertex in range(270):
        assert found.of(vertex).tolist() == [n + 1 for n, s in enumerate(sets) if vertex in s]
        assert found.primary[vertex] in found.of(vertex)


def test_traits_name_what_is_typical():
    attributes = pd.DataFrame(
        {"town": np.repeat(["Ash", "Elm", "Oak"], 90), "shoe": ["l", "r"] * 135}
    )
    found = communities(replace(GRAPHS["plain"], attributes=attributes))
    row = member_sets(found).index(set(BROAD[1].tolist()))
    assert found.table["traits"][row] == "town: Elm (100%)"


@pytest.mark.parametrize(
    ("values", "label"), [(["Ash", "Elm", "Oak"], "Elm"), ([3, 4, 5], "town 4")]
)
def test_a_trait_names_the_community_that_has_most_of_it(values, label):
    attributes = pd.DataFrame({"town": np.repeat(values, 90)})
    found = communities(replace(GRAPHS["plain"], attributes=attributes))
    numbers = [best_match(found, group)[1] for group in (BROAD[1], range(90, 120))]
    town, part = found.names(numbers, lambda ids: [f"<{each}>" for each in ids])
    assert (str(town), town.attribute) == (f"Community {numbers[0]} ({label})", "town")
    assert part.label == "{}, with <{}> and <{}>".format(label, *part.ids)
    assert set(map(int, part.ids)) <= set(found.members(numbers[1]))
    assert str(part._replace(trait="", members=())) == f"Community {numbers[1]}"


def test_no_community_is_called_as_its_parent():
    found = communities(explorer.load(DEMOS / "les_miserables.csv"))
    labels = [None, *(name.label for name in found.names(found.table["community"]))]
    assert found.table["parent"].any()
    assert all(labels[row.community] != labels[row.parent] for row in found.table.itertuples())


def test_a_member_with_most_of_its_business_elsewhere_is_not_named():
    ring, shop = list(combinations(range(8), 2)), 0
    customers = [(shop, customer) for customer in range(8, 20)]
    noise = np.random.default_rng(0).integers(8, 300, (600, 2))
    found = communities(graph_of(ring, customers, np.unique(noise, axis=0)))
    assert found.table["leader"][0] == "0" and "0" not in found.names([1])[0].ids


@pytest.mark.parametrize(
    "graph",
    [
        Graph.from_edges([], []),
        Graph.from_edges([], [], vertices=5),
        Graph.from_edges([0], [1]),
        Graph.from_edges([0] * 500, range(1, 501)),
        Graph.from_edges([0] * 50, range(1, 51), range(1, 51)),
        Graph.from_edges(*np.triu_indices(30, 1)),
        Graph.from_edges(*np.triu_indices(6, 1), vertices=100),
        two_mode(graph_of(list(product(range(6), range(6, 15)))), 6),
    ],
    ids=["empty", "edgeless", "edge", "star", "weighted star", "clique", "lone clique", "block"],
)
def test_graphs_without_parts_have_an_empty_list(graph):
    found = communities(graph)
    assert len(found) == 0 and found.primary.tolist() == [0] * graph.vertex_count
    like = communities(GRAPHS["two-mode" if graph.sides else "plain"])
    assert found.table.dtypes.equals(like.table.dtypes)


@given(
    st.lists(st.sets(st.integers(0, 30), min_size=2, max_size=9), min_size=1, max_size=8),
    st.lists(st.sampled_from([1e-300, 0.1, 1, 1 + 2e-16, 3, 1e300]), min_size=1, max_size=3),
)
def test_any_small_graph_gives_a_sound_list(cliques, weights):
    edges = [list(combinations(clique, 2)) for clique in cliques]
    weight = np.repeat(np.resize(weights, len(edges)), [*map(len, edges)])
    graph = graph_of(*edges, weight=weight)
    found = communities(graph)
    for row, members in zip(found.table.itertuples(), member_sets(found), strict=True):
        assert row.vertices == len(members) >= 4 and np.isfinite(row.score)
        assert row.loose == (row.score <= 0)
        assert row.edges == sum({u, v} <= members for u, v in zip(graph.u, graph.v, strict=True))


def test_bad_arguments_are_explained():
    found = communities(GRAPHS["plain"])
    for number in (0, len(found) + 1, 1.5):
        with pytest.raises(InputError, match="There is no community"):
            found.members(number)
        with pytest.raises(InputError, match="There is no community"):
            found.names([number])
    with pytest.raises(InputError, match="There is no vertex number 270"):
        found.of(270)


def test_the_search_can_be_cancelled():
    graph = GRAPHS["plain"]
    progress = Progress(on_stage=lambda _: progress.cancel())
    with pytest.raises(Cancelled):
        communities(graph, progress, partitions=multilevel_partitions(graph))
