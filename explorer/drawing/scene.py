"""The scene: the few elements that Cytoscape holds above the level map, and their labels."""

from typing import Any, NamedTuple

import numpy as np

from explorer.core.arrays import IntegerArray
from explorer.drawing.labels import Label, Names, place_labels
from explorer.drawing.paint import Paint
from explorer.drawing.picture import Picture, Positions, Viewport

WHOLE_ELEMENTS = 1600  # a graph of no more vertices and edges is in the scene whole
MOST_VERTICES = 400
FEW_PICKED = 8  # so few are ringed, and get their labels at any cost
ROOMY = 120  # with no more vertices in view, the faint ones are labelled too


class Emphasis(NamedTuple):
    """The vertices that are first in line for a label, in this order."""

    picked: IntegerArray
    central: IntegerArray
    leaders: IntegerArray
    text_scale: float = 1  # times the usual size of labels


def is_whole(picture: Picture) -> bool:
    return picture.graph.vertex_count + picture.graph.edge_count <= WHOLE_ELEMENTS


def compose_scene(
    picture: Picture,
    paint: Paint,
    view: Viewport,
    emphasis: Emphasis,
    names: Names,
    has_edges: bool = True,
) -> dict[str, Any]:
    """Choose the elements for `view`: `Scene` in `assets/protocol.d.ts`. Arrows replace edges."""
    graph, tones = picture.graph, paint.tones
    points = view.project(picture.positions)
    inside = view.contains(points)
    is_front = ~tones.is_background[tones.of_vertex]
    ringed = emphasis.picked[: FEW_PICKED if len(emphasis.picked) <= FEW_PICKED else 0]

    def shown(vertices: IntegerArray) -> IntegerArray:
        return vertices[inside[vertices] & is_front[vertices]]

    sure = _first_of_each(shown(np.concatenate([ringed, emphasis.central])))
    visible = shown(picture.by_importance)
    in_line = _first_of_each(
        np.concatenate([sure, shown(emphasis.leaders), visible[: 100 * MOST_VERTICES]])
    )
    if is_whole(picture):
        vertices, edges = picture.by_importance, np.arange(graph.edge_count)
        edges = edges if has_edges and not paint.arrows else edges[:0]
    else:
        vertices, edges = _first_of_each(np.append(sure, _spread(in_line, points))), visible[:0]

    candidates, size = in_line[np.isin(in_line, vertices)], paint.diameter * view.scale
    # Larger type needs the room that the usual type would in a smaller window.
    zoom = emphasis.text_scale
    smaller = Viewport(view.left, view.top, *(length / zoom for length in view[2:]))
    placed = place_labels(
        picture, candidates, len(sure), points / zoom, size / zoom, smaller, names
    )
    labels = [placed.get(vertex, Label("", [0, 0])) for vertex in vertices.tolist()]
    arrows = None
    if paint.arrows and has_edges:
        arrow_edges, shapes = paint.arrows.drawn(picture, view.scale)
        arrows = _edge_elements(picture, paint, arrow_edges) | shapes
    is_square = np.zeros(graph.vertex_count, bool) if paint.is_square is None else paint.is_square
    return {
        "isWhole": is_whole(picture),
        "roomy": len(visible) <= ROOMY or paint.foreground is not None,
        "vertices": {
            "number": vertices.tolist(),
            "id": graph.ids[vertices].tolist(),
            "position": picture.positions[vertices].tolist(),
            "diameter": paint.diameter[vertices].round(3).tolist(),
            "level": picture.level[vertices].tolist(),
            "ink": paint.colouring.ink[vertices].tolist(),
            "isBackground": (~is_front[vertices]).tolist(),
            "isPicked": np.isin(vertices, emphasis.picked).tolist(),
            "isRinged": np.isin(vertices, ringed).tolist(),
            "isSquare": is_square[vertices].tolist(),
            "label": [label.text for label in labels],
            "offset": [label.offset for label in labels],
        },
        "edges": _edge_elements(picture, paint, edges),
        "arrows": arrows,
    }


def _edge_elements(picture: Picture, paint: Paint, edges: IntegerArray) -> dict[str, Any]:
    u, v, tones = picture.graph.u[edges], picture.graph.v[edges], paint.tones
    tone = np.maximum(tones.of_edge[u], tones.of_edge[v])
    return {
        "number": edges.tolist(),
        "source": u.tolist(),
        "target": v.tolist(),
        "level": np.maximum(picture.level[u], picture.level[v]).tolist(),
        "ink": tones.ink[tone].tolist(),
        "isBackground": tones.is_background[tone].tolist(),
    }


def _first_of_each(vertices: IntegerArray) -> IntegerArray:
    return vertices[np.sort(np.unique(vertices, return_index=True)[1])]


def _spread(visible: IntegerArray, points: Positions) -> IntegerArray:
    """All visible vertices if they fit the budget, else the first in each patch of the screen."""
    if len(visible) <= MOST_VERTICES:
        return visible
    column, row = (points[visible] // 14).astype(np.int64).T
    first = np.unique(column << 20 | row, return_index=True)[1]
    return visible[np.sort(first)[:MOST_VERTICES]]
