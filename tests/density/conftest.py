from fractions import Fraction
from itertools import product

import pytest


def loads_by_brute_force(count, edges):
    """Peel off the largest set that adds the most weight per vertex, trying every set."""
    edges = [(1 << u | 1 << v, Fraction(w)) for u, v, w in edges]
    weight = [Fraction(0)] * (1 << count)  # of each set of vertices, written as bits
    for ends, edge_weight in edges:
        weight[ends] += edge_weight
    for vertex, subset in product(range(count), range(1 << count)):
        if subset >> vertex & 1:
            weight[subset] += weight[subset ^ 1 << vertex]

    load, peeled = [None] * count, 0
    while layers := [layer for layer in range(1, 1 << count) if not layer & peeled]:
        added, _, layer = max(
            (
                (weight[peeled | layer] - weight[peeled]) / layer.bit_count(),
                layer.bit_count(),
                layer,
            )
            for layer in layers
        )
        peeled |= layer
        load = [added if layer >> vertex & 1 else load[vertex] for vertex in range(count)]
    return load


@pytest.fixture(scope="session")
def brute_force():
    """A graph's exact loads and levels."""

    def solve(graph):
        edges = list(zip(graph.u.tolist(), graph.v.tolist(), graph.weight.tolist(), strict=True))
        load = loads_by_brute_force(graph.vertex_count, edges)
        distinct = sorted(set(load), reverse=True)
        return [float(value) for value in load], [distinct.index(value) + 1 for value in load]

    return solve
