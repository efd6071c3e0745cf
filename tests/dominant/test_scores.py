from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

from explorer.core.graph import Sides
from explorer.density import decompose
from explorer.progress import Progress
from explorer.results import scores as scores_module
from explorer.results.scores import Scoring, score_level


def last_level(graph, scoring):
    chain = decompose(graph)
    return score_level(chain, chain.level_count, scoring, Progress())


@pytest.fixture(scope="module")
def scores(as_graph):
    network = nx.disjoint_union(nx.les_miserables_graph(), nx.karate_club_graph())
    return last_level(as_graph(network), Scoring())


def test_rankings_follow_centrality_or_set_with_the_centroid_first(scores):
    cluster, sets = scores.cluster[0], scores.sets
    places = np.flatnonzero(scores.cluster == cluster).tolist()
    assert scores.ranking(cluster).tolist() == sorted(places, key=lambda i: -scores.centrality[i])
    by_set = sorted(
        places, key=lambda i: (sets.labels[i] or 99, i not in sets.centroids, -scores.centrality[i])
    )
    assert scores.ranking(cluster, by_set=True).tolist() == by_set
    assert scores.sets_in(cluster).tolist() == sorted(set(sets.labels[places]) - {0})


@pytest.mark.parametrize("by_set", [False, True])
def test_a_short_ranking_is_the_start_of_the_long_one(scores, by_set):
    cluster = scores.cluster[0]
    whole = scores.ranking(cluster, by_set).tolist()
    for most in range(80):
        assert scores.ranking(cluster, by_set, most=most).tolist() == whole[:most]


def test_the_sides_are_ranked_apart(as_graph):
    graph = as_graph(nx.davis_southern_women_graph())
    graph = replace(graph, sides=Sides(("woman", "event"), np.arange(32) >= 18))
    scores = last_level(graph, Scoring())
    women, events = (scores.ranking(scores.cluster[0], side=side) for side in (0, 1))
    assert (sorted(women), sorted(events)) == (list(range(18)), list(range(18, 32)))
    assert scores.centrality[[women[0], events[0]]].tolist() == [1, 1]
    assert scores.sets.sizes[0] >= 7


def test_the_page_gets_the_best_sets_of_a_large_graph_only(scores, monkeypatch):
    assert Scoring().for_page(scores.graph) == Scoring()
    monkeypatch.setattr(scores_module, "PAGE_EDGES", 100)
    monkeypatch.setattr(scores_module, "PAGE_SETS", 3)
    first = last_level(scores.graph, Scoring().for_page(scores.graph)).sets
    assert first.sizes.tolist() == scores.sets.sizes[:3].tolist()
    assert not first.complete
