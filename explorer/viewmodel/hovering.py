"""What lies under the pointer. The server decides, since the scene holds only some vertices."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from explorer.core.errors import InputError
from explorer.core.lookup import positions_in
from explorer.viewmodel.frames import paint_of
from explorer.viewmodel.markup import render
from explorer.viewmodel.view import View

REACH, ARROW_REACH = 7, 4  # pixels
DRAGGABLE_FROM = 5  # pixels per layout unit; further out, every press would land on a vertex

Members = Callable[[View, Any], Iterable[str]]
LIGHTS: dict[str, Members] = {}


def lights(members: Members) -> Members:
    """Let an element with `data-lights='["name", value]'` light the ids `name(view, value)`."""
    LIGHTS[members.__name__] = members
    return members


@lights
def ids(view: View, given: list[str]) -> list[str]:
    return view.persons(given)


def lit_by(view: View, kind: str, value: Any) -> dict[str, Any]:
    if kind not in LIGHTS:
        raise InputError(f'Nothing of the kind "{kind}" can be lit.')
    vertices = positions_in(view.picture.graph.ids, list(LIGHTS[kind](view, value)))
    return {"position": view.picture.positions[vertices[vertices >= 0]].tolist()}


def vertex_at(view: View, x: float, y: float, scale: float) -> int | None:
    """The vertex at a point of the layout, seen at `scale` pixels per unit."""
    return view.picture.vertex_at(x, y, max(0.5, REACH / max(scale, 1e-9)))


def hover_at(view: View, x: float, y: float, scale: float) -> dict[str, Any] | None:
    """`Hover` in `assets/protocol.d.ts`."""
    vertex = vertex_at(view, x, y, scale)
    if vertex is None:
        return _hover_on_arrow(view, x, y, scale)
    picture = view.picture
    vertex_id = picture.graph.ids[vertex]
    community = int(view.communities.primary[view.analysis.vertices[vertex]])
    leaders = view.communities.table["leader"]
    markup = render(
        "tip",
        id=vertex_id,
        name=view.name_of(vertex_id),
        level=int(picture.level[vertex]),
        leader=community and view.name_of(leaders.iloc[community - 1]),
        note=view.notes.about_vertex(vertex_id),
    )
    return {
        "html": markup,
        "isVertex": True,
        "position": picture.positions[vertex].tolist(),
        "draggable": vertex_id if scale >= DRAGGABLE_FROM and not view.placement.is_draft else None,
    }


def _hover_on_arrow(view: View, x: float, y: float, scale: float) -> dict[str, Any] | None:
    arrows, picture = paint_of(view).arrows, view.picture
    place = arrows and arrows.nearest(picture, np.array([x, y]), ARROW_REACH / max(scale, 1e-9))
    if arrows is None or place is None:
        return None
    graph, edge = picture.graph, arrows.edges[place]
    one, other = view.names(graph.ids[[graph.u[edge], graph.v[edge]]])
    ways = [(arrows.forward[place], one, other), (arrows.backward[place], other, one)]
    markup = render("arrow_tip", ways=sorted(ways, reverse=True), unit=arrows.unit)
    return {"html": markup, "isVertex": False, "position": [x, y], "draggable": None}
