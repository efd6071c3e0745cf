"""Shortest paths that follow the direction of the rows, or the order of their times, or both."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import coo_array

from explorer.core.arrays import IntegerArray
from explorer.core.vertices import vertices_named
from explorer.links.contacts import arcs_from
from explorer.links.paths import LISTED, PairPaths, Paths, collect_paths, pair_search, walks
from explorer.progress import Progress
from explorer.temporal.direction import weight_each_way
from explorer.temporal.log import Log


class Steps(NamedTuple):
    """Rows as steps of a path, sorted by tail, head and tick. Rows of one time share a tick."""

    tail: IntegerArray
    head: IntegerArray
    tick: IntegerArray


def directed_paths(
    log: Log,
    ids: Any,
    *,
    in_time: bool = False,
    listed: int = LISTED,
    progress: Progress | None = None,
) -> Paths:
    """Find all paths with the fewest ties from each of the given vertices to each other.

    Parameters
    ----------
    log : Log
    ids
        Two to 100 vertices: ids, names, a mask or a result's members.
    in_time : bool
        Whether each step must be no earlier than the one before, so that something could have
        travelled along the path. The log then needs times, but no direction.
    listed, progress
        As for `explorer.shortest_paths`.

    Returns
    -------
    Paths

    Examples
    --------
    >>> import pandas as pd, explorer
    >>> rows = {"caller": ["a", "b"], "callee": ["b", "c"], "time": [2, 1]}
    >>> log = explorer.load_log(pd.DataFrame(rows))
    >>> directed_paths(log, ["a", "c"]).listed, directed_paths(log, ["a", "c"], in_time=True).listed
    ([['a', 'b', 'c']], [])
    """
    return directed_paths_among(log, vertices_named(log.graph, ids), in_time, listed, progress)


def directed_paths_among(
    log: Log,
    vertices: ArrayLike,
    in_time: bool = False,
    listed: int = LISTED,
    progress: Progress | None = None,
) -> Paths:
    """`directed_paths` for vertex numbers."""
    (log.require_times if in_time else log.require_direction)()
    search = partial(_search_in_time, log) if in_time else _search_along_arcs(log)
    return collect_paths(log.graph, vertices, search, True, listed, progress)


def _search_along_arcs(log: Log) -> Callable[[int, int], PairPaths]:
    graph, is_used = log.graph, np.concatenate(weight_each_way(log)) > 0
    tail, head = np.append(graph.u, graph.v)[is_used], np.append(graph.v, graph.u)[is_used]
    arcs = coo_array((is_used[is_used], (tail, head)), (graph.vertex_count,) * 2)
    forward, backward = (
        (matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32))
        for matrix in (arcs.tocsr(), arcs.tocsc())
    )
    return pair_search(forward, backward)


def _search_in_time(log: Log, source: int, target: int) -> PairPaths:
    """Count each path once, however many rows it has, by always taking the earliest row."""
    layers = []
    arrivals, ways = np.array([source << 32]), np.ones(1)  # each arrival is a vertex and a tick
    for tail, head, tick in _steps_towards(log, source, target):
        repeats = np.append(False, (tail[1:] == tail[:-1]) & (head[1:] == head[:-1]))
        earliest = np.where(repeats, np.roll(tick, 1) + 1, 0)
        first = arrivals.searchsorted(tail << 32 | earliest)
        end = arrivals.searchsorted(tail << 32 | tick, "right")
        total, taken = np.append(0, np.cumsum(ways)), end > first
        layers.append(Steps(tail[taken], head[taken], tick[taken]))
        arrivals, which = np.unique((head << 32 | tick)[taken], return_inverse=True)
        ways = np.bincount(which, (total[end] - total[first])[taken]).astype(np.float64)

    def following(node: tuple[int, int, int]) -> list[tuple[int, int, int]]:
        hops, vertex, now = node
        if hops == len(layers):
            return []
        tail, head, tick = layers[hops]
        onward = (tail == vertex) & (tick >= now)
        heads, first = np.unique(head[onward], return_index=True)
        ticks = tick[onward][first].tolist()
        return [(hops + 1, *step) for step in zip(heads.tolist(), ticks, strict=True)]

    none = np.empty(0, np.int64)
    tails = np.concatenate([none, *(layer.tail for layer in layers)])
    heads = np.concatenate([none, *(layer.head for layer in layers)])
    each = ([vertex for _, vertex, _ in walk] for walk in walks((0, source, 0), following))
    return PairPaths(tails, heads, ways.sum() if layers else 0.0, each)


def _steps_towards(log: Log, source: int, target: int) -> list[Steps]:
    """For each hop, the rows after which the target can still be reached in the hops left.

    The search runs backwards, and keeps the latest tick at which each vertex can be left.
    """
    start, position, contact = log.histories
    latest = np.full(log.graph.vertex_count, -1)
    latest[target] = len(log.time)
    improved, layers = np.array([target]), []
    while latest[source] < 0:
        if not len(improved):
            return []
        places = arcs_from(start, improved)
        head = np.repeat(improved, start[improved + 1] - start[improved])
        row, tail = position[places], contact[places].astype(np.int64)
        tick = log.ticks[row]
        usable = (tick <= latest[head]) & (tick > latest[tail])
        if log.records.directed:
            usable &= log.source[row] == tail
        layers.append(Steps(tail[usable], head[usable], tick[usable]))
        np.maximum.at(latest, tail[usable], tick[usable])
        improved = np.flatnonzero(np.bincount(tail[usable]))
    # Heads and ticks are in order already.
    orders = [np.argsort(layer.tail, kind="stable") for layer in layers]
    return [
        Steps(*(column[order] for column in layer))
        for layer, order in zip(layers, orders, strict=True)
    ][::-1]
