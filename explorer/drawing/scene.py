"""The scene: the few elements that Cytoscape holds above the level map."""

from typing import Any

import numpy as np
import pandas as pd

from explorer.core.arrays import FloatArray, IntegerArray
from explorer.drawing.labels import Label
from explorer.drawing.paint import Paint
from explorer.drawing.picture import Picture, Positions, Viewport

WHOLE_ELEMENTS = 1600  # a graph of no more vertices and edges is in the scene whole
MOST_VERTICES = 400
FEW_PICKED = 16  # so few are ringed, and get their labels at any cost


def compose_scene(
    picture: Picture, paint: Paint, view: Viewport, picked: IntegerArray, labels: list[Label]
) -> dict[str, Any]:
    """Choose the elements for `view`: `SceneData` in `assets/protocol.d.ts`."""
    graph, styles, points = picture.graph, paint.styles, view.project(picture.positions)
    label_of = {label.vertex: label for label in labels if label.vertex is not None}
    ringed = picked if len(picked) <= FEW_PICKED else picked[:0]
    is_whole = graph.vertex_count + graph.edge_count <= WHOLE_ELEMENTS
    vertices, edges = picture.by_importance, np.arange(graph.edge_count if is_whole else 0)
    if not is_whole:
        sure = np.append(ringed, list(label_of)).astype(np.int64)
        vertices = pd.unique(np.append(sure, _spread(visible(picture, paint, view), points)))

    def in_units(x: float, y: float) -> tuple[float, float]:
        return view.left + x / view.scale, view.top + y / view.scale

    own_labels = [label_of.get(vertex) for vertex in vertices.tolist()]
    style = styles.of_vertex[vertices]
    is_square = np.zeros(graph.vertex_count, bool) if paint.is_square is None else paint.is_square
    return {
        "isWhole": is_whole,
        "hasForeground": paint.foreground is not None,
        "vertices": {
            "number": vertices.tolist(),
            "id": graph.ids[vertices].tolist(),
            "position": picture.positions[vertices].tolist(),
            "radius": (paint.radii(view.scale)[vertices] / view.scale).tolist(),
            **_look(paint, style),
            "isPicked": np.isin(vertices, picked).tolist(),
            "isRinged": np.isin(vertices, ringed).tolist(),
            "isSquare": is_square[vertices].tolist(),
            "label": [each.text if each else "" for each in own_labels],
            "labelAt": [each and in_units(each.x, each.y) for each in own_labels],
            "lineEnd": [each and each.line_end and in_units(*each.line_end) for each in own_labels],
        },
        "edges": {
            "source": graph.u[edges].tolist(),
            "target": graph.v[edges].tolist(),
            "width": _widths(picture, paint, view, edges).round(2).tolist(),
            "opacity": paint.edge_looks(picture)[0][edges].tolist(),
            **_look(paint, _edge_styles(picture, paint, edges)),
        },
        "heads": _arrow_heads(picture, paint, view),
        "names": [
            {"text": text, "position": in_units(x, y), "size": size, "colour": colour}
            for text, x, y, size, _, colour, *_ in labels
            if colour
        ],
    }


def visible(picture: Picture, paint: Paint, view: Viewport) -> IntegerArray:
    """The vertices in view that are not behind a picked set, the most important first."""
    is_shown = view.contains(view.project(picture.positions))
    if paint.foreground is not None:
        is_shown &= paint.foreground
    return picture.by_importance[is_shown[picture.by_importance]]


def _look(paint: Paint, style: np.ndarray) -> dict[str, Any]:
    styles = paint.styles
    return {
        "level": styles.level[style].tolist(),
        "entry": styles.entry[style].tolist(),
        "isBehind": styles.is_behind[style].tolist(),
    }


def _edge_styles(picture: Picture, paint: Paint, edges: IntegerArray) -> np.ndarray:
    ends, styles = np.stack([picture.graph.u[edges], picture.graph.v[edges]]), paint.styles
    is_crossing = np.not_equal(*paint.colouring.entry[ends])
    return np.where(is_crossing, styles.of_crossing[ends], styles.of_vertex[ends]).max(axis=0)


def _widths(picture: Picture, paint: Paint, view: Viewport, edges: IntegerArray) -> FloatArray:
    heaviness = paint.edge_looks(picture)[1][edges].astype(float)
    return 1 + (paint.widest_edge(view.scale) - 1) * heaviness


def _arrow_heads(picture: Picture, paint: Paint, view: Viewport) -> dict[str, Any] | None:
    if not paint.arrows:
        return None
    widths = _widths(picture, paint, view, paint.arrows.edges)
    edges, corners = paint.arrows.heads(picture, view, widths)
    return {"corners": corners.tolist(), **_look(paint, _edge_styles(picture, paint, edges))}


def _spread(vertices: IntegerArray, points: Positions) -> IntegerArray:
    """All of the vertices if they fit the budget, else the first in each patch of the screen."""
    if len(vertices) <= MOST_VERTICES:
        return vertices
    vertices = vertices[: 20 * MOST_VERTICES]
    column, row = (points[vertices] // 14).astype(np.int64).T
    first = np.unique(column << 20 | row, return_index=True)[1]
    return vertices[np.sort(first)[:MOST_VERTICES]]
