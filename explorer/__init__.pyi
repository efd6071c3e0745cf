from .api.loading import load
from .api.logs import changes, load_log
from .app.notebook import show
from .community import Communities, communities
from .core.errors import InputError
from .core.graph import Account, Graph
from .core.lookup import find
from .density import Chain, Hierarchy, decompose, hierarchy
from .dominant import (
    Circle,
    ConvergenceWarning,
    DominantSets,
    LabelledPrototypes,
    PointClusters,
    PointGraph,
    Prototypes,
    ShareHistory,
    affinities,
    affinity_graph,
    centrality,
    circle,
    cluster_points,
    dominant_sets,
    point_graph,
    prototypes,
    select_prototypes,
    share_history,
)
from .export.saving import save
from .links import (
    Paths,
    betweenness,
    neighbourhood,
    shared_contacts,
    shortest_paths,
    similar_contacts,
)
from .progress import Cancelled, Progress
from .results import Analysis, analyze
from .temporal import (
    Changes,
    Comparison,
    Log,
    activity,
    compare,
    compare_periods,
    directed_paths,
    flows,
    tie_flows,
    window,
)

__version__: str
__all__ = [
    "Account",
    "Analysis",
    "Cancelled",
    "Chain",
    "Changes",
    "Circle",
    "Communities",
    "Comparison",
    "ConvergenceWarning",
    "DominantSets",
    "Graph",
    "Hierarchy",
    "InputError",
    "LabelledPrototypes",
    "Log",
    "Paths",
    "PointClusters",
    "PointGraph",
    "Progress",
    "Prototypes",
    "ShareHistory",
    "activity",
    "affinities",
    "affinity_graph",
    "analyze",
    "betweenness",
    "centrality",
    "changes",
    "circle",
    "cluster_points",
    "communities",
    "compare",
    "compare_periods",
    "decompose",
    "directed_paths",
    "dominant_sets",
    "find",
    "flows",
    "hierarchy",
    "load",
    "load_log",
    "neighbourhood",
    "point_graph",
    "prototypes",
    "save",
    "select_prototypes",
    "share_history",
    "shared_contacts",
    "shortest_paths",
    "show",
    "similar_contacts",
    "tie_flows",
    "window",
]
