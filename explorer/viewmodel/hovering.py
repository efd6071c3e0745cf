"""What the pointer is on: in the picture, or in a list whose rows stand for vertices.

The server decides, since the scene holds only some of the vertices.
"""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from explorer.case import VertexSet
from explorer.case.case import set_of
from explorer.case.nouns import counted
from explorer.core.errors import InputError
from explorer.core.lookup import positions_in
from explorer.drawing.folding import Drawing, Folding
from explorer.viewmodel.frames import drawing_of
from explorer.viewmodel.labelling import members_in_scope
from explorer.viewmodel.markup import render
from explorer.viewmodel.view import View

REACH, ARROW_REACH = 7, 4  # pixels
DRAGGABLE_FROM = 5  # pixels per layout unit; further out, every press would land on a vertex
MOST_LIT, MOST_LIT_EDGES = 5000, 1000

Members = Callable[[View, Any], Iterable[str]]
LIGHTS: dict[str, Members] = {}


def lights(members: Members) -> Members:
    """Let an element with `data-lights='["name", value]'` light the ids `name(view, value)`."""
    LIGHTS[members.__name__] = members
    return members


@lights
def ids(view: View, given: list[str]) -> list[str]:
    return view.persons(given)


@lights
def community(view: View, number: int) -> Iterable[str]:
    return view.whole.graph.ids[view.communities.members(number)]


@lights
def cluster(view: View, number: int) -> Iterable[str]:
    """At the slider's level, or else at the nearest at which the cluster exists."""
    forest = view.analysis.hierarchy
    if not (isinstance(number, int) and 1 <= number <= forest.cluster_count):
        raise InputError(f"There is no cluster {number}.")
    level = np.clip(view.state.level, forest.first_level[number], forest.last_level[number])
    return view.analysis.graph.ids[forest.members(number, int(level))]


def lit_by(view: View, kind: str, value: Any, scale: float) -> dict[str, Any]:
    """`Lights` in `assets/protocol.d.ts`. Of very many vertices, a sample shows where they lie."""
    if kind not in LIGHTS:
        raise InputError(f'Nothing of the kind "{kind}" can be lit.')
    vertices = positions_in(view.analysis.graph.ids, list(LIGHTS[kind](view, value)))
    vertices = vertices[vertices >= 0]
    picture, paint, _, folding = drawing_of(view)
    if folding:
        vertices = np.flatnonzero(folding.standing_for(vertices))
    graph, is_lit = picture.graph, np.zeros(picture.graph.vertex_count, bool)
    is_lit[vertices] = len(vertices) <= MOST_LIT_EDGES and not folding
    edges = np.flatnonzero(is_lit[graph.u] & is_lit[graph.v])
    edges = edges if len(edges) <= MOST_LIT_EDGES else edges[:0]
    vertices = vertices[:: len(vertices) // MOST_LIT + 1]
    return {
        "position": picture.positions[vertices].tolist(),
        "radius": paint.radii(scale)[vertices].tolist(),
        "colour": paint.colouring.at(view.state.level, vertices).tolist(),
        "edges": picture.positions[np.column_stack([graph.u[edges], graph.v[edges]])].tolist(),
    }


def members_at(view: View, x: float, y: float, scale: float) -> VertexSet:
    """The vertex or the folded community at a point of the layout, seen at `scale`."""
    drawing = drawing_of(view)
    vertex = _vertex_at(drawing, x, y, scale)
    return _members(view, drawing, np.array([] if vertex is None else [vertex], np.int64))


def members_inside(view: View, corners: list[tuple[float, float]]) -> VertexSet:
    drawing = drawing_of(view)
    return _members(view, drawing, drawing.picture.vertices_inside(np.array(corners)))


def _members(view: View, drawing: Drawing, vertices: np.ndarray) -> VertexSet:
    if folding := drawing.folding:
        discs = len(folding.community)
        members = [
            members_in_scope(view, each) for each in folding.community[vertices[vertices < discs]]
        ]
        vertices = np.concatenate([folding.broker[vertices[vertices >= discs] - discs], *members])
    return set_of(view.analysis.graph, vertices)


def _vertex_at(drawing: Drawing, x: float, y: float, scale: float) -> int | None:
    reach = np.maximum(drawing.paint.radii(scale), REACH) / max(scale, 1e-9)
    return drawing.picture.vertex_at(x, y, reach)


def hover_at(view: View, x: float, y: float, scale: float) -> dict[str, Any] | None:
    """`Hover` in `assets/protocol.d.ts`."""
    drawing = picture, paint, _, folding = drawing_of(view)
    vertex = _vertex_at(drawing, x, y, scale)
    if vertex is None:
        return _hover_on_arrow(view, drawing, x, y, scale)
    position = picture.positions[vertex]
    is_on_disc = np.hypot(*(position - (x, y))) * scale <= paint.radii(scale)[vertex] + 2
    can_move = is_on_disc and scale >= DRAGGABLE_FROM and not (view.placement.is_draft or folding)
    return {
        "html": _folded_tip(view, folding, vertex) if folding else _tip(view, vertex),
        "isVertex": True,
        "position": position.tolist(),
        "draggable": picture.graph.ids[vertex] if can_move else None,
    }


def _tip(view: View, vertex: int, remark: str = "") -> str:
    vertex_id = view.analysis.graph.ids[vertex]
    name, note = view.name_of(vertex_id), view.notes.about_vertex(vertex_id)
    number = int(view.communities.primary[view.analysis.vertices[vertex]])
    facts = [
        f"{vertex_id} · " * (name != vertex_id) + f"joins at level {view.picture.level[vertex]}",
        f"in {_community_title(view, number)}" if number else "",
        remark,
        "double-click to put it back"
        * (vertex_id in view.notes.moved.get(view.state.layout_name, {})),
    ]
    return render("tip", title=name, facts=facts, note=note)


def _folded_tip(view: View, folding: Folding, vertex: int) -> str:
    if vertex < len(folding.community):
        number = folding.community[vertex]
        size = counted(len(members_in_scope(view, number)), view.noun)
        return render("tip", title=_community_title(view, number), facts=[size], note=None)
    place = vertex - len(folding.community)
    other = _community_title(view, folding.community[folding.bridged[place, 1]])
    return _tip(
        view, folding.broker[place], f"carries {folding.carried[place]:.0%} of its band to {other}"
    )


def _community_title(view: View, number: int) -> str:
    return f"community {number} ({view.community_names([number])[0]})"


def _hover_on_arrow(
    view: View, drawing: Drawing, x: float, y: float, scale: float
) -> dict[str, Any] | None:
    arrows, picture = drawing.paint.arrows, drawing.picture
    place = arrows and arrows.nearest(picture, np.array([x, y]), ARROW_REACH / max(scale, 1e-9))
    if arrows is None or place is None:
        return None
    graph, edge = picture.graph, arrows.edges[place]
    one, other = view.names(graph.ids[[graph.u[edge], graph.v[edge]]])
    ways = [(arrows.forward[place], one, other), (arrows.backward[place], other, one)]
    markup = render("arrow_tip", ways=sorted(ways, reverse=True), unit=arrows.unit)
    return {"html": markup, "isVertex": False, "position": [x, y], "draggable": None}
