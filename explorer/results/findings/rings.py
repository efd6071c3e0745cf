"""Rings: tight sets whose members are otherwise strangers.

A large network has thousands of tight communities. In an ordinary one, the members' other contacts
are the same people, or know each other. In a ring they have no more in common than anybody's.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from explorer.community import Communities
from explorer.core.arrays import FloatArray, IndexArray, IntegerArray
from explorer.core.graph import Adjacency, Graph
from explorer.core.kernels import kernel
from explorer.progress import Progress
from explorer.results.facts import set_facts
from explorer.results.findings.finding import Finding, VertexRef, ids_of, overlap
from explorer.results.findings.groups import divides
from explorer.results.wording import Noun, tightness

LEAST_SIZE, MOST_SIZE = 5, 150
LEAST_BLOCK = 10
LEAST_FAINT_SIZE = 7  # of a ring whose score is not clear
LEAST_SHARE = 0.35  # of the possible edges
FRINGE = 0.4  # a member with less than this share of the usual edges inside is left out
SHORTLIST = 120
MOST_WALKED = 50_000  # edges of a set's contacts; beyond that, only some contacts are followed
LEAST_EVIDENCE = 2.5  # the logarithm of the odds that the members are strangers
ENOUGH_PARTNERS = 16  # beyond this size a ring's score grows no more
CLEAR_SCORE = 1.0
MOST_RINGS = 3
MOST_COVERED = 0.25  # of a network that divides; beyond that, such sets are its ordinary parts


class Ring(NamedTuple):
    score: float
    members: IntegerArray  # the best tied first
    is_block: bool  # all of its edges join two sides


def rings(graph: Graph, found: Communities, noun: Noun, progress: Progress) -> Iterator[Finding]:
    """The best few."""
    start, neighbour, _ = graph.adjacency
    matrix = csr_array((np.ones(len(neighbour), np.float32), neighbour, start), (len(graph),) * 2)
    scored = []
    for number in _shortlist(graph, found):
        progress.check()
        if ring := _as_ring(matrix, np.asarray(found.members(number))):
            scored.append(ring)
    scored.sort(key=lambda ring: -ring.score)

    covered = {vertex for ring in scored for vertex in ring.members.tolist()}
    if divides(graph, found) and len(covered) > MOST_COVERED * len(graph):
        usual = np.median([ring.score for ring in scored])
        scored = [ring for ring in scored if ring.score >= 2 * usual]

    told: list[Ring] = []
    for ring in scored:
        # A block's members hide among popular things, so its score is low even when it is plain.
        is_striking = ring.score >= CLEAR_SCORE or (ring.is_block and not told)
        if len(told) >= (MOST_RINGS if is_striking else MOST_RINGS - 1):
            break
        is_new = all(overlap(ring.members, other.members) < 0.5 for other in told)
        if is_new and (is_striking or len(ring.members) >= LEAST_FAINT_SIZE):
            told.append(ring)
            yield _described(graph, matrix, ring, noun, is_striking)


def _as_ring(matrix: csr_array, community: IntegerArray) -> Ring | None:
    """The ring in a community, if it has one."""
    members = _refitted(matrix, community)
    if len(members) < LEAST_SIZE:
        return None
    inside = matrix[members][:, members].toarray()
    # If a graph has two sides, the eigenvector of its least eigenvalue has a sign for each.
    side = np.linalg.eigh(inside)[1][:, 0] > 0
    across = side[:, None] != side
    is_block = not inside[~across].any()
    places, share = _without_fringe(inside, 1.0 * across if is_block else 1 - np.eye(len(side)))
    members, size = members[places], len(places)
    if size < (LEAST_BLOCK if is_block else LEAST_SIZE) or share < LEAST_SHARE:
        return None
    evidence = _evidence_of_strangers(matrix, members)
    score = evidence / (size * (size - 1)) * min(size - 1, ENOUGH_PARTNERS) * share
    return Ring(score, members, is_block) if evidence >= LEAST_EVIDENCE else None


def _shortlist(graph: Graph, found: Communities) -> IntegerArray:
    """The tight communities in which most members have contacts that no other member has."""
    table = found.table
    is_tight = table["share_of_ties"] >= LEAST_SHARE / 3  # its fringe still counts here
    table = table[is_tight & table["vertices"].between(LEAST_SIZE, MOST_SIZE) & ~table["loose"]]
    numbers = table["community"].to_numpy()
    if len(numbers) <= SHORTLIST:
        return numbers
    community, vertex = found.memberships
    first, end = community.searchsorted(numbers), community.searchsorted(numbers, "right")
    promise, edges_into = np.zeros(len(numbers)), np.zeros(len(graph), np.int32)
    _fill_promise(graph.adjacency, np.asarray(vertex), first, end, edges_into, promise)
    return numbers[np.argsort(-promise, kind="stable")[:SHORTLIST]]


@kernel(_nrt=False)
def _fill_promise(
    arcs: Adjacency,
    vertex: IndexArray,
    first: IntegerArray,
    end: IntegerArray,
    edges_into: IndexArray,
    promise: FloatArray,
) -> None:
    """A quick guess at the score of each set `vertex[first[i] : end[i]]`."""
    start, neighbour, _ = arcs
    for place in range(len(promise)):
        members = vertex[first[place] : end[place]]
        for member in members:
            for other in neighbour[start[member] : start[member + 1]]:
                edges_into[other] += 1
        for member in members:
            edges_into[member] = -1

        # A member's edges inside count as far as its contacts outside are its own.
        inside = counted = 0.0
        for member in members:
            partners = own = 0
            for other in neighbour[start[member] : start[member + 1]]:
                partners += edges_into[other] < 0
                own += edges_into[other] == 1
            inside += partners
            counted += partners * own / max(start[member + 1] - start[member] - partners, 1)
        promise[place] = counted * counted / inside / len(members)

        for member in members:
            edges_into[member] = 0
            for other in neighbour[start[member] : start[member + 1]]:
                edges_into[other] = 0


def _refitted(matrix: csr_array, members: IntegerArray) -> IntegerArray:
    """The members with contacts outside, and whoever is closely tied to those.

    That drops a clique that hangs on one member. It also adds a member that the search missed,
    who would look like a contact that the others share.
    """
    rows = matrix[members]
    members = members[np.diff(rows.indptr) > np.diff(rows[:, members].indptr)]
    rows = matrix[members]
    contact, edges = np.unique_counts(rows.indices)
    by_chance = (matrix.indptr[contact + 1] - matrix.indptr[contact]) * (rows.nnz / matrix.nnz)
    close = contact[edges >= np.maximum(max(3, len(members) / 4), 5 * by_chance)]
    return np.union1d(members, close) if len(close) <= 3 * len(members) else members


def _without_fringe(inside: FloatArray, possible: FloatArray) -> tuple[IntegerArray, float]:
    """The places of the well-tied members, the best first, and their share of `possible` edges."""
    is_kept = np.ones(len(inside), bool)
    while (edges := inside @ is_kept * is_kept).any():
        share = edges / np.maximum(possible @ is_kept, 1)
        weakest = np.where(is_kept, share, np.inf).argmin()
        if edges[weakest] >= 2 and share[weakest] >= FRINGE * np.average(share, weights=edges):
            places = np.argsort(-share, kind="stable")[: is_kept.sum()]
            return places, float(edges.sum() / (is_kept @ possible @ is_kept))
        is_kept[weakest] = False
    return np.empty(0, np.int64), 0.0


def _evidence_of_strangers(matrix: csr_array, members: IntegerArray) -> float:
    """The logarithm of the odds that the members' outside edges are independent of each other.

    A pair's affinity is how often walks of two or three steps outside the set lead from one to
    the other, over how often they would by chance. In an ordinary circle, half of the pairs are
    taken to be related.
    """
    rows = matrix[members]
    contacts = np.setdiff1d(rows.indices, members)
    if len(contacts) < len(members):  # they keep to themselves, and have no other circles
        return 0.0
    outside = rows[:, contacts].astype(np.float64)
    degree = np.diff(outside.indptr).astype(np.float64)
    by_chance = np.triu(np.outer(degree, degree), 1) / matrix.nnz

    def evidence(walks: csr_array) -> float:
        affinity = walks.toarray()[by_chance > 0] / 2 / by_chance[by_chance > 0]
        return float(-np.log((1 + affinity) / 2).sum())

    contact_degree = matrix.indptr[contacts + 1] - matrix.indptr[contacts]
    steps = outside.multiply(1 / contact_degree).tocsr()
    two_steps = steps @ outside.T
    if evidence(two_steps) < LEAST_EVIDENCE:  # the costly longer walks could only lower it
        return 0.0
    stride = int(contact_degree.sum()) // MOST_WALKED + 1
    onward = stride * steps[:, ::stride] @ matrix[contacts[::stride]][:, contacts]
    return evidence(two_steps + onward @ steps.T)


def _described(
    graph: Graph, matrix: csr_array, ring: Ring, noun: Noun, is_striking: bool
) -> Finding:
    members, ids = ring.members, ids_of(graph, ring.members)
    who = f"{len(ids):,} {noun[1]}"
    if graph.sides:
        second = int(graph.sides.is_second[members].sum())
        who = " and ".join(map(_of_side, (len(ids) - second, second), graph.sides.names))
    kind = "block" if ring.is_block else "ring"
    rest = "have little else in common" if ring.is_block else "otherwise move in different circles"
    words = f"{who}, among them ", VertexRef(ids[0]), f", form a tight {kind}, though they {rest}."

    edges_into = np.bincount(matrix[members].indices, minlength=len(graph))
    edges_into[members] = 0
    shared = f"{(edges_into > 1).sum():,}" if (edges_into > 1).any() else "none"
    evidence = (
        f"They have {tightness(set_facts(graph, members))}. Of their "
        f"{np.count_nonzero(edges_into):,} other contacts, they share {shared}."
    )
    return Finding(kind, words, ids, (evidence,), is_striking)


def _of_side(count: int, column: str) -> str:
    """A side has only its column's name, which need not have a plural."""
    is_plain = column.isalpha() and column.islower() and not column.endswith(("s", "y", "h", "x"))
    return f"{count:,} {column}s" if is_plain else f"{count:,} of “{column}”"
