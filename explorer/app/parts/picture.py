"""The View menu, and what a click or a lasso on the picture does."""

import numpy as np

from explorer.app.parts.picking import pick, pick_set
from explorer.app.registry import command, part
from explorer.app.session import Session
from explorer.case import VertexSet
from explorer.viewmodel.frames import SIZES, colour_choices
from explorer.viewmodel.hovering import vertex_at
from explorer.viewmodel.markup import render
from explorer.viewmodel.positions import LAYOUTS


@part("look")
def look(session: Session) -> str:
    view = session.view
    return render("look", view=view, colours=colour_choices(view), sizes=SIZES, layouts=LAYOUTS)


@command
def click(session: Session, x: float, y: float, scale: float, adds: bool = False) -> None:
    view = session.view
    vertex = vertex_at(view, x, y, scale)
    pick(session, [] if vertex is None else [view.picture.graph.ids[vertex]], adds)
    session.reveals = False


@command
def lasso(session: Session, corners: list[tuple[float, float]]) -> None:
    """Add those inside a polygon to what is picked."""
    picture = session.view.picture
    ids = picture.graph.ids[picture.vertices_inside(np.array(corners))].tolist() if corners else []
    before = session.view.picked
    pick_set(session, VertexSet.of([*ids, *before.ids] if before else ids), reveals=False)
