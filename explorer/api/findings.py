"""`explorer.findings`: what is most worth a look in any input."""

from typing import Any

import pandas as pd

from explorer.api.inputs import as_graph_or_log
from explorer.case.nouns import VERTICES, noun_of
from explorer.progress import Progress
from explorer.results.analysis import analyze_with_communities
from explorer.temporal import Log


def findings(network: Any, /, *, progress: Progress | None = None) -> pd.DataFrame:
    """List the few things in a network that are most worth a look. They are leads, not proof.

    Parameters
    ----------
    network : Graph, Log, or what `explorer.load` takes
        A `Graph` has no times, so it gives no breaks and no replaced ids.
    progress : Progress, optional
        Is told of each stage, and can cancel the work.

    Returns
    -------
    DataFrame
        The most telling first: its `kind`, a `sentence`, the ids of its `members` as a list, and
        the `evidence` in words.

    Examples
    --------
    >>> import numpy as np
    >>> from explorer import Graph
    >>> u, v = np.triu_indices(6, 1)
    >>> findings(Graph.from_edges([*u, *u + 6, 0], [*v, *v + 6, 6]))["kind"][0]
    'division'
    """
    progress = progress or Progress()
    network = as_graph_or_log(network, progress)
    graph, log = (network.graph, network) if isinstance(network, Log) else (network, None)
    noun = noun_of(log.records) if log else VERTICES
    return analyze_with_communities(graph, progress).findings_table(log, noun, progress)
