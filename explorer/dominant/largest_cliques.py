"""Peeling a largest clique each time, which is the best dominant set if all weights are equal.

Each edge points from its end of lower degree to the other. A clique then lies within the
successors of one of its members, and even a hub has few successors. Every vertex has an upper
bound on the size of the cliques among itself and its successors. The vertex with the highest bound
is searched. It yields a clique of that size, which is thus a largest one, or its bound falls.
"""

from typing import Any, NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from explorer.core.arrays import BoolArray, IndexArray, IntegerArray
from explorer.core.kernels import kernel
from explorer.dominant.matrix import IN_PLACE, degrees

# The entries and words that the search may read. Sparse graphs need only a part of this.
BUDGET, BUDGET_PER_EDGE = 100_000_000, 300
NOBODY = -1

lowest_bit: Any = trailing_zeros

Bits = NDArray[np.int64]  # sets of vertices, 64 to a word


class Successors(NamedTuple):
    """Vertex i points to `head[start[i]:end[i]]`. Rows shrink as their vertices are peeled."""

    start: IntegerArray
    end: IntegerArray
    head: IndexArray


class Neighbourhood(NamedTuple):
    """Working space for the subgraph among one vertex's successors."""

    place: IndexArray  # per vertex of the graph; NOBODY between searches
    pairs: IndexArray
    degree: IndexArray
    number: IndexArray  # each successor's row in `adjacent`; the best connected comes first
    vertex: IndexArray  # the reverse of that
    adjacent: Bits
    candidates: Bits  # a row for each depth of the search
    branches: Bits  # the candidates that are still to be tried at that depth
    clique: IndexArray


def peel_largest_cliques(
    count: int, u: IndexArray, v: IndexArray, most_sets: int, stop: BoolArray
) -> tuple[IndexArray, bool]:
    """Each vertex's label, and whether the peeling ended before its budget of work did."""
    start, end = np.zeros((2, count), np.int64)
    successors = Successors(start, end, np.empty(len(u), np.int32))
    _orient(u, v, degrees(count, u, v), successors)
    most = int((end - start).max(initial=0)) + 1
    words = most // 64 + 1
    degree, number, vertex, clique = np.empty((4, most + 1), np.int32)
    adjacent, candidates, branches = np.empty((3, most + 2, words), np.int64)
    place = np.full(count, NOBODY, np.int32)
    pairs = np.empty(min(most * most, 2 * len(u)) + 2, np.int32)
    local = Neighbourhood(
        place, pairs, degree, number, vertex, adjacent, candidates, branches, clique
    )
    labels, first, following = np.zeros(count, np.int32), np.full(most + 1, NOBODY), start.copy()
    budget = BUDGET + BUDGET_PER_EDGE * len(u)
    return labels, _peel(successors, local, first, following, labels, most_sets, budget, stop)


@kernel(_nrt=False)
def _orient(u: IndexArray, v: IndexArray, degree: IndexArray, successors: Successors) -> None:
    start, end, head = successors
    for edge in range(len(u)):
        one, other = np.uint32(u[edge]), np.uint32(v[edge])
        end[one if degree[one] <= degree[other] else other] += 1
    arcs = 0
    for vertex in range(len(start)):
        start[vertex] = arcs
        arcs += end[vertex]
        end[vertex] = start[vertex]
    for edge in range(len(u)):
        one, other = np.uint32(u[edge]), np.uint32(v[edge])
        tail = one if degree[one] <= degree[other] else other
        head[np.uint64(end[tail])] = one ^ other ^ tail
        end[tail] += 1


@kernel(_nrt=False)
def _peel(
    successors: Successors,
    local: Neighbourhood,
    first: IntegerArray,
    following: IntegerArray,
    labels: IndexArray,
    most_sets: int,
    budget: int,
    stop: BoolArray,
) -> bool:
    """The vertices with the bound b form a list, from `first[b]` through `following`."""
    start, end, head = successors
    for vertex in range(len(labels) - 1, -1, -1):
        bound = end[vertex] - start[vertex] + 1
        following[vertex], first[bound] = first[bound], vertex
    size, sets = len(first) - 1, 0
    while size > 1 and sets < most_sets:
        vertex = first[size]
        if vertex == NOBODY:
            size -= 1
            continue
        first[size] = following[vertex]
        if labels[vertex]:
            continue
        count = 0
        for arc in range(start[vertex], end[vertex]):
            head[start[vertex] + count] = head[arc]
            count += labels[head[arc]] == 0
        end[vertex], bound = start[vertex] + count, count + 1
        if bound >= size:
            budget -= _copy_neighbourhood(successors, vertex, local)
            others, budget = _search(local, int(count), size - 1, budget, stop)
            bound = others + 1
        if budget < 0 or stop[0]:
            return False
        if bound < size:
            following[vertex], first[bound] = first[bound], vertex
            continue
        sets += 1
        labels[vertex] = sets
        for i in range(size - 1):
            labels[local.vertex[local.clique[i]]] = sets
    return True


