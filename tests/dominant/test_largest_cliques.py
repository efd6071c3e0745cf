import igraph
import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.dominant import dominant_sets, largest_cliques, leading_cliques, search


def assert_cliques(network, sets):
    """Each set is a maximal clique of what remained, and a largest one if it is called proved."""
    left = network.copy()
    for label, proved in enumerate(sets.proved, 1):
        members = set(sets.members(label).tolist())
        assert set.intersection(*({vertex, *left[vertex]} for vertex in members)) == members
        if proved:
            assert len(members) == igraph.Graph.from_networkx(left).clique_number()
        left.remove_nodes_from(members)
    assert (np.diff(sets.sizes) <= 0).all()
    assert nx.is_empty(left) or not sets.complete


@given(st.integers(0, 10**6), st.integers(5, 40), st.sampled_from([0.1, 0.3, 0.6, 0.9]))
def test_each_set_is_a_largest_clique_of_what_remained(as_graph, seed, count, density):
    network = nx.gnp_random_graph(count, density, seed)
    network.add_edge(0, 1)
    sets = dominant_sets(as_graph(network))
    assert sets.proved.all()
    assert_cliques(network, sets)


def test_neighbourhoods_of_more_than_one_word(as_graph):
    network = nx.gnp_random_graph(260, 0.3, 0)
    network.add_edges_from(nx.complete_graph(range(0, 260, 2)).edges)
    network.remove_edges_from((i, i + 2) for i in range(0, 40, 4))
    sets = dominant_sets(as_graph(network))
    assert sets.sizes[0] == 120
    assert sets.proved.all()
    assert_cliques(network, sets)


@pytest.mark.parametrize("budget", [0, 100_000, 130_000])
def test_past_the_budget_sets_are_maximal_but_not_proved(as_graph, monkeypatch, budget):
    monkeypatch.setattr(largest_cliques, "BUDGET", budget)
    monkeypatch.setattr(largest_cliques, "BUDGET_PER_EDGE", 0)
    network = nx.gnp_random_graph(90, 0.5, 1)
    network.add_edges_from(nx.complete_graph(20).edges)
    sets = dominant_sets(as_graph(network))
    assert sets.proved[0] == (budget > 0)
    assert not sets.proved[-1]
    assert_cliques(network, sets)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("searched", [5, 700])
def test_the_first_sets_of_a_large_graph_are_maximal_in_all_of_it(
    as_graph, monkeypatch, seed, searched
):
    monkeypatch.setattr(search, "LARGE_EDGES", 0)
    monkeypatch.setattr(leading_cliques, "SEARCHED_EDGES", searched)
    network = nx.relaxed_caveman_graph(30, 8, 0.2, seed)
    network.remove_edges_from(list(nx.selfloop_edges(network)))
    network.add_edges_from(nx.complete_graph(range(0, 200, 10)).edges)
    sets = dominant_sets(as_graph(network), max_sets=8)
    assert (len(sets), sets.sizes[0], sets.proved[0]) == (8, 20, True)
    assert sets.proved.all() == (searched == 5)  # too small a part gives way to the full search
    assert_cliques(network, sets)
