"""A view's picture with what the page draws over it, for a report, an image or a figure."""

from typing import NamedTuple

import numpy as np

from explorer.drawing.frame import Frame
from explorer.drawing.picture import Viewport
from explorer.drawing.scene import compose_scene
from explorer.viewmodel.frames import LegendEntry, drawing_of, legend_entries, map_of
from explorer.viewmodel.view import View

WIDTH, HEIGHT, MARGIN = 1100, 640, 36  # pixels
RING_GAP = 3
THEME = "light"


class Still(NamedTuple):
    """Places are in pixels of the viewport. Only the legend holds anything of the data's text."""

    viewport: Viewport
    frame: Frame
    rings: list[list[float]]  # centre and radius
    heads: list[tuple[list[float], str]]  # of the arrows: x and y of each corner, and the colour
    legend: list[LegendEntry]


def still_of(view: View, sharpness: float) -> Still:
    """`sharpness` is the level map's pixels per pixel of the viewport."""
    viewport, (picture, paint, picked, _) = _viewport(view), drawing_of(view)
    scene = compose_scene(picture, paint, viewport, picked, [])

    ringed = np.array(scene["vertices"]["number"], int)[scene["vertices"]["isRinged"]]
    radii = paint.radii(viewport.scale)[ringed] + RING_GAP
    rings = np.column_stack([viewport.project(picture.positions[ringed]), radii])

    heads = []
    if (drawn := scene["heads"]) and drawn["corners"]:
        corners = viewport.project(np.array(drawn["corners"])).reshape(-1, 6).round(1)
        styles = (np.array(drawn[name], int) for name in ("entry", "level", "isBehind"))
        colours = paint.palette.colours_at(view.state.level, THEME, *styles)
        heads = list(zip(corners.tolist(), colours.tolist(), strict=True))

    # Only the page rings those who join at the slider's level.
    legend = [entry for entry in legend_entries(view) if entry.shape != "ringed"]
    frame = map_of(view, viewport, sharpness)
    return Still(viewport, frame, rings.astype(float).round(1).tolist(), heads, legend)


def _viewport(view: View) -> Viewport:
    """What the view's camera saw, or else the whole picture."""
    left, top, right, bottom = view.state.camera or drawing_of(view).picture.bounds
    margin = 0 if view.state.camera else 2 * MARGIN
    scale = min((WIDTH - margin) / (right - left), (HEIGHT - margin) / (bottom - top))
    corner = (left + right - WIDTH / scale) / 2, (top + bottom - HEIGHT / scale) / 2
    return Viewport(*corner, scale, WIDTH, HEIGHT)
