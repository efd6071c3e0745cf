"""What the colours can mean: a cluster, a level, a set, a score or an attribute."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from explorer.core.arrays import FloatArray, IndexArray, IntegerArray
from explorer.density import Hierarchy
from explorer.drawing.colours import NEUTRAL, PALETTE, RAMP, Merge, plain_colours

SCORE_RAMP = [NEUTRAL, RAMP[5], RAMP[3], RAMP[1], RAMP[0]]


class Colouring(NamedTuple):
    """Each vertex has an `entry`: a place in `colours`, or after those in `merges`.

    An edge between two entries is neutral, unless it `follows_levels` and takes its later end's.
    """

    colours: list[str]
    entry: IntegerArray
    title: str
    legend: list[tuple[str, str]]  # a colour and what it means
    follows_levels: bool = False
    merges: tuple[Merge, ...] = ()

    def at(self, level: int, vertices: IntegerArray | slice = slice(None)) -> np.ndarray:
        """The pure colours of the vertices while the slider is at `level`."""
        plain = plain_colours(len(self.colours), self.merges, level)
        return np.array(self.colours)[plain][self.entry[vertices]]


def founder_colours(forest: Hierarchy) -> IntegerArray:
    """Each cluster's place in the palette: founders take turns in their order of birth."""
    is_founder = forest.founder == np.arange(len(forest.founder))
    return ((np.cumsum(is_founder) - 2) % len(PALETTE))[forest.founder]


def absorptions(forest: Hierarchy) -> tuple[IndexArray, IndexArray, IndexArray]:
    """The founders whose colour ends in a merge, ascending; its level; the founder that goes on."""
    lost = np.flatnonzero((forest.parent > 0) & (forest.founder[forest.parent] != forest.founder))
    lost = lost[np.argsort(forest.founder[lost])]
    merged = forest.parent[lost]
    return forest.founder[lost], forest.first_level[merged], forest.founder[merged]


def by_cluster(forest: Hierarchy) -> Colouring:
    founders, levels, heirs = absorptions(forest)
    entry = founder_colours(forest)
    own_colours = entry[founders].tolist()
    entry[founders] = len(PALETTE) + np.arange(len(founders))
    merges = tuple(map(Merge, own_colours, levels.tolist(), entry[heirs].tolist()))
    of_vertex = entry[forest.founder[forest.branch]]
    return Colouring(PALETTE, of_vertex, "cluster", [], follows_levels=True, merges=merges)


def by_level(level: IndexArray, level_count: int) -> Colouring:
    step = (np.arange(level_count) * len(RAMP)) // level_count
    legend = []
    for place in np.unique(step):
        first, last = np.flatnonzero(step == place)[[0, -1]] + 1
        legend.append((RAMP[place], f"{first}" if first == last else f"{first}–{last}"))
    return Colouring(RAMP, step[level - 1], "level", legend, follows_levels=True)


def by_set(labels: IntegerArray, title: str) -> Colouring:
    count = labels.max(initial=0)
    entry = np.where(labels > 0, (labels - 1) % len(PALETTE), len(PALETTE))
    names = [f"set {number}" for number in range(1, min(count, len(PALETTE)) + 1)]
    title += " (colours repeat)" if count > len(PALETTE) else ""
    return _by_category(PALETTE, entry, title, names, rest="in no set")


def by_pass_through(share: FloatArray) -> Colouring:
    """Those who keep or spend what they get stay grey, so that the conduits stand out."""
    colours = [NEUTRAL, PALETTE[1], PALETTE[4]]
    legend = list(zip(colours, ["under half", "50–80%", "80% or more"], strict=True))
    return Colouring(colours, np.digitize(share, [0.5, 0.8]), "passes straight through", legend)


def by_score(values: FloatArray, title: str) -> Colouring:
    """The ranges widen toward the top, since most vertices score little."""
    tops = values.max() * np.linspace(0, 1, len(SCORE_RAMP) + 1)[1:] ** 2
    entry = tops[:-1].searchsorted(values)
    legend = [(SCORE_RAMP[step], _up_to(tops[step])) for step in np.unique(entry)]
    return Colouring(SCORE_RAMP, entry, title, legend)


def by_attribute(values: pd.Series, everywhere: pd.Series) -> Colouring:
    """The commonest values get a colour each, and many distinct numbers get ranges.

    They are counted `everywhere`, so that a value has one colour in every part of the network.
    """
    if pd.api.types.is_numeric_dtype(everywhere) and everywhere.nunique() > len(PALETTE):
        numbers = values.to_numpy(float, na_value=np.nan)
        steps = np.linspace(0, 1, len(RAMP) + 1)[1:]
        tops = everywhere[np.isfinite(everywhere)].quantile(steps, "higher").unique()
        entry = np.where(np.isfinite(numbers), tops[:-1].searchsorted(numbers), len(RAMP))
        return _by_category(RAMP[::-1], entry, str(values.name), list(map(_up_to, tops)), "none")
    commonest = everywhere.value_counts().index[: len(PALETTE)]
    entry = commonest.get_indexer(values) % (len(PALETTE) + 1)
    return _by_category(PALETTE, entry, str(values.name), list(map(str, commonest)), "other")


def _up_to(value: float) -> str:
    return f"up to {value:,.0f}" if 1000 <= abs(value) < 1e15 else f"up to {value:.3g}"


def _by_category(
    colours: list[str], entry: IntegerArray, title: str, names: list[str], rest: str
) -> Colouring:
    """The entry after the `colours` is for the `rest`. The legend lists what occurs."""
    colours, name_of = [*colours, NEUTRAL], dict(enumerate(names)) | {len(colours): rest}
    legend = [
        (colours[each], name_of[each]) for each in np.flatnonzero(np.bincount(entry)).tolist()
    ]
    return Colouring(colours, entry, title, legend)
