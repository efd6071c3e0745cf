"""Groups that anyone would see at a glance, at several sizes and weights."""

from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.community import communities
from tests.community.networks import graph_of, member_sets, random_pairs, two_mode


def clique(members):
    return np.array(list(combinations(members, 2)))


@pytest.mark.parametrize("size", [8, 30, 100])
@pytest.mark.parametrize("others", [30, 100, 1000])
def test_a_clique_beside_noise_is_the_only_community(size, others):
    noise = size + random_pairs(range(others), 4 / others, np.random.default_rng(0))
    found = communities(graph_of(clique(range(size)), noise, [(0, size), (1, size + 1)]))
    assert member_sets(found) == [set(range(size))]


@pytest.mark.parametrize("large", [8, 20, 200])
@pytest.mark.parametrize("small", [6, 13, 19])
def test_two_cliques_are_both_listed(large, small):
    groups = range(large), range(large, large + small)
    found = communities(graph_of(*map(clique, groups), [(0, large)]))
    assert sorted(map(sorted, member_sets(found))) == [list(group) for group in groups]
    assert found.primary.all()


@pytest.mark.parametrize("size", [6, 15, 50])
@pytest.mark.parametrize("others", [5, 60, 500])
def test_a_clique_with_a_tree_is_first(size, others):
    random = np.random.default_rng(0)
    tree = [(vertex, random.integers(vertex)) for vertex in range(size, size + others)]
    assert member_sets(communities(graph_of(clique(range(size)), tree)))[0] == set(range(size))


@pytest.mark.parametrize("phones", [6, 10, 30])
@pytest.mark.parametrize("contacts", [3, 10, 100])
@pytest.mark.parametrize("weighted", [False, True])
def test_watched_phones_that_all_call_each_other_are_first(phones, contacts, weighted):
    calls = [(contact % phones, contact) for contact in range(phones, phones * (1 + contacts))]
    pairs = np.vstack([clique(range(phones)), calls])
    weight = np.random.default_rng(0).geometric(0.2, len(pairs)) if weighted else None
    assert member_sets(communities(graph_of(pairs, weight=weight)))[0] == set(range(phones))


@pytest.mark.parametrize(("size", "everyone"), [(5, 100), (10, 100), (30, 40)])
@pytest.mark.parametrize("weight", [10, 1000, 1e9])
@pytest.mark.parametrize("spread", [0, 0.5])
def test_a_heavy_block_in_a_complete_graph_is_the_only_community(size, everyone, weight, spread):
    pairs = clique(range(everyone))
    noise = np.random.default_rng(0).uniform(1 - spread, 1 + spread, len(pairs))
    found = communities(graph_of(pairs, weight=np.where(pairs[:, 1] < size, weight, 1) * noise))
    assert member_sets(found) == [set(range(size))]


@pytest.mark.parametrize("size", [8, 40])
def test_a_full_block_across_two_sides_is_first(size):
    noise = np.random.default_rng(0).integers(size - 1, 200, (300, 2))
    pairs = np.vstack([list(product(range(size), repeat=2)), noise]) + np.array([0, 200])
    found = communities(two_mode(graph_of(np.unique(pairs, axis=0)), 200))
    assert member_sets(found)[0] == {*range(size), *range(200, 200 + size)}


def test_repeats_show_the_departments_after_a_mail_to_everybody():
    random, departments = np.random.default_rng(0), np.split(np.arange(40), [14, 26, 34])
    work = [random_pairs(staff, 0.6, random) for staff in departments for _ in range(8)]
    rows = pd.DataFrame(np.vstack([clique(range(40)), *work]), columns=["source", "target"])
    graph = explorer.load(rows)
    colour = pd.Series(communities(graph).primary, graph.ids.astype(int))
    assert graph.total_weight == graph.edge_count == 780
    assert sorted(map(sorted, colour.groupby(colour).groups.values())) == [*map(list, departments)]


def test_each_watched_phone_makes_a_loose_community_with_its_own_contacts():
    calls = [(contact % 10, contact) for contact in range(10, 110)]
    found = communities(graph_of(clique(range(10)), calls))
    assert found.table["loose"].tolist() == [False] + [True] * 10
    assert sorted(map(sorted, member_sets(found)[1:])) == [[*range(n, 110, 10)] for n in range(10)]
    assert (found.primary[:10] == 1).all() and (found.primary[10:] > 1).all()
