"""The contacts of a set of vertices: all of them, the shared ones, and who has similar ones."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from explorer.core.arrays import IntegerArray
from explorer.core.errors import InputError
from explorer.core.graph import Graph
from explorer.core.lookup import vertex_table
from explorer.core.vertices import vertex_named, vertices_named


def shared_contacts(graph: Graph, ids: Any) -> pd.DataFrame:
    """Find the vertices that are tied to two or more of the given ones.

    Parameters
    ----------
    graph : Graph
    ids
        Ids, names, a mask or a result's members. One of them can be a contact of the others.

    Returns
    -------
    DataFrame
        For each contact its `id`, how many of the given vertices it is tied to (`ties`), the
        `weight` of those ties, and its number of `contacts` in all. Those with the most ties come
        first, and among them those with the fewest contacts, which are the least likely by chance.

    Examples
    --------
    >>> graph = Graph.from_edges([0, 1, 0], [2, 2, 3])
    >>> shared_contacts(graph, ["0", "1"])["id"].tolist()
    ['2']
    """
    return shared_by(graph, vertices_named(graph, ids))


def similar_contacts(graph: Graph, vertex_id: str | int) -> pd.DataFrame:
    """Rank the vertices by how much their contacts resemble those of one vertex.

    The similarity is Jaccard's: the contacts that both have, over those that either has.

    Parameters
    ----------
    graph : Graph
    vertex_id : str
        An id or a name.

    Returns
    -------
    DataFrame
        For all who share a contact with it: `id`, `similarity`, the number of `shared_contacts`
        and their own number of `contacts`, the most similar first.

    Examples
    --------
    >>> graph = Graph.from_edges([0, 0, 1, 1, 4], [2, 3, 2, 3, 3])
    >>> similar_contacts(graph, "0")[["id", "similarity"]].values.tolist()
    [['1', 1.0], ['4', 0.5]]
    """
    return most_similar_to(graph, vertex_named(graph, vertex_id))


def neighbourhood(graph: Graph, ids: Any, *, hops: int = 1) -> pd.DataFrame:
    """Find the given vertices and all that are within a few ties of them.

    Parameters
    ----------
    graph : Graph
    ids
        Ids, names, a mask or a result's members.
    hops : int
        1 reaches their contacts, 2 the contacts of those, and so on.

    Returns
    -------
    DataFrame
        The `id` of each vertex and its distance in `hops`, the nearest first.

    Examples
    --------
    >>> graph = Graph.from_edges([0, 1, 2], [1, 2, 3])
    >>> neighbourhood(graph, "0", hops=2)["id"].tolist()
    ['0', '1', '2']
    """
    return within_hops(graph, vertices_named(graph, ids), hops)


def contacts_of(graph: Graph, vertices: ArrayLike) -> pd.DataFrame:
    """All that are tied to any of the vertices, the most heavily tied first."""
    return _tied_to(graph, vertices, 1).sort_values("weight", ascending=False, kind="stable")


def shared_by(graph: Graph, vertices: ArrayLike) -> pd.DataFrame:
    """`shared_contacts` for vertex numbers."""
    return _tied_to(graph, vertices, 2).sort_values(["ties", "contacts"], ascending=[False, True])


def most_similar_to(graph: Graph, vertex: int) -> pd.DataFrame:
    """`similar_contacts` for a vertex number."""
    start, neighbour, _ = graph.adjacency
    own = neighbour[start[vertex] : start[vertex + 1]]
    shared = np.bincount(neighbour[arcs_from(start, own)], minlength=graph.vertex_count)
    shared[vertex] = 0
    others = np.flatnonzero(shared)
    shared, contacts = shared[others], np.diff(start)[others]
    similarity = shared / (contacts + len(own) - shared)
    table = vertex_table(
        graph, others, similarity=similarity, shared_contacts=shared, contacts=contacts
    )
    return table.sort_values(["similarity", "shared_contacts"], ascending=False)


def within_hops(graph: Graph, vertices: ArrayLike, hops: int = 1) -> pd.DataFrame:
    """`neighbourhood` for vertex numbers."""
    if hops < 0:
        raise InputError(f"hops must be 0 or more, not {hops}.")
    start, neighbour, _ = graph.adjacency
    layers = [np.unique(np.asarray(vertices, np.int64))]
    is_reached = np.zeros(graph.vertex_count, bool)
    while len(layers) <= hops and len(layers[-1]):
        is_reached[layers[-1]] = True
        heads = neighbour[arcs_from(start, layers[-1])]
        layers.append(np.sort(pd.unique(heads[~is_reached[heads]])))
    distance = np.repeat(np.arange(len(layers)), [len(layer) for layer in layers])
    return vertex_table(graph, np.concatenate(layers), hops=distance)


def arcs_from(start: IntegerArray, vertices: np.ndarray) -> IntegerArray:
    """The positions in a CSR array of all arcs that leave the vertices."""
    degree = start[vertices + 1] - start[vertices]
    earlier = np.cumsum(degree) - degree  # for each vertex, the arcs of those before it
    return np.repeat(start[vertices] - earlier, degree) + np.arange(degree.sum())


def _tied_to(graph: Graph, vertices: ArrayLike, least_edges: int) -> pd.DataFrame:
    start, neighbour, weight = graph.adjacency
    arcs = arcs_from(start, np.unique(np.asarray(vertices, np.int64)))
    ties = np.bincount(neighbour[arcs])
    tied = np.flatnonzero(ties >= least_edges)
    total = np.bincount(neighbour[arcs], weight[arcs])[tied]
    return vertex_table(graph, tied, ties=ties[tied], weight=total, contacts=np.diff(start)[tied])
