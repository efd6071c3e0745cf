"""The colour and size of every vertex, in a form that lets the browser follow the slider alone."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from explorer.core.arrays import BoolArray, FloatArray, IndexArray, IntegerArray
from explorer.core.memo import cached_property
from explorer.density import Hierarchy
from explorer.drawing.arrows import Arrows

# After Okabe and Ito, evened out in lightness so that one palette serves both themes.
PALETTE = ["#f0a01e", "#46aaeb", "#14b284", "#dc7db4", "#e8602c", "#8c82f5", "#b4b428"]
RAMP = ["#f0b414", "#f58c28", "#eb6450", "#d24b82", "#aa50be", "#7864dc", "#4682dc"]
NEUTRAL = "#8c96a8"


class Inks(NamedTuple):
    """Ink i shows `colour[i]` below level `until[i]`, and then whatever ink `heir[i]` shows.

    An `until` of 0 means for good. An heir always comes before the inks that pass to it. If the
    table `tints`, what the slider has not reached keeps a trace of its colour.
    """

    colour: list[str]
    until: list[int]
    heir: list[int]
    tints: bool = False

    @classmethod
    def lasting(cls, colours: list[str]) -> "Inks":
        return cls(colours, [0] * len(colours), [0] * len(colours))


class Colouring(NamedTuple):
    inks: Inks
    ink: IntegerArray
    edge_ink: IntegerArray  # for the edges of which a vertex is the later end
    title: str
    legend: list[tuple[str, str]]


class Tones(NamedTuple):
    """All that a pixel needs to know. Those in the background come last, and else go by level."""

    is_background: BoolArray
    level: IntegerArray
    ink: IntegerArray
    of_vertex: IndexArray
    of_edge: IndexArray


@dataclass(frozen=True, eq=False)
class Paint:
    """A colouring and diameters for the vertices of one picture.

    If there is a `foreground`, all other vertices step back.
    """

    colouring: Colouring
    level: IndexArray
    diameter: FloatArray
    foreground: BoolArray | None = None
    is_square: BoolArray | None = None  # the second side of a two-mode network
    arrows: Arrows | None = None

    @property
    def size(self) -> int:
        return len(self.level)

    @cached_property
    def tones(self) -> Tones:
        inks = np.stack([self.colouring.ink, self.colouring.edge_ink])
        keys = self.level.astype(np.int64) << 32 | inks
        if self.foreground is not None:
            keys |= (~self.foreground).astype(np.int64) << 62
        tone, kinds = pd.factorize(keys.ravel(), sort=True)
        of_vertex, of_edge = tone.astype(np.int32).reshape(2, -1)
        level, ink = kinds >> 32 & (1 << 30) - 1, kinds & 0xFFFFFFFF
        return Tones(kinds >> 62 > 0, level, ink, of_vertex, of_edge)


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
    founders, until, heirs = absorptions(forest)
    ink = founder_colours(forest)
    colours = [PALETTE[place] for place in ink[founders]]
    ink[founders] = len(PALETTE) + np.arange(len(founders))
    lasting = Inks.lasting(PALETTE)
    inks = Inks(
        PALETTE + colours, lasting.until + until.tolist(), lasting.heir + ink[heirs].tolist()
    )
    of_vertex = ink[forest.founder[forest.branch]]
    return Colouring(inks, of_vertex, of_vertex, "A colour for each cluster", [])


def by_level(level: IndexArray, level_count: int) -> Colouring:
    step = (np.arange(level_count) * len(RAMP)) // level_count
    legend = []
    for place in np.unique(step):
        first, last = np.flatnonzero(step == place)[[0, -1]] + 1
        legend.append((RAMP[place], f"{first}" if first == last else f"{first}–{last}"))
    return Colouring(Inks.lasting(RAMP), step[level - 1], step[level - 1], "Level", legend)


def by_set(labels: IntegerArray, title: str) -> Colouring:
    ink = np.where(labels > 0, (labels - 1) % len(PALETTE), len(PALETTE))
    legend = [(colour, f"set {n}") for n, colour in enumerate(PALETTE[: labels.max(initial=0)], 1)]
    title += ", colours repeat" if labels.max(initial=0) > len(PALETTE) else ""
    return _on_neutral_edges(PALETTE, ink, title, legend, rest="in no set")


def by_pass_through(share: FloatArray) -> Colouring:
    """Those who keep or spend what they get stay grey, so that the conduits stand out."""
    colours, ink = [NEUTRAL, PALETTE[1], PALETTE[4]], np.digitize(share, [0.5, 0.8])
    legend = list(zip(colours, ["under half", "50–80%", "80% or more"], strict=True))
    inks = Inks.lasting(colours)._replace(tints=True)
    return Colouring(inks, ink, ink, "Passes straight through", legend)


def by_attribute(values: pd.Series) -> Colouring:
    """The commonest values get a colour each; many distinct numbers get ranges."""
    if pd.api.types.is_numeric_dtype(values) and values.nunique() > len(PALETTE):
        ranges = pd.qcut(values.where(np.isfinite(values)), len(RAMP), duplicates="drop")
        ink = ranges.cat.codes.to_numpy(np.int64) % (len(RAMP) + 1)
        names = [f"up to {part.right:.4g}" for part in ranges.cat.categories]
        colours, rest = RAMP[::-1], "none"
    else:
        commonest = values.value_counts().index[: len(PALETTE)]
        ink = commonest.get_indexer(values) % (len(PALETTE) + 1)
        colours, names, rest = PALETTE, [str(value) for value in commonest], "other"
    legend = list(zip(colours, names, strict=False))
    return _on_neutral_edges(colours, ink, str(values.name), legend, rest)


def _on_neutral_edges(
    colours: list[str], ink: IntegerArray, title: str, legend: list[tuple[str, str]], rest: str
) -> Colouring:
    """An edge may join two categories, so it takes neither's colour."""
    if (ink == len(colours)).any():
        legend = [*legend, (NEUTRAL, rest)]
    inks = Inks.lasting([*colours, NEUTRAL])
    return Colouring(inks, ink, np.full(len(ink), len(colours)), title, legend)


def diameters(values: FloatArray) -> FloatArray:
    """Discs that grow with `values` and stay under 1, the least distance between vertices."""
    values = np.nan_to_num(values)
    return 0.5 + 0.45 * np.sqrt(values / (values.max(initial=0) or 1))
