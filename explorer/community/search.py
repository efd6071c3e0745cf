"""The search for sets that are far denser than chance."""

import numpy as np

from explorer.arrays import FloatArray, IndexArray
from explorer.community.modularity import Partitions
from explorer.community.sets import Sets
from explorer.graph import Graph
from explorer.progress import Progress


def search(
    graph: Graph, partitions: Partitions, progress: Progress
) -> tuple[Sets, FloatArray, IndexArray]:
    """The communities, best first, with their scores and parents."""
    label, ties = partitions.at(1), graph.edge_count
    sets = Sets.of_labels(label)
    sizes, volume = sets.sizes, sets.totals(np.diff(graph.adjacency.start))
    inside = np.bincount(label[graph.u][label[graph.u] == label[graph.v]], minlength=len(sizes))
    with np.errstate(all="ignore"):
        naming = sizes * (1 + np.log(graph.vertex_count / sizes))
        score = inside * np.log(4.0 * inside * ties / volume**2) - naming
    kept = np.argsort(-score, kind="stable")[: np.count_nonzero(score > 0)]
    return sets.take(kept), score[kept], np.zeros(len(kept), np.int32)
