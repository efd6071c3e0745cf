"""`explorer.vertex_scores`: all that is known of each vertex, in one table."""

import pandas as pd

from explorer.core.graph import Graph
from explorer.progress import Progress
from explorer.results import Scoring
from explorer.results.analysis import analyze_with_communities


def vertex_scores(
    graph: Graph,
    level: int | None = None,
    *,
    dynamics: str = "infection",
    alpha: float | None = None,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """Give every vertex's level, community and centrality, by id.

    Parameters
    ----------
    graph : Graph
    level : int, optional
        The level whose clusters are scored. By default the last, which holds every vertex.
    dynamics : {"infection", "replicator", "exponential"}
        How dominant sets are found.
    alpha : float, optional
        The granularity of the dominant sets, which grow with it.
    progress : Progress, optional
        Is told of each stage, and can cancel the work.

    Returns
    -------
    DataFrame
        Indexed by id, in the order of `graph.ids`: `level`, `load`, `group`, `cluster`,
        `centrality`, `dominant_set`, `share`, `community`, and then the attributes.

    Examples
    --------
    >>> vertex_scores(Graph.from_edges([0, 1], [1, 2]))["centrality"].round(2).to_dict()
    {'0': 0.72, '1': 1.0, '2': 0.72}
    """
    progress = progress or Progress()
    analysis = analyze_with_communities(graph, progress)
    scores = analysis.scores(level, Scoring(dynamics, alpha), progress)
    community = analysis.primary_communities(progress)
    return analysis.vertex_table(scores, community=community).set_index("id")
