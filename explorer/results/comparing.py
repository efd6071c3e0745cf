"""What a filter did to the highlighted subgraph."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from explorer.core.lookup import positions_in
from explorer.results.analysis import Analysis


class Change(NamedTuple):
    """The ids of those who entered and left, the densest first."""

    level: int
    entered: pd.Index
    left: pd.Index


def compare(before: Analysis, level: int, after: Analysis, by: str) -> Change:
    """Go to the level of `after` that is nearest in `by`, which is "density" or "vertices".

    Whoever was looking at everybody goes on doing so.
    """
    distance = (after.chain.levels[by] - before.chain.levels[by].iloc[level - 1]).abs()
    is_last = level == before.chain.level_count
    nearest = after.chain.level_count if is_last else int(distance.argmin()) + 1
    was_in = np.flatnonzero(before.chain.level <= level)
    same_ids = before.graph.ids.equals(after.graph.ids)
    now = was_in if same_ids else positions_in(after.graph.ids, before.graph.ids[was_in])
    is_in = after.chain.level <= nearest
    has_left = (now < 0) | ~is_in[now]
    is_in[now[now >= 0]] = False
    return Change(nearest, _ids(after, np.flatnonzero(is_in)), _ids(before, was_in[has_left]))


def _ids(analysis: Analysis, vertices: np.ndarray) -> pd.Index:
    return analysis.graph.ids[vertices[np.argsort(analysis.chain.level[vertices], kind="stable")]]
