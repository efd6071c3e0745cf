"""The picture's colours, and how they change with the slider and the theme."""

import re
from functools import cache
from typing import NamedTuple

import numpy as np

from explorer.core.arrays import BoolArray, FloatArray, IntegerArray
from explorer.core.resources import ASSETS

# After Okabe and Ito, evened out in lightness so that one palette serves both themes.
PALETTE = ["#f0a01e", "#46aaeb", "#14b284", "#dc7db4", "#e8602c", "#8c82f5", "#b4b428"]
RAMP = ["#f0b414", "#f58c28", "#eb6450", "#d24b82", "#aa50be", "#7864dc", "#4682dc"]
NEUTRAL = "#8c96a8"


class Theme(NamedTuple):
    stage: str
    text: str
    muted: str


def _read_themes() -> dict[str, Theme]:
    sheet = (ASSETS / "theme.css").read_text()
    dark, light = zip(
        *(re.findall(rf"--{name}: (#\w+)", sheet) for name in Theme._fields), strict=True
    )
    return {"dark": Theme(*dark), "light": Theme(*light)}


THEMES = _read_themes()


class Contrast(NamedTuple):
    """How what the slider has reached is told from the rest.

    While little is lit, the rest must stay readable, so the lit part moves toward the colour of
    text. Once much is lit, it has its pure colour, and the rest fades.
    """

    from_share: float  # of the vertices, lit
    lit_toward_text: float
    colour_left_unlit: float


CONTRASTS = (
    Contrast(0, 0.45, 0.74),
    Contrast(0.06, 0.32, 0.64),
    Contrast(0.15, 0.16, 0.52),
    Contrast(0.3, 0, 0.4),
)
PICKED_CONTRAST = Contrast(0, 0.1, 0.85)
LIT_BEHIND, UNLIT_BEHIND = 0.34, 0.2  # the colour that is left behind a picked set


class Merge(NamedTuple):
    """An entry that shows `colour` below `level`, and then whatever the entry `heir` shows."""

    colour: int
    level: int
    heir: int


class Palette(NamedTuple):
    """All colours of a picture at every level: `Palette` in `assets/protocol.d.ts`.

    The first entries are the plain colours, and the `merges` follow.
    """

    shades: dict[str, list[list[list[str]]]]  # by theme, contrast, state and plain colour
    first_levels: list[int]  # of each contrast
    merges: tuple[Merge, ...]

    @classmethod
    def of(
        cls,
        colours: list[str],
        merges: tuple[Merge, ...],
        lit_share: FloatArray,
        contrasts: tuple[Contrast, ...],
    ) -> "Palette":
        """The first of the `contrasts` holds from the start, whatever its share."""
        first_levels = [0, *lit_share.searchsorted([c.from_share for c in contrasts[1:]]).tolist()]
        shades = {
            name: [_shades(tuple(colours), each, theme) for each in contrasts]
            for name, theme in THEMES.items()
        }
        return cls(shades, first_levels, merges)

    def colours_at(
        self,
        slider: int,
        theme: str,
        entry: IntegerArray,
        level: IntegerArray,
        is_behind: BoolArray,
    ) -> np.ndarray:
        """The colour of each of some things, as `assets/colours.js` looks it up."""
        contrast = np.searchsorted(self.first_levels, slider, side="right") - 1
        shades = np.array(self.shades[theme][contrast])
        plain = plain_colours(shades.shape[1], self.merges, slider)
        return shades[2 * is_behind + (level > slider), plain[entry]]


def plain_colours(count: int, merges: tuple[Merge, ...], slider: int) -> IntegerArray:
    """Which of `count` plain colours each entry shows. An heir comes before what passes to it."""
    plain = list(range(count))
    for colour, level, heir in merges:
        plain.append(plain[heir] if level <= slider else colour)
    return np.array(plain)


@cache
def _shades(colours: tuple[str, ...], contrast: Contrast, theme: Theme) -> list[list[str]]:
    """The colours when lit and unlit, and both again behind a picked set."""
    _, toward_text, unlit = contrast
    if theme == THEMES["light"]:  # darkened colours turn muddy, so the rest pales a little more
        toward_text, unlit = 0.65 * toward_text, unlit - 0.1 * toward_text
    shares = unlit, LIT_BEHIND, UNLIT_BEHIND
    lit = [mix(colour, theme.text, toward_text) for colour in colours]
    return [lit, *([mix(theme.stage, colour, share) for colour in colours] for share in shares)]


def channels(colour: str) -> np.ndarray:
    """Red, green and blue of "#rrggbb"."""
    return np.array(list(bytes.fromhex(colour[1:])))


def mix(colour: str, other: str, share: float) -> str:
    mixed = (1 - share) * channels(colour) + share * channels(other)
    return "#" + mixed.round().astype(np.uint8).tobytes().hex()