@kernel(**IN_PLACE)
def _copy_neighbourhood(successors: Successors, vertex: int, local: Neighbourhood) -> int:
    """Fill `adjacent` with the subgraph among the vertex's successors. Returns the work done."""
    start, end, head = successors
    place, pairs, degree = local.place, local.pairs, local.degree
    number, adjacent = local.number, local.adjacent
    begin, count = start[vertex], end[vertex] - start[vertex]
    work, found = 0, 0
    for i in range(count):
        member = head[begin + i]
        place[member], degree[i] = i, 0
        work += end[member] - start[member]
    for i in range(count):
        member = head[begin + i]
        for arc in range(np.uint64(start[member]), np.uint64(end[member])):
            other = place[np.uint32(head[arc])]
            pairs[np.uint64(found)], pairs[np.uint64(found + 1)] = i, other
            found += 2 * (other != NOBODY)
    for i in range(np.uint64(found)):
        degree[np.uint32(pairs[i])] += 1
    # Colouring needs far fewer colours in descending order of degree. This is a counting sort.
    cursor = local.clique
    for i in range(count + 1):
        cursor[i] = 0
    for i in range(count):
        cursor[count - degree[i]] += 1
    for i in range(count):
        cursor[i + 1] += cursor[i]
    for i in range(count):
        number[i] = cursor[count - 1 - degree[i]]
        cursor[count - 1 - degree[i]] += 1
        local.vertex[number[i]], place[head[begin + i]] = head[begin + i], NOBODY
        for word in range((count + 63) >> 6):
            adjacent[i, word] = 0
    for i in range(found // 2):
        one = np.uint32(number[np.uint32(pairs[np.uint64(2 * i)])])
        other = np.uint32(number[np.uint32(pairs[np.uint64(2 * i + 1)])])
        adjacent[one, np.uint32(other >> 6)] |= 1 << (other & 63)
        adjacent[other, np.uint32(one >> 6)] |= 1 << (one & 63)
    return work + found


@kernel(**IN_PLACE)
def _search(
    local: Neighbourhood, count: int, wanted: int, budget: int, stop: BoolArray
) -> tuple[int, int]:
    """Branch and bound for a `clique` of the `wanted` size.

    Returns that size if there is one and else a smaller size that no clique exceeds. Also
    returns what is left of the budget.
    """
    adjacent, candidates, branches = local.adjacent, local.candidates, local.branches
    words, depth, bound = (count + 63) >> 6, 0, 0
    for word in range(words):
        candidates[0, word] = -1 if count >= 64 * word + 64 else (1 << (count & 63)) - 1
    while depth < wanted and budget >= 0 and not stop[0]:
        colours, work = _colour(local, words, int(depth), wanted - depth - 1)
        budget, bound = budget - work, colours if depth == 0 else bound
        word = 0
        while branches[depth, word] == 0:
            word += 1
            if word == words:  # nothing is left to try at this depth
                if depth == 0:
                    return bound, budget
                depth, word = depth - 1, 0
        bit = lowest_bit(branches[depth, word])
        branches[depth, word] ^= 1 << bit
        candidates[depth, word] ^= 1 << bit
        local.clique[depth] = chosen = 64 * word + bit
        for word in range(words):
            candidates[depth + 1, word] = candidates[depth, word] & adjacent[chosen, word]
        depth += 1
    return wanted, budget


@kernel(**IN_PLACE)
def _colour(local: Neighbourhood, words: int, depth: int, most: int) -> tuple[int, int]:
    """Colour the candidates greedily with at most `most` colours. The rest become `branches`.

    No two members of a clique have the same colour, so a clique of more than `most` vertices
    contains a branch. Returns the colours used and the work done.
    """
    adjacent, left, free = local.adjacent, local.branches[depth], local.branches[depth + 1]
    for word in range(words):
        left[word] = local.candidates[depth, word]
    work = 0
    for colour in range(most):
        before = work
        for word in range(words):
            free[word] = left[word]
        for word in range(words):
            while free[word]:
                bit = lowest_bit(free[word])
                left[word] ^= 1 << bit
                free[word] ^= 1 << bit
                for later in range(word, words):
                    free[later] &= ~adjacent[64 * word + bit, later]
                work += 4 + words
        if work == before:
            return colour, work
    return most, work
