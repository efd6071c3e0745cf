"""A report's pictures. Each is a level map, which holds no id, and labels for the named."""

import base64
import gzip
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from explorer.core.lookup import positions_in
from explorer.drawing.frame import map_frame
from explorer.drawing.labels import place_labels
from explorer.drawing.picture import Viewport
from explorer.export.report.naming import DiscreetView
from explorer.viewmodel.frames import ATTRIBUTE, paint_of
from explorer.viewmodel.listing import Row
from explorer.viewmodel.view import View

WIDTH, HEIGHT, MARGIN = 1100, 640, 36
TEXT_SCALES = {"wide": 1.25, "narrow": 2.7}  # `report.css` shows one of the two sets of labels
SURE_LABELS = 5


def picture_of(view: DiscreetView, in_line: list[str], sharpness: float) -> dict[str, Any]:
    """`in_line` are the ids that may get a label, the most wanted first."""
    if _colour_identifies(view):
        view = view.with_state(view.state.changed(colour="community"))
    viewport, paint = _viewport(view), replace(paint_of(view), arrows=None)  # only a scene has them
    frame, colouring = map_frame(view.picture, paint, viewport, sharpness), paint.colouring
    sides = view.analysis.graph.sides
    return {
        "frame": base64.b64encode(gzip.compress(frame.packed(), 4, mtime=0)).decode(),
        "level": view.state.level,
        "labels": {
            size: _labels(view, viewport, in_line, zoom) for size, zoom in TEXT_SCALES.items()
        },
        "sides": sides and [view.redacted(name) for name in sides.names],
        "key": view.redacted(colouring.title),
        "legend": [(colour, view.redacted(text)) for colour, text in colouring.legend],
    }


def _colour_identifies(view: View) -> bool:
    """The legend of an attribute such as an address would name people."""
    values = view.analysis.graph.attributes.get(view.state.colour.removeprefix(ATTRIBUTE))
    is_text = values is not None and not pd.api.types.is_numeric_dtype(values)
    return is_text and view.state.colour.startswith(ATTRIBUTE) and values.dropna().is_unique


def _viewport(view: View) -> Viewport:
    left, top, right, bottom = view.state.camera or view.picture.bounds
    margin = 0 if view.state.camera else 2 * MARGIN
    scale = min((WIDTH - margin) / (right - left), (HEIGHT - margin) / (bottom - top))
    corner = (left + right - WIDTH / scale) / 2, (top + bottom - HEIGHT / scale) / 2
    return Viewport(*corner, scale, WIDTH, HEIGHT)


def _labels(view: View, viewport: Viewport, in_line: list[str], zoom: float) -> list[Row]:
    """Each label's text and level, and its centre in percent of the picture."""
    picture, paint = view.picture, paint_of(view)
    smaller = Viewport(viewport.left, viewport.top, *(length / zoom for length in viewport[2:]))
    points = smaller.project(picture.positions)
    vertices = positions_in(picture.graph.ids, in_line)
    vertices = vertices[vertices >= 0]
    is_front = True if paint.foreground is None else paint.foreground[vertices]
    vertices = vertices[smaller.contains(points[vertices]) & is_front]
    size = paint.diameter * smaller.scale
    placed = place_labels(picture, vertices, SURE_LABELS, points, size, smaller, view.names)
    rows = []
    for vertex, label in placed.items():
        centre = points[vertex] + smaller.scale * np.array(label.offset)
        x, y = (100 * centre / (smaller.width, smaller.height)).round(2)
        rows.append({"text": label.text, "level": picture.level[vertex], "x": x, "y": y})
    return rows
