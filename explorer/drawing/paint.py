"""The colour and size of everything, in a form that lets the browser follow the slider alone."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from explorer.core.arrays import BoolArray, FloatArray, IndexArray, IntegerArray
from explorer.core.memo import cached_property
from explorer.drawing.arrows import Arrows
from explorer.drawing.colourings import Colouring
from explorer.drawing.colours import CONTRASTS, NEUTRAL, PICKED_CONTRAST, Contrast, Palette
from explorer.drawing.picture import Picture, SingleArray

# In pixels, by the pixels per layout unit. Far out, hubs keep a size at which they can be seen.
TYPICAL_RADIUS = {0: 0.3, 1: 0.6, 4: 1.5, 16: 4.5, 30: 7, 60: 10}
LARGEST_RADIUS = {0: 3, 1: 6, 4: 10, 16: 18, 60: 26}
WIDEST_EDGE = {2: 1, 16: 5, 60: 7}


def at_scale(by_scale: Mapping[int, float], scale: float) -> float:
    return float(np.interp(scale, list(by_scale), list(by_scale.values())))


class Styles(NamedTuple):
    """The combinations of level and colour that occur. A pixel of the level map has one.

    Those behind a picked set come last, and else they go by level. So an edge, which is lit with
    its later end, has the higher style of its two ends.
    """

    is_behind: BoolArray
    level: IntegerArray
    entry: IntegerArray  # of the palette
    of_vertex: IndexArray
    of_crossing: IndexArray  # for each vertex, of its edges to another colour


@dataclass(frozen=True, eq=False)
class Paint:
    """How the vertices of one picture look. If there is a `foreground`, all others step back."""

    colouring: Colouring
    level: IndexArray
    sized_by: FloatArray
    foreground: BoolArray | None = None
    is_square: BoolArray | None = None  # the second side of a two-mode network
    arrows: Arrows | None = None
    all_ties: bool = False  # the weak edges are drawn like the others
    contrasts: tuple[Contrast, ...] = CONTRASTS

    @property
    def size(self) -> int:
        return len(self.level)

    @cached_property
    def palette(self) -> Palette:
        colouring = self.colouring
        contrasts = self.contrasts if self.foreground is None else (PICKED_CONTRAST,)
        colours = colouring.colours + [NEUTRAL] * (not colouring.follows_levels)
        return Palette.of(colours, colouring.merges, self.lit_share, contrasts)

    @cached_property
    def styles(self) -> Styles:
        entry, neutral = self.colouring.entry, len(self.colouring.colours)
        crossing = entry if self.colouring.follows_levels else np.full_like(entry, neutral)
        keys = self.level.astype(np.int64) << 32 | np.stack([entry, crossing])
        if self.foreground is not None:
            keys |= (~self.foreground).astype(np.int64) << 62
        style, kinds = pd.factorize(keys.ravel(), sort=True)
        level, entry = kinds >> 32 & (1 << 30) - 1, kinds & 0xFFFFFFFF
        return Styles(kinds >> 62 > 0, level, entry, *style.astype(np.int32).reshape(2, -1))

    @cached_property
    def lit_share(self) -> FloatArray:
        """For each level from 0, the share of the vertices that are lit at it."""
        return np.bincount(self.level).cumsum() / len(self.level)

    def edge_looks(self, picture: Picture) -> tuple[SingleArray, SingleArray]:
        """Each edge's opacity and heaviness, from 0 to 1."""
        count, heaviness = picture.graph.edge_count, picture.heaviness
        return (
            np.ones(count, np.float32) if self.all_ties else picture.opacity,
            np.zeros(count, np.float32) if heaviness is None else heaviness,
        )

    def picked_edges(self, picture: Picture) -> float:
        """How many edges the foreground has; infinite if there is none."""
        front, graph = self.foreground, picture.graph
        return np.inf if front is None else int((front[graph.u] & front[graph.v]).sum())

    def radii(self, scale: float) -> SingleArray:
        """In pixels. A disc's area follows its value, less steeply if the values range widely."""
        log_size = self._log_sizes
        typical, largest = at_scale(TYPICAL_RADIUS, scale), at_scale(LARGEST_RADIUS, scale)
        power = min(0.5, np.log(largest / typical) / max(log_size.max(), 1e-9))
        return np.maximum(np.exp(np.float32(power) * log_size), 0.7) * np.float32(typical)

    def widest_edge(self, scale: float) -> float:
        """The width of the heaviest edge, in pixels."""
        return at_scale(WIDEST_EDGE, scale)

    @cached_property
    def largest(self) -> IntegerArray:
        """The vertices with the largest discs, in that order."""
        return pd.Series(self.sized_by).nlargest(200).index.to_numpy()

    @cached_property
    def _log_sizes(self) -> SingleArray:
        return np.log(relative_sizes(self.sized_by))


def relative_sizes(values: FloatArray) -> SingleArray:
    """Positive multiples of a typical value. Negative values count from the least."""
    values = np.nan_to_num(values, posinf=0, neginf=0)
    values = values - min(values.min(), 0)
    typical = max(np.median(values[:: 1 + len(values) // 50_000]), values.max() / 400) or 1
    return np.maximum(values / typical, 0.01, dtype=np.float32)
