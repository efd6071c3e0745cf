"""A chosen vertex's own circle: the most cohesive set found that contains it."""

from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

import numpy as np

from explorer.core.arrays import FloatArray, IntegerArray
from explorer.core.errors import InputError
from explorer.core.graph import Graph
from explorer.core.kernels import kernel
from explorer.core.vertices import numbered_in, vertex_named
from explorer.dominant.cliques import NO_PARTNER, Clique, count_common, grow_clique, list_neighbours
from explorer.dominant.equilibrium import settle
from explorer.dominant.invasion import SearchState, initial_state
from explorer.dominant.matrix import Matrix, scratch_for
from explorer.dominant.validation import (
    Affinities,
    Settings,
    checked_affinities,
    checked_settings,
    default_alpha,
)
from explorer.progress import Progress

MOST_PARTNERS, PARTNER_WORK = 2000, 20_000_000  # limits on growing cliques
MOST_CLIQUES_EACH = 3  # a partner that is in so many cliques already is not tried
MOST_STARTS, START_ITERATIONS = 8, 600  # limits on running the dynamics from them
MOST_ATTEMPTS = 16  # after so many, every vertex outside the clique is left out


@dataclass(frozen=True, eq=False, repr=False)
class Circle:
    """`members` are in descending order of their `shares`.

    `dominant` says whether no vertex at all could invade. If not, the vertex was found in no
    dominant set of the whole graph, and this is one without those who would push it out.
    """

    vertex: int
    members: IntegerArray
    shares: FloatArray
    cohesiveness: float
    dominant: bool
    converged: bool

    def __repr__(self) -> str:
        return (
            f"<Circle of vertex {self.vertex}: {len(self.members):,} members, "
            f"cohesiveness {self.cohesiveness:.4g}{'' if self.converged else ', not converged'}>"
        )


def circle(
    graph_or_matrix: Any,
    vertex: int | str,
    dynamics: str = "infection",
    *,
    alpha: float | None = None,
    progress: Progress | None = None,
) -> Circle:
    """The most cohesive set found that contains `vertex`.

    Unlike peeling, this lets every vertex take part, so circles overlap. A vertex without
    neighbours is alone in its circle.

    Parameters
    ----------
    graph_or_matrix
        A Graph, a dense array or a SciPy sparse matrix. The diagonal is ignored.
    vertex
        Its id or name in a Graph, or its number in a matrix.
    dynamics
        "infection", "replicator" or "exponential".
    alpha
        The granularity, as in `dominant_sets`.
    progress
        Receives the stage of the work, and can cancel it.

    Examples
    --------
    >>> circle(Graph.from_edges([0, 0, 1, 2, 3], [1, 2, 2, 3, 4]), 2).members.tolist()
    [0, 1, 2]
    """
    progress = progress or Progress()
    progress.report("Finding a circle")
    affinities = checked_affinities(graph_or_matrix)
    alpha = default_alpha(affinities) if alpha is None else alpha
    settings = checked_settings(affinities, dynamics, alpha)
    number = _vertex_number(graph_or_matrix, vertex, affinities.vertex_count)
    found = _best_circle(affinities, settings, number, progress)
    return replace(found, members=numbered_in(affinities.ids, found.members))


def _best_circle(
    affinities: Affinities, settings: Settings, number: int, progress: Progress
) -> Circle:
    state = initial_state(affinities.vertex_count, progress.stop)
    cliques = _best_cliques(affinities, state, number)
    found: list[Circle] = []
    for insist in (False, True):
        iterations = 0
        for clique in cliques:
            known = any(np.isin(clique, other.members).all() for other in found)
            if iterations < START_ITERATIONS and not known:
                result, used = _settle_from(affinities.matrix, settings, state, clique, insist)
                progress.check()
                found += [result] if result else []
                iterations += used
        if found:
            return max(found, key=lambda result: np.float32(result.cohesiveness / settings.largest))
    return Circle(number, np.array([number]), np.ones(1), 0.0, not cliques, True)


def _vertex_number(source: Any, vertex: Any, count: int) -> int:
    if isinstance(source, Graph):
        return vertex_named(source, vertex)
    if isinstance(vertex, Integral) and 0 <= int(vertex) < count:
        return int(vertex)
    raise InputError(f"There is no vertex {vertex!r}. Give a row's number, below {count:,}.")


def _best_cliques(affinities: Affinities, state: SearchState, vertex: int) -> list[IntegerArray]:
    """Grow a clique with each of the vertex's strongest partners. The vertex comes first."""
    matrix, largest = affinities.matrix, affinities.largest
    neighbours, weight = matrix.row(vertex)
    _clique_of(matrix, largest, state, vertex, NO_PARTNER)
    partners = neighbours[np.lexsort((-state.common[neighbours], -weight))[:MOST_PARTNERS]]
    cliques, work, seen = {}, 0, np.zeros(affinities.vertex_count, np.int32)
    for partner in partners.tolist():
        if work < PARTNER_WORK and seen[partner] < MOST_CLIQUES_EACH:
            clique = _clique_of(matrix, largest, state, vertex, partner)
            members = state.members[: clique.size].copy()
            cliques[frozenset(members.tolist())] = (np.float32(clique.cohesiveness), members)
            seen[members] += 1
            work += clique.work + len(neighbours)
    ranked = sorted(cliques.values(), key=lambda clique: -clique[0])
    return [members for _, members in ranked[:MOST_STARTS]]


@kernel(_nrt=False)
def _clique_of(
    matrix: Matrix, largest: float, state: SearchState, seed: int, partner: int
) -> Clique:
    """A first call, with no partner, counts the common neighbours for the later ones."""
    count = list_neighbours(matrix, largest, state, seed)
    if partner == NO_PARTNER:
        count_common(matrix, state, count)
    return grow_clique(matrix, largest, state, state.common, seed, partner, count)


def _settle_from(
    matrix: Matrix, settings: Settings, state: SearchState, clique: IntegerArray, insist: bool
) -> tuple[Circle | None, int]:
    """The set that the clique evolves into, if it keeps the vertex, and the iterations used.

    With `insist`, a set that loses the vertex is tried again without the vertices that invaded it.
    If none did, it is tried without the clique's last member.
    """
    vertex, scratch, attempts, iterations = int(clique[0]), scratch_for(matrix), 0, 0
    state.remaining[:] = True
    while len(clique) > 1:
        state.members[: len(clique)], state.share[: len(clique)] = clique, 1 / len(clique)
        size, cohesiveness, used, converged = settle(matrix, settings, state, scratch, len(clique))
        iterations += used
        members, shares = state.members[:size], state.share[:size]
        if vertex in members:
            order = np.lexsort((members, -shares.astype(np.float32)))
            result = members[order], shares[order], cohesiveness, attempts == 0, converged
            return Circle(vertex, *result), iterations
        if not insist or state.stop[0]:
            break
        attempts += 1
        newcomers = np.setdiff1d(members, clique)
        if len(newcomers) == 0:
            clique, newcomers = clique[:-1], clique[-1:]
        state.remaining[newcomers] = False
        if attempts == MOST_ATTEMPTS:
            state.remaining[:] = False
            state.remaining[clique] = True
    return None, iterations
