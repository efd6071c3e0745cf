"""The outline: what the page needs to follow the slider without asking the server."""

import numpy as np

from explorer.arrays import FloatArray, IntegerArray
from explorer.density import Chain
from explorer.errors import InputError
from explorer.viewing.listing import filter_list
from explorer.viewing.view import View

LEAST_DIGITS, MOST_DIGITS = 4, 17


def outline_of(view: View) -> dict[str, object]:
    """`Outline` in `assets/protocol.d.ts`."""
    levels = view.analysis.chain.levels
    density = levels["density"].to_numpy()
    return {
        "title": title_of(view),
        "filters": [text for text, _ in filter_list(view)],
        "noun": view.noun,
        "bounds": view.picture.bounds,
        "levels": {name: levels[name].tolist() for name in ("vertices", "edges", "clusters")}
        | {"density": density.tolist(), "digits": _digits(density).tolist()},
    }


def title_of(view: View) -> str:
    scopes = (view.title_of(scope.members) for scope in view.state.scopes[-1:])
    return " › ".join([view.case.source.name, *scopes])


def _digits(density: FloatArray) -> IntegerArray:
    """How many significant digits tell each level's density from those of its neighbours."""
    gap = -np.diff(density, prepend=np.inf, append=-np.inf)
    with np.errstate(divide="ignore", invalid="ignore"):
        needed = np.floor(np.log10(density)) - np.floor(np.log10(np.minimum(gap[:-1], gap[1:]))) + 1
    return np.clip(np.nan_to_num(needed, nan=0), LEAST_DIGITS, MOST_DIGITS).astype(np.int64)


def level_at_density(chain: Chain, least: float) -> int:
    """The level whose density is shown as `least`, or else the last that is at least so dense."""
    density = chain.levels["density"].to_numpy()
    nearest = int(np.abs(density - least).argmin())
    shown = np.format_float_scientific(density[nearest], _digits(density)[nearest] - 1, False)
    if abs(float(shown) - least) <= 1e-15 * least or round(density[nearest]) == least >= 1000:
        return nearest + 1
    if least > density[0]:
        raise InputError(f"No level is that dense. The densest has {density[0]:.6g}.")
    return chain.level_for_density(least)


def level_at_size(chain: Chain, most: float) -> int:
    if most < (smallest := chain.levels["vertices"].iloc[0]):
        raise InputError(f"No level is that small. The smallest has {smallest:,}.")
    return chain.level_for_size(int(most))
