"""Dominant sets of graphs, affinity matrices and points, and the centrality they lead to."""

from explorer.dominant.centralities import centrality
from explorer.dominant.circles import Circle, circle
from explorer.dominant.clustering import PointClusters, cluster_points
from explorer.dominant.granularity import PointGraph, point_graph
from explorer.dominant.history import ShareHistory, share_history
from explorer.dominant.points import affinities, affinity_graph
from explorer.dominant.prototypes import (
    LabelledPrototypes,
    Prototypes,
    prototypes,
    select_prototypes,
)
from explorer.dominant.sets import ConvergenceWarning, DominantSets, dominant_sets
from explorer.dominant.validation import DYNAMICS

__all__ = [
    "DYNAMICS",
    "Circle",
    "ConvergenceWarning",
    "DominantSets",
    "LabelledPrototypes",
    "PointClusters",
    "PointGraph",
    "Prototypes",
    "ShareHistory",
    "affinities",
    "affinity_graph",
    "centrality",
    "circle",
    "cluster_points",
    "dominant_sets",
    "point_graph",
    "prototypes",
    "select_prototypes",
    "share_history",
]
