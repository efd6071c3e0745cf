"""How strongly each edge holds its ends together, given the chain and the regions."""

import numpy as np

from explorer.arrays import BoolArray, FloatArray, IndexArray
from explorer.community.modularity import Links, SingleArray
from explorer.drawing.layout.style import Style
from explorer.graph import Graph

HEAVIEST = 16  # times the median weight; a wider range would let light ends drift away
MOST_PROMINENT = 5
CORE_GRIP = 3.0
SAMPLED_VALUES = 100_000


def weighted_links(graph: Graph) -> Links:
    """The graph's edges, with weights of any unit and range pressed into 1/4 to 4."""
    start, neighbour, weight = graph.adjacency
    strength = np.empty(len(weight), np.float32)
    with np.errstate(over="ignore"):
        np.divide(weight, _median(graph.weight), out=strength, casting="same_kind")
    np.sqrt(strength.clip(1 / HEAVIEST, HEAVIEST, out=strength), out=strength)
    return Links(start, neighbour, strength)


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
