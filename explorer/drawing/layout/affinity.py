"""How strongly each edge holds its ends together, given the chain and the regions."""

import numpy as np

from explorer.core.arrays import BoolArray, FloatArray, IndexArray
from explorer.core.graph import Graph
from explorer.drawing.layout.springs import Springs
from explorer.drawing.picture import SingleArray

HEAVIEST = 16  # times the median strength; a wider range would let light ends drift away
MOST_PROMINENT = 5
CORE_GRIP = 3.0
SAMPLED_VALUES, SAMPLED_CROSSINGS = 100_000, 500_000
FAINT = 2.0**-24


def weighted_springs(graph: Graph) -> Springs:
    start, neighbour, weight = graph.strength_adjacency
    return Springs(start, neighbour, _compressed(graph, weight))


def region_springs(graph: Graph, region: IndexArray, component: IndexArray) -> Springs:
    """The springs between regions, given each vertex's region and each region's component."""
    u, v = region[graph.u], region[graph.v]
    crossing = np.flatnonzero(u != v)
    sample = crossing[:: 1 + len(crossing) // SAMPLED_CROSSINGS]
    # Faint springs from each region to the next keep a component whole, whatever the sample lacks.
    first = np.flatnonzero(component[1:] == component[:-1])
    strength = np.append(_compressed(graph, graph.strength[sample]), np.full(len(first), FAINT))
    u, v = np.append(u[sample], first), np.append(v[sample], first + 1)
    start, neighbour, summed = Graph.from_edges(u, v, strength, vertices=len(component)).adjacency
    return Springs(start, neighbour, summed.astype(np.float32))


def _compressed(graph: Graph, strength: FloatArray) -> SingleArray:
    """Some of a graph's strengths, of any unit and range, pressed into 1/4 to 4."""
    median = _median(graph.strength)
    relative = np.clip(strength, median / HEAVIEST, median * HEAVIEST) / median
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


def _at_ends(springs: Springs, amount: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The amounts of each arc's tail and head."""
    return np.repeat(amount, np.diff(springs.start)), amount[springs.neighbour]


def affinities(
    springs: Springs,
    region: IndexArray,
    is_core: BoolArray,
    prominence: SingleArray,
    looseness: float,
) -> Springs:
    """In a component, loosen the springs between regions and tighten those of dense vertices."""
    in_one_region = np.equal(*_at_ends(springs, region))
    strength = springs.strength * np.where(in_one_region, np.float32(1), np.float32(looseness))
    springs = springs._replace(strength=strength)
    # Every vertex has about the same pull to share out, so that hubs do not draw in everything.
    share = (np.diff(springs.start) ** 0.15 / springs.volumes() / 2).astype(np.float32)
    strength *= np.add(*_at_ends(springs, share))
    strength *= np.minimum(*_at_ends(springs, prominence**0.8))
    in_one_core = np.logical_and(*_at_ends(springs, is_core)) & in_one_region
    strength[in_one_core] *= CORE_GRIP ** (1 - is_core.mean())
    return springs
