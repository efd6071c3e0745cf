"""A frame: all that the browser needs to show one viewport at any level."""

from typing import Any, NamedTuple

import msgspec
import numpy as np

from explorer.drawing.colours import THEMES, Palette, channels
from explorer.drawing.level_map import draw_level_map
from explorer.drawing.paint import Paint
from explorer.drawing.picture import Picture, Viewport


class Frame(NamedTuple):
    """The header is `Frame` in `assets/protocol.d.ts`."""

    header: dict[str, Any]
    pixels: bytes

    def packed(self) -> bytes:
        """The length of the header's JSON in four bytes, that JSON, and the level map's pixels."""
        text = msgspec.json.encode(self.header)
        text += b" " * (-len(text) % 4)  # typed arrays must start on a multiple of their size
        return len(text).to_bytes(4, "little") + text + self.pixels

    def image(self, level: int, theme: str) -> np.ndarray:
        """Red, green and blue of each pixel of the level map, as the page shows it at `level`."""
        level_map, palette = self.header["map"], Palette(*self.header["palette"].values())
        styles = (np.array(level_map[name], int) for name in ("entry", "level", "isBehind"))
        colours, of_style = np.unique(
            palette.colours_at(level, theme, *styles), return_inverse=True
        )
        table = np.array([channels(colour) for colour in colours]).reshape(-1, 3)
        colour = table[of_style.repeat(np.diff(level_map["start"]))]
        pixels, stage = np.frombuffer(self.pixels, "<u4"), channels(THEMES[theme].stage)
        image = np.full(
            (level_map["view"]["height"], level_map["view"]["width"], 3), stage, np.uint8
        )
        shade = (pixels & 255)[:, None] / 255
        image.reshape(-1, 3)[pixels >> 8] = (stage + (colour - stage) * shade).round()
        return image


def map_frame(picture: Picture, paint: Paint, view: Viewport, map_ratio: float) -> Frame:
    """A frame without a scene. `map_ratio` is its pixels per pixel of `view`; 0 for no map."""
    shades, first_levels, merges = paint.palette
    header: dict[str, Any] = {
        "palette": {"shades": shades, "firstLevels": first_levels, "merges": merges}
    }
    if not map_ratio:
        return Frame(header, b"")
    device_view, styles = view.in_device_pixels(map_ratio), paint.styles
    level_map = draw_level_map(picture, paint, device_view, device_view.scale / view.scale)
    header["map"] = {
        "view": device_view._asdict(),
        "level": styles.level[level_map.styles].tolist(),
        "entry": styles.entry[level_map.styles].tolist(),
        "isBehind": styles.is_behind[level_map.styles].tolist(),
        "start": level_map.start.tolist(),
        "note": _sampling_note(level_map.drawn_share),
    }
    return Frame(header, level_map.pixels.astype("<u4", copy=False).tobytes())


def _sampling_note(share: float) -> str:
    if share == 1:
        return ""
    return f"ties: a sample of {np.clip(share, 0.01, 0.99):.0%}"
