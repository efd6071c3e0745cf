"""Invented networks with known groups."""

from dataclasses import replace

import numpy as np

from explorer.core.graph import Graph, Sides


def random_pairs(members, share, random):
    pairs = np.asarray(members)[np.column_stack(np.triu_indices(len(members), 1))]
    return pairs[random.random(len(pairs)) < share]


def graph_of(*edges, weight=None):
    return Graph.from_edges(*np.vstack(edges).T, weight)


def two_mode(graph, first_count):
    return replace(graph, sides=Sides(("a", "b"), np.arange(graph.vertex_count) >= first_count))


def heavy_tailed_pairs(vertices, edges, random):
    return (vertices * random.random((edges, 2)) ** 2).astype(int)


def nested_pairs(random):
    """Three groups of 90, each of three groups of 30, and a ring of 12 across them all."""
    fine, broad = np.arange(270).reshape(9, 30), np.arange(270).reshape(3, 90)
    ring = np.arange(12) * 22
    shares = [(range(270), 0.004), (ring, 0.9)]
    shares += [(group, 0.06) for group in broad] + [(group, 0.45) for group in fine]
    pairs = np.vstack([random_pairs(group, share, random) for group, share in shares])
    return np.unique(pairs, axis=0), fine, broad, ring


def member_sets(found):
    return [set(found.members(number).tolist()) for number in found.table["community"]]


def best_match(found, group):
    """The highest Jaccard index of a community with the group, and that community."""
    group = set(np.asarray(group).tolist())
    numbered = enumerate(member_sets(found), 1)
    return max(
        ((len(group & s) / len(group | s), number) for number, s in numbered), default=(0, 0)
    )
