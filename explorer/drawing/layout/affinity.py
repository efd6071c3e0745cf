"""How strongly each edge holds its ends together, given the chain and the regions."""

import numpy as np

from explorer.core.arrays import BoolArray, FloatArray, IndexArray
from explorer.core.graph import Graph
from explorer.drawing.layout.links import Links, SingleArray
from explorer.drawing.layout.style import Style

HEAVIEST = 16  # times the median weight; a wider range would let light ends drift away
MOST_PROMINENT = 5
CORE_GRIP = 3.0
SAMPLED_VALUES, SAMPLED_CROSSINGS = 100_000, 500_000
FAINT = 2.0**-24


def weighted_links(graph: Graph) -> Links:
    start, neighbour, weight = graph.adjacency
    return Links(start, neighbour, _strengths(graph, weight))


def region_links(graph: Graph, region: IndexArray, component: IndexArray) -> Links:
    """The links between regions, given each vertex's region and each region's component."""
    u, v = region[graph.u], region[graph.v]
    crossing = np.flatnonzero(u != v)
    sample = crossing[:: 1 + len(crossing) // SAMPLED_CROSSINGS]
    # Faint links from each region to the next keep a component whole, whatever the sample lacks.
    first = np.flatnonzero(component[1:] == component[:-1])
    strength = np.append(_strengths(graph, graph.weight[sample]), np.full(len(first), FAINT))
    u, v = np.append(u[sample], first), np.append(v[sample], first + 1)
    start, neighbour, summed = Graph.from_edges(u, v, strength, vertices=len(component)).adjacency
    return Links(start, neighbour, summed.astype(np.float32))


def _strengths(graph: Graph, weight: FloatArray) -> SingleArray:
    """Some of a graph's weights, of any unit and range, pressed into 1/4 to 4."""
    median = _median(graph.weight)
    relative = np.clip(weight, median / HEAVIEST, median * HEAVIEST) / median
    return np.sqrt(relative, dtype=np.float32)


def prominences(graph: Graph, level: IndexArray) -> SingleArray:
    """Each vertex's load as a multiple of the median load, from 1 to `MOST_PROMINENT`."""
    layer_size = np.bincount(level)
    edge_level = np.maximum(level[graph.u], level[graph.v])
    load = np.bincount(edge_level, graph.weight, len(layer_size))[level] / layer_size[level]
    median = _median(load[load > 0])
    return (np.clip(load, median, median * MOST_PROMINENT) / median).astype(np.float32)


def _median(values: FloatArray) -> float:
    return float(np.median(values[:: 1 + len(values) // SAMPLED_VALUES])) if len(values) else 1.0


def at_ends(links: Links, amount: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The amounts of each arc's tail and head."""
    return np.repeat(amount, np.diff(links.start)), amount[links.neighbour]


def loosened(links: Links, region: IndexArray, looseness: float) -> Links:
    """Weaken the links between regions."""
    factor = np.where(np.equal(*at_ends(links, region)), np.float32(1), np.float32(looseness))
    return links._replace(strength=links.strength * factor)


def affinities(
    links: Links, region: IndexArray, is_core: BoolArray, prominence: SingleArray, style: Style
) -> Links:
    """In a component, loosen the links between regions and tighten those of dense vertices."""
    links = loosened(links, region, style.looseness)
    strength = links.strength
    # Every vertex has about the same pull to share out, so that hubs do not draw in everything.
    share = (np.diff(links.start) ** 0.15 / links.volumes() / 2).astype(np.float32)
    strength *= np.add(*at_ends(links, share))
    strength *= np.minimum(*at_ends(links, prominence**0.8))
    in_one_core = np.logical_and(*at_ends(links, is_core)) & np.equal(*at_ends(links, region))
    strength[in_one_core] *= CORE_GRIP ** (1 - is_core.mean())
    return links
