"""The outline: what the page needs to follow the slider without asking the server."""

import numpy as np
import pandas as pd

from explorer.core.arrays import FloatArray, IntegerArray
from explorer.core.errors import InputError
from explorer.density import Chain
from explorer.viewmodel.view import View

LEAST_DIGITS, MOST_DIGITS = 4, 17
MOST_EVENTS, EVENT_PAUSE = 8, 2.2  # pauses are in seconds
PLAIN_SECONDS, LONGEST_PLAIN_PAUSE = 8.0, 0.6


def outline_of(view: View) -> dict[str, object]:
    """`Outline` in `assets/protocol.d.ts`."""
    levels = view.analysis.chain.levels
    density = levels["density"].to_numpy()
    return {name: levels[name].tolist() for name in ("vertices", "edges", "clusters")} | {
        "noun": view.noun,
        "density": density.tolist(),
        "digits": _digits(density).tolist(),
        "playTime": np.cumsum(_pauses(view)).round(3).tolist(),
    }


def _pauses(view: View) -> FloatArray:
    """The seconds for which Play shows each level: longer where a cluster or community begins."""
    analysis = view.analysis
    level, count = analysis.chain.level, analysis.chain.level_count
    primary = view.communities.primary[analysis.vertices]
    is_leading = (primary > 0) & (primary <= MOST_EVENTS)
    begins = pd.Series(level[is_leading]).groupby(primary[is_leading]).median().astype(int)
    changes = np.flatnonzero(np.diff(analysis.chain.levels["clusters"], prepend=0)) + 1
    events = pd.unique(np.concatenate([[1], begins, changes]))[:MOST_EVENTS]
    pauses = np.full(count, min(PLAIN_SECONDS / count, LONGEST_PLAIN_PAUSE))
    pauses[events - 1] = EVENT_PAUSE
    return pauses


def title_of(view: View) -> str:
    scopes = (view.title_of(scope.members) for scope in view.state.scopes[-1:])
    return " › ".join([view.case.name, *scopes])


def _digits(density: FloatArray) -> IntegerArray:
    """How many significant digits tell each level's density from those of its neighbours."""
    gap = -np.diff(density, prepend=np.inf, append=-np.inf)
    with np.errstate(divide="ignore", invalid="ignore"):
        needed = np.floor(np.log10(density)) - np.floor(np.log10(np.minimum(gap[:-1], gap[1:]))) + 1
    return np.clip(np.nan_to_num(needed, nan=0), LEAST_DIGITS, MOST_DIGITS).astype(np.int64)


def level_at_density(chain: Chain, least: float) -> int:
    """The level whose density is `least` when rounded, or else the last that is at least so dense.

    The rounding must keep as many digits as the page shows, or more.
    """
    density = chain.levels["density"].to_numpy()
    nearest, digits = int(np.abs(density - least).argmin()), _digits(density)
    roundings = (f"{density[nearest]:.{kept}g}" for kept in range(digits[nearest], MOST_DIGITS + 1))
    if least in map(float, roundings):
        return nearest + 1
    if least > density[0]:
        densest = f"{density[0]:.{max(digits[0], 6)}g}"
        raise InputError(f"No level is that dense. The densest has {densest}.")
    return chain.level_for_density(least)


def level_at_size(chain: Chain, most: float) -> int:
    if most < (smallest := chain.levels["vertices"].iloc[0]):
        raise InputError(f"No level is that small. The smallest has {smallest:,}.")
    return chain.level_for_size(int(most))
