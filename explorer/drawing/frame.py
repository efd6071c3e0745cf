"""A frame: all that the browser needs to show one viewport at any level."""

import json
from typing import Any, NamedTuple

from explorer.drawing.labels import Names
from explorer.drawing.level_map import draw_level_map
from explorer.drawing.paint import Paint
from explorer.drawing.picture import Picture, Viewport
from explorer.drawing.scene import Emphasis, compose_scene


class Frame(NamedTuple):
    header: dict[str, Any]
    pixels: bytes

    def packed(self) -> bytes:
        """The length of the header's JSON in four bytes, that JSON, and the level map's pixels."""
        text = json.dumps(self.header).encode()
        text += b" " * (-len(text) % 4)  # typed arrays must start on a multiple of their size
        return len(text).to_bytes(4, "little") + text + self.pixels


def draw_frame(
    picture: Picture,
    paint: Paint,
    view: Viewport,
    emphasis: Emphasis,
    names: Names,
    map_ratio: float,
) -> Frame:
    """`map_ratio` is the number of map pixels per pixel of `view`; 0 leaves the map out."""
    frame = map_frame(picture, paint, view, map_ratio)
    frame.header["scene"] = compose_scene(picture, paint, view, emphasis, names)
    return frame


def map_frame(picture: Picture, paint: Paint, view: Viewport, map_ratio: float) -> Frame:
    """A frame that still lacks its scene."""
    inks = paint.colouring.inks._asdict() | {"hasForeground": paint.foreground is not None}
    header = {"inks": inks}
    if not map_ratio:
        return Frame(header, b"")
    device_view = view.in_device_pixels(map_ratio)
    level_map = draw_level_map(picture, paint, device_view, device_view.scale / view.scale)
    header["map"] = {
        "view": device_view._asdict(),
        "level": paint.tones.level[level_map.tones].tolist(),
        "ink": paint.tones.ink[level_map.tones].tolist(),
        "isBackground": paint.tones.is_background[level_map.tones].tolist(),
        "start": level_map.start.tolist(),
        "edgeStride": level_map.edge_stride,
    }
    return Frame(header, level_map.pixels.astype("<u4", copy=False).tobytes())
